import { BarChart, LineChart } from "echarts/charts";
import { GridComponent, TooltipComponent } from "echarts/components";
import { init, use as register, type ECharts } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent } from "react";
import { useTheme } from "../shell/theme";
import { useClock } from "../view/clock";
import { stateOfRange, type Window } from "../view/timeRange";
import { useChangeView } from "../view/viewState";
import { chartOption, PLOT_MARGIN } from "./option";
import type { ChartData } from "./series";

register([BarChart, LineChart, GridComponent, TooltipComponent, CanvasRenderer]);

export interface PlotProps {
  label: string;
  data: ChartData;
  /** A click on a bucket. Without it, a click zooms as a drag does. */
  onPick?: (bucket: Window) => void;
}

/** The buckets between two indexes, in either order. */
interface Selection {
  anchor: number;
  head: number;
}

function useChart(data: ChartData) {
  const host = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<ECharts>();
  const [width, setWidth] = useState(0);
  const clock = useClock();
  const theme = useTheme();
  useEffect(() => {
    const created = init(host.current);
    const observer = new ResizeObserver(() => {
      created.resize();
      setWidth(created.getWidth());
    });
    observer.observe(created.getDom());
    setChart(created);
    return () => {
      observer.disconnect();
      created.dispose();
    };
  }, []);
  useEffect(() => {
    if (width > 0) chart?.setOption(chartOption(data, clock, width), { replaceMerge: "series" });
  }, [chart, data, clock, width, theme]);
  return { host, chart, width };
}

export default function Plot({ label, data, onPick }: PlotProps) {
  const { host, chart, width } = useChart(data);
  const [selection, setSelection] = useState<Selection>();
  const changeView = useChangeView();
  const { buckets } = data;
  const bucketWidth = (width - PLOT_MARGIN.left - PLOT_MARGIN.right) / buckets.length;
  const clamp = (index: number) => Math.min(Math.max(index, 0), buckets.length - 1);
  const indexAt = (event: PointerEvent) =>
    clamp(
      Math.floor((event.clientX - event.currentTarget.getBoundingClientRect().left - PLOT_MARGIN.left) / bucketWidth),
    );
  const low = selection ? Math.min(selection.anchor, selection.head) : -1;
  const high = selection ? Math.max(selection.anchor, selection.head) : -1;

  const finish = () => {
    setSelection(undefined);
    const [first, last] = [buckets[low], buckets[high]];
    if (!first || !last) return;
    if (first === last && onPick) onPick(first);
    else changeView(stateOfRange({ from: first.from, to: last.to }));
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setSelection({ anchor: indexAt(event), head: indexAt(event) });
  };
  const onPointerMove = (event: PointerEvent) => {
    if (selection && event.buttons) setSelection({ ...selection, head: indexAt(event) });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") finish();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const head = clamp((selection?.head ?? buckets.length) + step);
    setSelection({ anchor: event.shiftKey && selection ? selection.anchor : head, head });
    chart?.dispatchAction({
      type: "showTip",
      x: PLOT_MARGIN.left + (head + 0.5) * bucketWidth,
      y: PLOT_MARGIN.top + 1,
    });
  };
  const cancel = () => {
    setSelection(undefined);
    chart?.dispatchAction({ type: "hideTip" });
  };
  return (
    <div
      className="plot"
      role="application"
      aria-roledescription="chart"
      aria-label={`${label}. Arrow keys choose a time, Shift widens it and Enter opens it.`}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={finish}
      onPointerCancel={cancel}
      onKeyDown={onKeyDown}
      onBlur={cancel}
    >
      <div ref={host} className="plot-canvas" />
      {selection && (
        <div
          className="plot-selection"
          style={{
            top: PLOT_MARGIN.top,
            bottom: PLOT_MARGIN.bottom,
            left: PLOT_MARGIN.left + low * bucketWidth,
            width: (high - low + 1) * bucketWidth,
          }}
        />
      )}
    </div>
  );
}
