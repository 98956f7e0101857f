import type { ExecutionFilter } from "../api/types";
import { oneOf, useScope, useViewState, wholeNumber } from "../view/viewState";

/** The filters that show as chips, by their names in the URL. */
export const CHIP_NAMES = {
  attr: "Attribute",
  minMs: "At least (ms)",
  maxMs: "At most (ms)",
  errorType: "Error type",
  processor: "Ran step",
  instance: "Instance",
  correlation: "Correlation id",
};
export type ChipKey = keyof typeof CHIP_NAMES;

export const SORTS = {
  newest: "Newest first",
  oldest: "Oldest first",
  slowest: "Slowest first",
  fastest: "Fastest first",
};

export const SEARCH_PLACES = {
  anywhere: "Anywhere",
  words: "Whole words",
  bodies: "In bodies",
  headers: "In headers",
  errors: "In errors",
};
export type SearchPlace = keyof typeof SEARCH_PLACES;

const PARAMETER_OF_PLACE = {
  anywhere: "text",
  words: "word",
  bodies: "textInBody",
  headers: "textInHeaders",
  errors: "textInErrors",
} as const;

export function termFilter(term: string, place: SearchPlace): ExecutionFilter {
  return { [PARAMETER_OF_PLACE[place]]: term };
}

/** The search that the URL describes. */
export function useSearchState() {
  const state = useViewState();
  const filter = {
    ...useScope(),
    status: state.status,
    attr: state.attr,
    durationMin: wholeNumber(state.minMs),
    durationMax: wholeNumber(state.maxMs),
    errorType: state.errorType,
    processorId: state.processor,
    instanceId: state.instance,
    correlationId: state.correlation,
    sort: oneOf(state.sort, ["newest", "oldest", "slowest", "fastest"]),
  } satisfies ExecutionFilter;
  return {
    filter,
    typed: state.q ?? "",
    term: state.q?.trim() ?? "",
    place: oneOf(state.in, ["anywhere", "words", "bodies", "headers", "errors"]),
  };
}
