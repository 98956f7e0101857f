import { useMemo } from "react";
import { rangeOf } from "./timeRange";
import { useViewState } from "./viewState";

function knownZone(name: string | undefined): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

export const BROWSER_ZONE = knownZone(knownZone(undefined)) ?? "UTC";

export function useTimeRange() {
  const { range, from, to, tz } = useViewState();
  return useMemo(
    () => ({ range: rangeOf({ range, from, to }), zone: (tz && knownZone(tz)) || BROWSER_ZONE }),
    [range, from, to, tz],
  );
}
