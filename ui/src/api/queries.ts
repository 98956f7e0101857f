import { MutationCache, QueryCache, QueryClient, queryOptions, useQuery, type Query } from "@tanstack/react-query";
import { useTimeRange } from "../view/useTimeRange";
import { bucketsOf, windowOf } from "../view/timeRange";
import { get, isWorthRetrying, needsToken, type ApiPath, type Arguments } from "./client";

/** A sign-in can end at any time. Reading the session again brings up the sign-in page. */
function checkSession(error: Error): void {
  if (needsToken(error)) void queryClient.invalidateQueries({ queryKey: ["/session"] }, { cancelRefetch: false });
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] === "/session" || checkSession(error) }),
  mutationCache: new MutationCache({
    onError: (error, _values, _context, { meta }) => meta?.signsIn || checkSession(error),
  }),
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      refetchOnWindowFocus: false,
      // The server may be on this machine, so being offline says nothing.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && isWorthRetrying(error),
    },
    mutations: { networkMode: "always" },
  },
});

function isScrolledList({ state }: Query): boolean {
  const { pages } = (state.data ?? {}) as { pages?: unknown };
  return Array.isArray(pages) && pages.length > 1;
}

/** Reads again what is on the screen, apart from queries marked `settled`. */
export function refreshAll(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: (query) => !query.meta?.settled });
}

/** Like refreshAll, but lets slow requests finish and keeps a list still once it has grown past its first page. */
export function refreshLive(): Promise<void> {
  const predicate = (query: Query) => !query.meta?.settled && !isScrolledList(query);
  return queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
}

/** The options of a query whose answer does not change. */
export const SETTLED = { staleTime: Infinity, meta: { settled: true } };

export function apiQuery<P extends ApiPath>(path: P, values: Arguments<P>) {
  return queryOptions({ queryKey: [path, values], queryFn: ({ signal }) => get(path, values, signal) });
}

interface RangeOptions {
  /** Asks for the range as the buckets of a chart. */
  bucketed?: boolean;
  earlierByMs?: number;
  enabled?: boolean;
}

/** A query over the view's time range. "Now" is read with each request, so a refresh moves a preset forward. */
export function useRangeQuery<P extends ApiPath>(path: P, values: Arguments<P>, options: RangeOptions = {}) {
  const { bucketed = false, earlierByMs = 0, enabled } = options;
  const { range, zone } = useTimeRange();
  return useQuery({
    queryKey: [path, values, range, zone, bucketed, earlierByMs],
    enabled,
    queryFn: ({ signal }) => {
      const { from, to, ...rest } = bucketed ? bucketsOf(range) : windowOf(range);
      const instant = (time: number) => new Date(time - earlierByMs).toISOString();
      const window = { from: instant(from), to: instant(to), tz: zone, ...rest };
      return get(path, { ...(values as object), ...window } as Arguments<P>, signal);
    },
  });
}
