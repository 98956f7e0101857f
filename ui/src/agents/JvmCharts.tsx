import { useRangeQuery } from "../api/queries";
import type { ChartData, Series } from "../charts/series";
import { TimeChart } from "../charts/TimeChart";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { formatBytes, formatDecimal, formatDuration, formatPercent } from "../view/format";
import { bucketsOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { ViewLink } from "../view/ViewLink";

type Values = Series["values"];

interface MetricSeries extends Omit<Series, "values"> {
  metric: string;
  convert?: (values: Values) => Values;
}

interface MetricChart extends Omit<ChartData, "buckets" | "series"> {
  title: string;
  series: MetricSeries[];
}

/** What a running total grew by. It falls only when the JVM restarts, and then its growth is not known. */
const growth = (totals: Values) =>
  totals.map((total, index) => {
    const before = totals[index - 1];
    return total === null || before == null || total < before ? null : total - before;
  });
const times = (factor: number) => (values: Values) => values.map((value) => (value === null ? null : factor * value));

// Memory is charted in mebibytes, so that the axis has round ticks.
const MEBIBYTE = 2 ** 20;
const inMebibytes = times(1 / MEBIBYTE);
const MEMORY = { format: (value: number | null) => formatBytes(value === null ? null : value * MEBIBYTE) };

const CHARTS: MetricChart[] = [
  {
    title: "Heap",
    ...MEMORY,
    series: [
      { name: "Used", metric: "jvm.memory.heap.used", kind: "area", colour: "teal", convert: inMebibytes },
      { name: "Limit", metric: "jvm.memory.heap.max", kind: "reference", colour: "grey", convert: inMebibytes },
    ],
  },
  {
    title: "CPU",
    format: formatPercent,
    leastStep: 0.01,
    series: [{ name: "Process", metric: "process.cpu.usage", kind: "area", colour: "blue", convert: times(100) }],
  },
  {
    title: "Threads",
    format: formatDecimal,
    series: [{ name: "Live", metric: "jvm.threads.live", kind: "line", colour: "violet" }],
  },
  {
    title: "Memory outside the heap",
    ...MEMORY,
    series: [{ name: "Used", metric: "jvm.memory.nonheap.used", kind: "area", colour: "teal", convert: inMebibytes }],
  },
  {
    title: "Garbage collection time",
    format: formatDuration,
    series: [{ name: "Time", metric: "jvm.gc.time", kind: "bar", colour: "amber", convert: growth }],
  },
  {
    title: "Garbage collections",
    format: formatDecimal,
    series: [{ name: "Collections", metric: "jvm.gc.count", kind: "bar", colour: "amber", convert: growth }],
  },
];
const NAMES = CHARTS.flatMap(({ series }) => series.map(({ metric }) => metric)).join(",");

function dataOf(
  chart: MetricChart,
  metrics: Record<string, { time: string; value: number | null }[]>,
  widthMs: number,
): ChartData {
  const starts =
    Object.values(metrics)
      .find((points) => points.length > 0)
      ?.map(({ time }) => Date.parse(time)) ?? [];
  return {
    ...chart,
    buckets: starts.map((from, index) => ({ from, to: starts[index + 1] ?? from + widthMs })),
    series: chart.series.map(({ metric, convert = (values) => values, ...look }) => ({
      ...look,
      values: convert(metrics[metric]?.map(({ value }) => value) ?? []),
    })),
  };
}

export function JvmCharts({ instanceId }: { instanceId: string }) {
  const query = useRangeQuery("/agents/{id}/metrics", { id: instanceId, names: NAMES }, { bucketed: true });
  const { from, to, buckets } = bucketsOf(useTimeRange().range);
  return (
    <>
      <div className="row">
        <h2 className="clip">JVM of {instanceId}</h2>
        <ViewLink to="/executions" change={{ instance: instanceId }} className="button push">
          Its executions
        </ViewLink>
        <ViewLink to="/logs" change={{ instance: instanceId }} className="button">
          Its logs
        </ViewLink>
      </div>
      <div className="columns thirds">
        {CHARTS.map((chart) => (
          <Panel key={chart.title} title={chart.title}>
            <Loaded query={query}>
              {({ metrics }) => {
                const data = dataOf(chart, metrics, (to - from) / buckets);
                const hasValues = data.series.some(({ values }) => values.some((value) => value !== null));
                return hasValues ? (
                  <TimeChart label={chart.title} data={data} />
                ) : (
                  <Empty title="No readings in this time range" />
                );
              }}
            </Loaded>
          </Panel>
        ))}
      </div>
    </>
  );
}
