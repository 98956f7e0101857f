import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { windowOf, type TimeRange, type Window } from "../view/timeRange";

export const PAGE_SIZE = 100;

/** Where a page starts. It carries the window, because a preset moves on while the user scrolls. */
export interface Place {
  window?: Window;
  cursor?: string;
  /** How much of the window's end the page covers, when not all. */
  sliceMs?: number;
}

export interface Page<Item> {
  data: Item[];
  next: Place | null;
}

export function pageAfter<Item>(reply: { data: Item[]; nextCursor: string | null }, window?: Window): Page<Item> {
  return { data: reply.data, next: reply.nextCursor ? { window, cursor: reply.nextCursor } : null };
}

export function windowAt(place: Place, range: TimeRange): Window {
  return place.window ?? windowOf(range);
}

/** A list that grows a page at a time. */
export function usePages<Item>(
  queryKey: unknown[],
  readPage: (place: Place, signal: AbortSignal) => Promise<Page<Item>>,
  enabled = true,
) {
  const query = useInfiniteQuery({
    queryKey,
    enabled,
    initialPageParam: {} as Place,
    queryFn: ({ pageParam, signal }) => readPage(pageParam, signal),
    getNextPageParam: (page) => page.next,
  });
  const pages = enabled ? query.data?.pages : undefined;
  return {
    data: useMemo(() => pages?.flatMap((page) => page.data), [pages]),
    error: query.error,
    refetch: query.refetch,
    isFetching: query.isFetching,
    next: pages?.at(-1)?.next ?? null,
    loadMore: () => {
      if (query.hasNextPage && !query.isFetching && !query.error) void query.fetchNextPage();
    },
  };
}

export type Pages<Item> = ReturnType<typeof usePages<Item>>;
