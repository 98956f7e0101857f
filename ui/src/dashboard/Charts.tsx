import { useRangeQuery } from "../api/queries";
import { failureChart, latencyChart, throughputChart } from "../charts/executionSeries";
import { TimeChart } from "../charts/TimeChart";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { formatDuration } from "../view/format";
import { DAY, stateOfRange } from "../view/timeRange";
import { useOpenScreen, useScope } from "../view/viewState";

const CHARTS = [
  { title: "Throughput", chartOf: throughputChart, list: {} },
  { title: "Failures", chartOf: failureChart, list: { status: "FAILED" } },
  { title: "Latency", chartOf: latencyChart, list: { sort: "slowest" } },
];

/** The scope's executions over time, or the runs of one of its steps. */
export function Charts({ processorId }: { processorId?: string }) {
  const scope = { ...useScope(), processorId };
  const current = useRangeQuery("/search/stats/timeseries", scope, { bucketed: true });
  const previous = useRangeQuery("/search/stats/timeseries", scope, { bucketed: true, earlierByMs: DAY });
  const openScreen = useOpenScreen();
  const first = current.data?.buckets[0];
  const hint = first && `per ${formatDuration(Date.parse(first.end) - Date.parse(first.time))}`;
  return (
    <div className="columns">
      {CHARTS.map(({ title, chartOf, list }) => (
        <Panel
          key={title}
          title={title}
          hint={processorId && hint ? `of ${processorId}, ${hint}` : hint}
          className="chart-panel"
        >
          <Loaded query={current}>
            {({ buckets }) =>
              buckets.some(({ totalCount }) => totalCount > 0) ? (
                <TimeChart
                  label={title}
                  data={chartOf(buckets, previous.data?.buckets)}
                  onPick={(bucket) =>
                    openScreen("/executions", { ...stateOfRange(bucket), ...list, processor: processorId })
                  }
                />
              ) : (
                <Empty title="Nothing ran in this time range" />
              )
            }
          </Loaded>
        </Panel>
      ))}
    </div>
  );
}
