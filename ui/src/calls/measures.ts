import type { CallTotals } from "../api/types";
import { formatBytes, formatCompact, formatCount } from "../view/format";
import { oneOf, useViewState } from "../view/viewState";

export interface Measure {
  title: string;
  valueOf: (totals: CallTotals) => number;
  format: (value: number | null) => string;
  formatShort?: (value: number) => string;
}

export const MEASURES = {
  sessions: {
    title: "Sessions",
    valueOf: (totals) => totals.sessions,
    format: formatCount,
    formatShort: formatCompact,
  },
  minutes: {
    title: "Minutes",
    valueOf: (totals) => totals.minutes,
    format: (minutes) => formatCount(minutes && Number(minutes.toFixed(minutes < 100 ? 1 : 0))),
    formatShort: formatCompact,
  },
  bytes: { title: "Bytes", valueOf: (totals) => totals.bytesUplink + totals.bytesDownlink, format: formatBytes },
} satisfies Record<string, Measure>;

export function useCallView() {
  const { measure, split, cell, number = "" } = useViewState();
  return {
    measure: oneOf(measure, ["sessions", "minutes", "bytes"]),
    split: oneOf(split, ["serviceType", "radioAccessType"]),
    cellId: cell,
    number,
  };
}
