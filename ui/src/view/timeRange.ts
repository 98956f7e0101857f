import type { ViewState } from "./viewState";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export interface Window {
  from: number;
  to: number;
}

export interface Preset {
  key: string;
  label: string;
  lengthMs: number;
}

export type TimeRange = Preset | Window;

const DEFAULT_PRESET: Preset = { key: "24h", label: "Last 24 hours", lengthMs: DAY };
export const LONGEST_PRESET: Preset = { key: "30d", label: "Last 30 days", lengthMs: 30 * DAY };
export const PRESETS: Preset[] = [
  { key: "15m", label: "Last 15 minutes", lengthMs: 15 * MINUTE },
  { key: "1h", label: "Last hour", lengthMs: HOUR },
  { key: "6h", label: "Last 6 hours", lengthMs: 6 * HOUR },
  DEFAULT_PRESET,
  { key: "7d", label: "Last 7 days", lengthMs: 7 * DAY },
  LONGEST_PRESET,
];

const MOST_BUCKETS = 90;
const ROUND_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720];

/** The shortest round length of time that cuts `lengthMs` into at most `parts`. */
export function roundStep(lengthMs: number, parts: number): number {
  const least = lengthMs / parts;
  return ROUND_MINUTES.map((minutes) => minutes * MINUTE).find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
}

export function isPreset(range: TimeRange): range is Preset {
  return "key" in range;
}

export function rangeOf(state: ViewState): TimeRange {
  const from = Date.parse(state.from ?? "");
  const to = Date.parse(state.to ?? "");
  return from < to ? { from, to } : (PRESETS.find(({ key }) => key === state.range) ?? DEFAULT_PRESET);
}

export function stateOfRange(range: TimeRange): ViewState {
  if (isPreset(range)) return { range: range.key, from: undefined, to: undefined };
  const text = (time: number) => new Date(time).toISOString().replace(".000", "");
  return { range: undefined, from: text(range.from), to: text(range.to) };
}

const roundUp = (time: number, unit: number) => Math.ceil(time / unit) * unit;

/** Equal buckets that cover the range. Those of a long preset fall on whole hours, which the server reads fastest. */
export function bucketsOf(range: TimeRange): Window & { buckets: number } {
  if (isPreset(range)) {
    const step = roundStep(range.lengthMs, MOST_BUCKETS);
    const to = roundUp(Date.now() + 1, Math.min(step, HOUR));
    return { from: to - range.lengthMs, to, buckets: range.lengthMs / step };
  }
  const from = Math.floor(range.from / MINUTE) * MINUTE;
  const to = roundUp(range.to, MINUTE);
  return { from, to, buckets: Math.ceil((to - from) / roundStep(to - from, MOST_BUCKETS)) };
}

/** A preset starts with its first bucket, so that totals agree with charts, and ends with the current minute. */
export function windowOf(range: TimeRange): Window {
  return isPreset(range) ? { from: bucketsOf(range).from, to: roundUp(Date.now() + 1, MINUTE) } : range;
}

export function instantsOf({ from, to }: Window) {
  return { timeFrom: new Date(from).toISOString(), timeTo: new Date(to).toISOString() };
}
