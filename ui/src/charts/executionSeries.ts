import type { Bucket } from "../api/types";
import { formatCompact, formatCount, formatDuration } from "../view/format";
import type { ChartData, Series } from "./series";

type Measure = (bucket: Bucket) => number | null;

function chartOf(buckets: Bucket[], series: (Series | undefined)[]) {
  return {
    buckets: buckets.map(({ time, end }) => ({ from: Date.parse(time), to: Date.parse(end) })),
    series: series.filter((one) => one !== undefined),
  };
}

function dayBefore(previous: Bucket[] | undefined, measure: Measure, name = "Day before"): Series | undefined {
  return previous && { name, kind: "reference", colour: "grey", values: previous.map(measure) };
}

const COUNTS = { format: formatCount, formatShort: formatCompact };
const failed: Measure = (bucket) => bucket.failedCount;
const notFailed: Measure = (bucket) => bucket.totalCount - bucket.failedCount;

export function throughputChart(buckets: Bucket[], previous?: Bucket[]): ChartData {
  return {
    ...COUNTS,
    ...chartOf(buckets, [
      { name: "Not failed", kind: "bar", colour: "teal", values: buckets.map(notFailed) },
      { name: "Failed", kind: "bar", colour: "red", values: buckets.map(failed) },
      dayBefore(previous, (bucket) => bucket.totalCount),
    ]),
  };
}

export function failureChart(buckets: Bucket[], previous?: Bucket[]): ChartData {
  return {
    ...COUNTS,
    ...chartOf(buckets, [
      { name: "Failed", kind: "bar", colour: "red", values: buckets.map(failed) },
      dayBefore(previous, failed),
    ]),
  };
}

export function latencyChart(buckets: Bucket[], previous?: Bucket[]): ChartData {
  return {
    format: formatDuration,
    ...chartOf(buckets, [
      { name: "p50", kind: "area", colour: "teal", values: buckets.map((bucket) => bucket.p50DurationMs) },
      { name: "p95", kind: "line", colour: "blue", values: buckets.map((bucket) => bucket.p95DurationMs) },
      { name: "p99", kind: "line", colour: "violet", values: buckets.map((bucket) => bucket.p99DurationMs) },
      dayBefore(previous, (bucket) => bucket.p99DurationMs, "p99 day before"),
    ]),
  };
}
