import { useQuery } from "@tanstack/react-query";
import { apiQuery } from "../api/queries";
import type { PunchcardCell } from "../api/types";
import { Segments } from "../components/Choices";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { formatCount } from "../view/format";
import { useTimeRange } from "../view/useTimeRange";
import { oneOf, useChangeView, useScope, useViewState } from "../view/viewState";

const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const FROM_MONDAY = [1, 2, 3, 4, 5, 6, 0];
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const LARGEST_DOT = 20;
const MEASURES = { executions: "Executions", failures: "Failures" };

function Dots({ cells, measure }: { cells: PunchcardCell[]; measure: keyof typeof MEASURES }) {
  const countOf = (cell?: PunchcardCell) => (measure === "failures" ? cell?.failedCount : cell?.totalCount) ?? 0;
  const most = Math.max(...cells.map(countOf), 0);
  if (most === 0) return <Empty title={`No ${measure} in the last 7 days`} />;
  return (
    <table className={`punchcard ${measure}`}>
      <thead>
        <tr>
          <td />
          {HOURS.map((hour) => (
            <th key={hour} scope="col">
              {String(hour).padStart(2, "0")}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {FROM_MONDAY.map((weekday) => (
          <tr key={weekday}>
            <th scope="row">{WEEKDAYS[weekday]}</th>
            {HOURS.map((hour) => {
              const count = countOf(cells.find((cell) => cell.weekday === weekday && cell.hour === hour));
              const size = count && Math.max(LARGEST_DOT * Math.sqrt(count / most), 3);
              return (
                <td key={hour} title={`${WEEKDAYS[weekday]} ${hour}:00, ${measure}: ${formatCount(count)}`}>
                  <i style={{ width: size, height: size }} />
                  <span className="unseen">{count}</span>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Punchcard() {
  const { zone } = useTimeRange();
  const query = useQuery(apiQuery("/search/stats/punchcard", { ...useScope(), tz: zone }));
  const measure = oneOf(useViewState().punch, ["executions", "failures"]);
  const changeView = useChangeView();
  const measures = (
    <Segments
      label="Count"
      choices={MEASURES}
      value={measure}
      onChange={(punch) => changeView({ punch }, { replace: true })}
    />
  );
  return (
    <Panel title="Weekly pattern" hint={`The last 7 days by hour, ${zone}`} actions={measures}>
      <Loaded query={query}>{(cells) => <Dots cells={cells} measure={measure} />}</Loaded>
    </Panel>
  );
}
