import type { EChartsCoreOption } from "echarts/core";
import type { Clock } from "../view/clock";
import { DAY, roundStep, type Window } from "../view/timeRange";
import { colourVariable, type ChartData, type Series } from "./series";

export const PLOT_MARGIN = { left: 58, right: 16, top: 10, bottom: 24 };
const PIXELS_PER_LABEL = 56;

const themeValue = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);

/** Labels the buckets in which a round time of the zone falls, and leaves the others blank. */
function axisLabels(buckets: Window[], clock: Clock, width: number): string[] {
  const lengthMs = (buckets.at(-1)?.to ?? 0) - (buckets[0]?.from ?? 0);
  const step = roundStep(lengthMs, Math.max(width / PIXELS_PER_LABEL, 2));
  return buckets.map(({ from, to }) => {
    const wait = (step - (clock.wallMs(from) % step)) % step;
    if (from + wait >= to) return "";
    return clock.wallMs(from + wait) % DAY === 0 ? clock.day(from + wait) : clock.timeOfDay(from + wait);
  });
}

function element(tag: string, className: string, ...content: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...content);
  return created;
}

/** Built from nodes: ECharts' own tooltips are markup with style attributes, which the security policy forbids. */
function tooltip({ buckets, series, format }: ChartData, index: number, clock: Clock): HTMLElement {
  const bucket = buckets[index];
  const rows = series.map((one) => {
    const swatch = element("i", `swatch ${one.kind}`);
    swatch.style.color = `var(${colourVariable(one)})`;
    return element("div", "row", swatch, one.name, element("span", "strong push", format(one.values[index] ?? null)));
  });
  return element(
    "div",
    "chart-tooltip",
    element("div", "muted", bucket ? clock.span(bucket.from, bucket.to) : ""),
    ...rows,
  );
}

function seriesOption(series: Series) {
  const { kind, values } = series;
  const common = { color: themeValue(colourVariable(series)), emphasis: { disabled: true }, silent: true };
  if (kind === "bar") return { ...common, type: "bar", data: values, stack: "bars", barCategoryGap: "22%" };
  // A value between two gaps has no line to stand on, so it gets a dot.
  const isAlone = (index: number) => values[index - 1] == null && values[index + 1] == null;
  return {
    ...common,
    type: "line",
    data: values,
    symbol: "circle",
    showAllSymbol: true,
    symbolSize: (_: unknown, { dataIndex }: { dataIndex: number }) => (isAlone(dataIndex) ? 4 : 0),
    lineStyle: kind === "reference" ? { width: 1.25, type: [3, 3] } : { width: 1.5 },
    areaStyle: kind === "area" ? { opacity: 0.14 } : undefined,
  };
}

export function chartOption(data: ChartData, clock: Clock, width: number): EChartsCoreOption {
  const labels = axisLabels(data.buckets, clock, width - PLOT_MARGIN.left - PLOT_MARGIN.right);
  const text = { color: themeValue("--muted"), fontSize: 11, fontFamily: themeValue("--sans") };
  const rule = { lineStyle: { color: themeValue("--border") } };
  return {
    animation: false,
    grid: { ...PLOT_MARGIN, outerBoundsMode: "none" },
    xAxis: {
      type: "category",
      data: labels.map((_, index) => String(index)),
      axisLine: rule,
      axisTick: { show: false },
      axisLabel: {
        ...text,
        interval: (index: number) => !!labels[index],
        formatter: (index: string) => labels[Number(index)],
      },
    },
    yAxis: {
      type: "value",
      splitNumber: 2,
      minInterval: data.leastStep ?? 1,
      splitLine: rule,
      axisLabel: { ...text, formatter: (value: number) => (data.formatShort ?? data.format)(value) },
    },
    tooltip: {
      trigger: "axis",
      confine: true,
      padding: 0,
      borderWidth: 0,
      backgroundColor: "transparent",
      transitionDuration: 0,
      axisPointer: { lineStyle: { color: themeValue("--border-strong"), type: "solid" } },
      formatter: (points: { dataIndex: number }[]) => tooltip(data, points[0]?.dataIndex ?? 0, clock),
    },
    series: data.series.map(seriesOption),
  };
}
