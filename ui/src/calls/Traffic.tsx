import { useRangeQuery } from "../api/queries";
import type { TrafficReport } from "../api/types";
import type { ChartData, Series } from "../charts/series";
import { TimeChart } from "../charts/TimeChart";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { formatDuration, sumOf } from "../view/format";
import { MEASURES, useCallView, type Measure } from "./measures";

type Split = ReturnType<typeof useCallView>["split"];

const OTHER = "Other";
const COLOURS: Record<Split, Record<string, Series["colour"]>> = {
  serviceType: { DATA: "teal", VOICE: "blue", SMS: "amber", MMS: "violet" },
  radioAccessType: { "5G": "violet", "4G": "teal", "3G": "blue", "2G": "amber", [OTHER]: "grey" },
};

function chartOf({ edges, data }: TrafficReport, split: Split, { valueOf, format, formatShort }: Measure): ChartData {
  const times = edges.map(Date.parse);
  const buckets = times.slice(1).map((to, index) => ({ from: times[index] ?? to, to }));
  const series = Object.entries(COLOURS[split]).flatMap(([name, colour]): Series[] => {
    const rows = data.filter((row) => (Object.hasOwn(COLOURS[split], row[split]) ? row[split] : OTHER) === name);
    const values = buckets.map(({ from }) => sumOf(rows, (row) => (Date.parse(row.time) === from ? valueOf(row) : 0)));
    return values.some((value) => value > 0) ? [{ name, kind: "bar", colour, values }] : [];
  });
  return { buckets, series, format, formatShort };
}

export function Traffic() {
  const { split, cellId } = useCallView();
  const traffic = useRangeQuery("/cdr/reports/traffic", { cellId }, { bucketed: true });
  const [first, second] = traffic.data?.edges.map(Date.parse) ?? [];
  const hint = first && second && `per ${formatDuration(second - first)}`;
  if (traffic.data?.data.length === 0) {
    return (
      <Panel title="Traffic">
        <Empty title="No call record began in this time range">
          Widen the time range, or load a file with <code>wadi cdr import</code>.
        </Empty>
      </Panel>
    );
  }
  return (
    <div className="columns">
      {Object.values(MEASURES).map((measure) => (
        <Panel key={measure.title} title={measure.title} hint={hint} className="chart-panel">
          <Loaded query={traffic}>
            {(report) => <TimeChart label={measure.title} data={chartOf(report, split, measure)} />}
          </Loaded>
        </Panel>
      ))}
    </div>
  );
}
