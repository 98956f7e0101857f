import { useQuery } from "@tanstack/react-query";
import { apiQuery } from "../api/queries";
import type { Agent } from "../api/types";
import { DataTable, type Column } from "../components/DataTable";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loaded } from "../components/States";
import { StatusBadge } from "../components/Status";
import { formatAge } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useViewState } from "../view/viewState";
import { History } from "./History";
import { JvmCharts } from "./JvmCharts";

function routesOf({ routeIds, routeStates }: Agent): string {
  const halted = Object.values(routeStates).filter((state) => state !== "Started").length;
  const count = new Set([...routeIds, ...Object.keys(routeStates)]).size;
  return halted > 0 ? `${count - halted} of ${count} started` : String(count);
}

const COLUMNS: Column<Agent>[] = [
  {
    title: "Instance",
    value: (agent) => agent.instanceId,
    cell: ({ instanceId }) => <ViewLink change={{ agent: instanceId }}>{instanceId}</ViewLink>,
  },
  { title: "State", value: (agent) => agent.status, cell: ({ status }) => <StatusBadge status={status} />, width: 106 },
  { title: "Application", value: (agent) => agent.applicationId, width: 140 },
  { title: "Environment", value: (agent) => agent.environmentId, width: 110 },
  { title: "Version", value: (agent) => agent.version, width: 80 },
  { title: "Routes", value: routesOf, width: 120 },
  {
    title: "Registered",
    value: (agent) => agent.registeredAt,
    cell: (agent) => formatAge(agent.registeredAt),
    width: 100,
    numeric: true,
  },
  {
    title: "Heartbeat",
    value: (agent) => agent.lastHeartbeat,
    cell: (agent) => formatAge(agent.lastHeartbeat),
    width: 106,
    numeric: true,
  },
];

export function AgentsScreen() {
  const { env, app, agent: chosen } = useViewState();
  const agents = useQuery(apiQuery("/agents", { environment: env, application: app }));
  const instanceId = chosen ?? agents.data?.map((agent) => agent.instanceId).sort()[0];
  const byStatus = Map.groupBy(agents.data ?? [], ({ status }) => status.toLowerCase());
  return (
    <div className="screen">
      <ScreenTitle title="Agents">
        <span className="muted">{[...byStatus].map(([status, group]) => `${group.length} ${status}`).join(" · ")}</span>
      </ScreenTitle>
      <section className="panel clipped table-first" aria-label="Instances">
        <Loaded
          query={agents}
          empty={
            <Empty title="No agent is registered">
              An application with Wadi's agent registers when it starts. One that sends OTLP has no agent.
            </Empty>
          }
        >
          {(rows) => (
            <DataTable
              name="agents"
              rows={rows}
              columns={COLUMNS}
              defaultSort="Instance"
              isSelected={(agent) => agent.instanceId === instanceId}
            />
          )}
        </Loaded>
      </section>
      {instanceId && <JvmCharts instanceId={instanceId} />}
      <History instanceId={chosen} />
    </div>
  );
}
