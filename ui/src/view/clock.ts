import { TZDate, tzOffset } from "@date-fns/tz";
import { useMemo } from "react";
import { MINUTE } from "./timeRange";
import { useTimeRange } from "./useTimeRange";

type Instant = string | number;

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** Reads and writes instants as a wall clock in `zone` shows them. */
function clockOf(zone: string) {
  const wallMs = (instant: Instant) => new Date(instant).getTime() + tzOffset(zone, new Date(instant)) * MINUTE;
  const iso = (instant: Instant) => new Date(wallMs(instant)).toISOString();
  const day = (instant: Instant) => {
    const wall = new Date(wallMs(instant));
    return `${MONTHS[wall.getUTCMonth()]} ${wall.getUTCDate()}`;
  };
  const timeOfDay = (instant: Instant) => iso(instant).slice(11, 16);
  return {
    wallMs,
    day,
    timeOfDay,
    minute: (instant: Instant) => `${day(instant)} ${timeOfDay(instant)}`,
    second: (instant: Instant) => `${day(instant)} ${iso(instant).slice(11, 19)}`,
    millisecond: (instant: Instant) => `${day(instant)} ${iso(instant).slice(11, 23)}`,
    span: (from: Instant, to: Instant) =>
      `${day(from)} ${timeOfDay(from)} – ${day(from) === day(to) ? "" : `${day(to)} `}${timeOfDay(to)}`,
    toInput: (instant: Instant) => iso(instant).slice(0, 16),
    fromInput: (text: string) => {
      const [year = NaN, month = NaN, date = NaN, hour = 0, minute = 0] = text.split(/\D/).map(Number);
      return new TZDate(year, month - 1, date, hour, minute, zone).getTime();
    },
  };
}

export type Clock = ReturnType<typeof clockOf>;

export function useClock(): Clock {
  const { zone } = useTimeRange();
  return useMemo(() => clockOf(zone), [zone]);
}
