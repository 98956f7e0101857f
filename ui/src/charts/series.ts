import type { Window } from "../view/timeRange";

export interface Series {
  name: string;
  /** Bars stack. A reference is a dashed line. */
  kind: "bar" | "line" | "area" | "reference";
  colour: "teal" | "red" | "blue" | "violet" | "amber" | "grey";
  /** One for each bucket. */
  values: (number | null)[];
}

export interface ChartData {
  buckets: Window[];
  series: Series[];
  format: (value: number | null) => string;
  /** For the axis, when `format` is too long. */
  formatShort?: (value: number) => string;
  /** The smallest distance between the axis's ticks. */
  leastStep?: number;
}

export const colourVariable = ({ colour }: Series) => `--chart-${colour}`;
