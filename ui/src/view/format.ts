import { DAY, HOUR, MINUTE } from "./timeRange";

type Maybe = number | null | undefined;

export const ABSENT = "–";

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function orAbsent(format: (value: number) => string) {
  return (value: Maybe) => (value == null ? ABSENT : format(value));
}

export const formatCount = orAbsent((value) => whole.format(value));
export const formatCompact = orAbsent((value) => compact.format(value));
export const formatDecimal = orAbsent((value) => threeDigits.format(value));

export const formatDuration = orAbsent((ms) => {
  if (ms < 10) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < MINUTE) return `${threeDigits.format(ms / 1000)} s`;
  if (ms < HOUR) return `${threeDigits.format(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${threeDigits.format(ms / HOUR)} h` : `${threeDigits.format(ms / DAY)} d`;
});

/** Never rounds to 0% or 100%: "no failures" and "hardly any" are different answers. */
export const formatPercent = orAbsent((percent) => {
  if (percent > 0 && percent < 0.01) return "<0.01%";
  if (percent > 99.99 && percent < 100) return ">99.99%";
  return `${Number(percent.toFixed(percent < 10 || percent > 99 ? 2 : 1))}%`;
});

export const formatBytes = orAbsent((bytes) => {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const size = bytes / 1024 ** power;
  return `${size >= 100 ? Math.round(size) : threeDigits.format(size)} ${units[power]}`;
});

export function formatAge(instant: string): string {
  const ms = Math.max(Date.now() - Date.parse(instant), 0);
  if (ms < MINUTE) return `${Math.floor(ms / 1000)} s ago`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min ago`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)} h ago` : `${Math.floor(ms / DAY)} d ago`;
}

export function percentOf(part: number, total: number): number | null {
  return total > 0 ? (100 * part) / total : null;
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function sumOf<Item>(items: readonly Item[], value: (item: Item) => Maybe): number {
  return items.reduce((sum, item) => sum + (value(item) ?? 0), 0);
}

/** Drops the package of a Java class name, and leaves any other text alone. */
export function shortClassName(name: string): string {
  return /^(?:[a-z_]\w*\.)+([A-Z][\w$]*)$/.exec(name)?.[1] ?? name;
}

/** WENT_STALE becomes "Went stale". */
export function sentenceCase(constant: string): string {
  return constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");
}
