import { get } from "../api/client";
import type { Call } from "../api/types";
import { PAGE_SIZE, pageAfter, usePages, windowAt } from "../api/usePages";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { useClock } from "../view/clock";
import { ABSENT, counted, formatBytes, formatDuration } from "../view/format";
import { instantsOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { ViewLink } from "../view/ViewLink";
import { CsvButton } from "./CsvButton";

function OtherParty({ role, msisdn, calledNumber }: Call) {
  const number = role === "caller" ? calledNumber : msisdn;
  return number ? <ViewLink change={{ number }}>{number}</ViewLink> : ABSENT;
}

const COLUMNS: Column<Call>[] = [
  { title: "As", value: (call) => call.role, width: 70 },
  { title: "Other party", cell: (call) => <OtherParty {...call} /> },
  { title: "Service", value: (call) => call.serviceType, width: 85 },
  { title: "Radio", value: (call) => call.radioAccessType || null, width: 75 },
  { title: "Cell", value: (call) => call.cellId || null },
  numberColumn("Duration", (call) => call.durationSeconds * 1000 || null, formatDuration),
  numberColumn("Bytes", (call) => call.bytesUplink + call.bytesDownlink || null, formatBytes),
  { title: "Cause", value: (call) => call.terminationCause || null },
];

export function History({ number, cellId }: { number: string; cellId?: string }) {
  const { range } = useTimeRange();
  const clock = useClock();
  const calls = usePages(["calls", number, cellId, range], async (place, signal) => {
    const window = windowAt(place, range);
    const { timeFrom: from, timeTo: to } = instantsOf(window);
    const values = { number, cellId, from, to, limit: PAGE_SIZE, cursor: place.cursor };
    return pageAfter(await get("/cdr/subscribers/{number}", values, signal), window);
  });
  const began: Column<Call> = {
    title: "Began",
    width: 160,
    cell: (call) => <span className="instant">{clock.second(call.startTime)}</span>,
  };
  return (
    <Panel
      title="History"
      hint={`of ${number}`}
      actions={<CsvButton name="history" path="/cdr/subscribers/{number}" values={{ number, cellId }} />}
    >
      <Loaded
        query={calls}
        empty={<Empty title="This number has no record in this time range">Give the whole number.</Empty>}
      >
        {(rows) => (
          <>
            <DataTable name="history" rows={rows} columns={[began, ...COLUMNS]} />
            <div className="list-foot">
              <span role="status">{counted(rows.length, "record") + (calls.next ? " so far" : "")}</span>
              {calls.next && (
                <button className="button quiet" onClick={calls.loadMore}>
                  Show older
                </button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
