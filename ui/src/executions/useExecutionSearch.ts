import { useEffect, useMemo } from "react";
import { get } from "../api/client";
import type { ExecutionFilter, ExecutionSummary } from "../api/types";
import { PAGE_SIZE, pageAfter, usePages, windowAt } from "../api/usePages";
import { keyOfExecution } from "../execution/choice";
import { DAY, HOUR, instantsOf, type TimeRange, type Window } from "../view/timeRange";
import { termFilter, type SearchPlace } from "./filters";

const FIRST_SLICE_MS = HOUR / 4;
const LONGEST_SLICE_MS = 2 * DAY;
const SCREENFUL = 30;
const HAS_WORD = /[\p{L}\p{N}]/u;

interface Search {
  filter: ExecutionFilter;
  range: TimeRange;
  term: string;
  place?: SearchPlace;
  /** Ends the scan for a substring at the first hit of any kind. Otherwise it goes on until it has filled a screen. */
  anyHitWillDo?: boolean;
  enabled?: boolean;
}

function readPage(filter: ExecutionFilter, window: Window, cursor: string | undefined, signal: AbortSignal) {
  return get("/search/executions", { ...filter, ...instantsOf(window), limit: PAGE_SIZE, cursor }, signal);
}

function useIndexedHits(filter: ExecutionFilter, range: TimeRange, enabled: boolean) {
  return usePages(
    ["executions", filter, range],
    async (place, signal) => {
      const window = windowAt(place, range);
      return pageAfter(await readPage(filter, window, place.cursor, signal), window);
    },
    enabled,
  );
}

/** Scans backwards in growing slices of time. A place's window is the part that is still to be scanned. */
function useScannedHits(filter: ExecutionFilter, range: TimeRange, enabled: boolean) {
  return usePages(
    ["scan", filter, range],
    async (place, signal) => {
      const left = windowAt(place, range);
      const { sliceMs = FIRST_SLICE_MS } = place;
      // In another order, no slice's hits are sure to come first.
      const from = (filter.sort ?? "newest") === "newest" ? Math.max(left.to - sliceMs, left.from) : left.from;
      const { data, nextCursor } = await readPage(filter, { from, to: left.to }, place.cursor, signal);
      if (nextCursor) return { data, next: { window: left, sliceMs, cursor: nextCursor } };
      const next = { window: { from: left.from, to: from }, sliceMs: Math.min(4 * sliceMs, LONGEST_SLICE_MS) };
      return { data, next: from > left.from ? next : null };
    },
    enabled,
  );
}

const startOf = (execution: ExecutionSummary) => Date.parse(execution.startTime);
const RANKS = {
  newest: (execution: ExecutionSummary) => -startOf(execution),
  oldest: startOf,
  slowest: (execution: ExecutionSummary) => -(execution.durationMs ?? -1),
  fastest: (execution: ExecutionSummary) => execution.durationMs ?? Number.MAX_SAFE_INTEGER,
};

function merged(lists: (ExecutionSummary[] | undefined)[], sort: keyof typeof RANKS) {
  const loaded = lists.filter((list) => list !== undefined);
  if (loaded.length <= 1) return loaded[0];
  const distinct = new Map(loaded.flat().map((execution) => [keyOfExecution(execution), execution]));
  return [...distinct.values()].sort((a, b) => RANKS[sort](a) - RANKS[sort](b));
}

/** One list from three searches: whole ids and whole words, which answer at once, and substrings, which take a scan. */
export function useExecutionSearch({ filter, range, term, place = "anywhere", anyHitWillDo, enabled = true }: Search) {
  const byId = term !== "" && place === "anywhere";
  const byWord = term === "" || place === "words" || (byId && HAS_WORD.test(term));
  const byScan = term !== "" && place !== "words";
  const ids = useIndexedHits({ ...filter, id: term }, range, enabled && byId);
  const words = useIndexedHits({ ...filter, word: term }, range, enabled && byWord);
  const scan = useScannedHits({ ...filter, ...termFilter(term, place) }, range, enabled && byScan);

  const sources = [byId && ids, byWord && words, byScan && scan].filter((source) => source !== false);
  const sort = filter.sort ?? "newest";
  const data = useMemo(() => merged([ids.data, scan.data, words.data], sort), [ids.data, scan.data, words.data, sort]);

  const error = sources.find((source) => source.error)?.error ?? null;
  const hasEnough = anyHitWillDo ? !!data?.length : (scan.data?.length ?? 0) >= SCREENFUL;
  const scansOn = !error && scan.next !== null && !hasEnough;
  useEffect(() => {
    if (scansOn) scan.loadMore();
  });
  return {
    data,
    error,
    refetch: () => sources.forEach((source) => void source.refetch()),
    loadMore: () => sources.forEach((source) => source.loadMore()),
    hasMore: sources.some((source) => source.next !== null),
    isSearching: scansOn || sources.some((source) => source.isFetching),
    /** Substring hits before this instant are still missing. */
    scannedBackTo: byScan && !scan.next?.cursor ? scan.next?.window?.to : undefined,
  };
}
