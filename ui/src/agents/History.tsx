import { useQuery } from "@tanstack/react-query";
import { get } from "../api/client";
import type { AgentEvent } from "../api/types";
import { Chip } from "../components/Chip";
import { DataTable, type Column } from "../components/DataTable";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { StatusBadge } from "../components/Status";
import { useClock } from "../view/clock";
import { sentenceCase } from "../view/format";
import { instantsOf, windowOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { useChangeView, useViewState } from "../view/viewState";

const MOST_EVENTS = 200;

export function History({ instanceId }: { instanceId: string | undefined }) {
  const { env, app } = useViewState();
  const { range } = useTimeRange();
  const clock = useClock();
  const changeView = useChangeView();
  const filter = { environment: env, application: app, instanceId, limit: MOST_EVENTS };
  const events = useQuery({
    queryKey: ["agent events", filter, range],
    queryFn: ({ signal }) => {
      const { timeFrom: from, timeTo: to } = instantsOf(windowOf(range));
      return get("/agents/events", { ...filter, from, to }, signal);
    },
  });
  const columns: Column<AgentEvent>[] = [
    { title: "Time", value: (event) => event.timestamp, cell: (event) => clock.second(event.timestamp), width: 140 },
    { title: "Instance", value: (event) => event.instanceId, width: 220 },
    { title: "Event", value: (event) => sentenceCase(event.eventType), width: 170 },
    {
      title: "State after",
      value: (event) => event.status,
      cell: ({ status }) => <StatusBadge status={status} />,
      width: 120,
    },
    { title: "Detail", value: (event) => event.detail },
  ];
  return (
    <Panel
      title="History"
      hint={events.data?.length === MOST_EVENTS && `The latest ${MOST_EVENTS} events`}
      actions={
        instanceId && <Chip name="Instance" value={instanceId} onRemove={() => changeView({ agent: undefined })} />
      }
    >
      <Loaded query={events} empty={<Empty title="No agent changed state in this time range" />}>
        {(rows) => <DataTable name="history" rows={rows} columns={columns} defaultSort="-Time" />}
      </Loaded>
    </Panel>
  );
}
