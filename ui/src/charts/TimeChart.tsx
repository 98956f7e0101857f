import "./charts.css";

import { lazy, Suspense } from "react";
import { Loading } from "../components/States";
import type { PlotProps } from "./Plot";
import { colourVariable } from "./series";

const Plot = lazy(() => import("./Plot"));

/** Series over time, in which a drag zooms the view's time range. */
export function TimeChart(props: PlotProps) {
  return (
    <div className="time-chart">
      <Suspense fallback={<Loading />}>
        <Plot {...props} />
      </Suspense>
      <ul className="legend">
        {props.data.series.map((series) => (
          <li key={series.name}>
            <i className={`swatch ${series.kind}`} style={{ color: `var(${colourVariable(series)})` }} />
            {series.name}
          </li>
        ))}
      </ul>
    </div>
  );
}
