import { ArrowDownRight, ArrowUpRight, Equal } from "lucide-react";
import { useRangeQuery } from "../api/queries";
import type { Stats } from "../api/types";
import { Loaded } from "../components/States";
import { formatCount, formatDecimal, formatDuration, formatPercent, percentOf } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useScope, type ViewState } from "../view/viewState";

interface Figure {
  title: string;
  value: number | null;
  previous: number | null;
  format: (value: number | null) => string;
  /** The direction in which a change is welcome, if there is one. */
  better?: 1 | -1;
  note: string;
  /** The executions behind the figure. */
  list: ViewState;
}

function figuresOf(stats: Stats): Figure[] {
  const abandoned = stats.abandonedCount > 0 ? ` · ${formatCount(stats.abandonedCount)} abandoned` : "";
  return [
    {
      title: "Executions",
      value: stats.totalCount,
      previous: stats.prevTotalCount,
      format: formatCount,
      note: `${formatCount(stats.activeCount)} running${abandoned}`,
      list: {},
    },
    {
      title: "Failure rate",
      value: percentOf(stats.failedCount, stats.totalCount),
      previous: percentOf(stats.prevFailedCount, stats.prevTotalCount),
      format: formatPercent,
      better: -1,
      note: `${formatCount(stats.failedCount)} failed`,
      list: { status: "FAILED" },
    },
    {
      title: "Average duration",
      value: stats.avgDurationMs,
      previous: stats.prevAvgDurationMs,
      format: formatDuration,
      better: -1,
      note: `p50 ${formatDuration(stats.p50LatencyMs)} · p95 ${formatDuration(stats.p95LatencyMs)}`,
      list: { sort: "slowest" },
    },
    {
      title: "p99 duration",
      value: stats.p99LatencyMs,
      previous: stats.prevP99LatencyMs,
      format: formatDuration,
      better: -1,
      note: `Slowest ${formatDuration(stats.maxDurationMs)}`,
      list: { sort: "slowest", minMs: stats.p99LatencyMs?.toString() },
    },
    {
      title: "Within SLA",
      value: stats.slaCompliance,
      previous: stats.prevSlaCompliance,
      format: formatPercent,
      better: 1,
      note: stats.unavailable.includes("slaCompliance") ? "Its raw data has expired" : "Of finished executions",
      list: { sort: "slowest" },
    },
  ];
}

/** The change is relative, or in points for a percentage. */
function Change({ value, previous, format, better }: Figure) {
  if (value === null || previous === null) return null;
  const inPoints = format === formatPercent;
  const change = inPoints ? value - previous : percentOf(value - previous, previous);
  if (change === null) return null;
  const size = Number(Math.abs(change).toFixed(1));
  const direction = size === 0 ? 0 : Math.sign(change);
  const tone = !better || !direction ? "neutral" : direction === better ? "good" : "bad";
  const Icon = direction > 0 ? ArrowUpRight : direction < 0 ? ArrowDownRight : Equal;
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      <span className="unseen">{direction < 0 ? "down" : "up"}</span>
      {formatDecimal(size)}
      {inPoints ? " pt" : "%"}
    </span>
  );
}

export function Headline() {
  const query = useRangeQuery("/search/stats", useScope());
  return (
    <section className="headline" aria-label="Totals">
      <Loaded query={query}>
        {(stats) =>
          figuresOf(stats).map((figure) => (
            <ViewLink key={figure.title} to="/executions" change={figure.list} className="panel figure">
              <span className="row">
                <span className="muted clip grow">{figure.title}</span>
                <Change {...figure} />
              </span>
              <strong>{figure.format(figure.value)}</strong>
              <span className="small clip">{figure.note}</span>
              <span className="muted small">24 h earlier: {figure.format(figure.previous)}</span>
            </ViewLink>
          ))
        }
      </Loaded>
    </section>
  );
}
