import { useNavigate, useSearch } from "@tanstack/react-router";
import { useCallback } from "react";

/** What stays as the user moves between screens. */
const SHARED_KEYS = ["env", "app", "route", "range", "from", "to", "tz", "live"] as const;

type ScreenKey =
  // Executions and logs
  | "q"
  | "in"
  | "status"
  | "sort"
  | "instance"
  | "correlation"
  | "errorType"
  | "processor"
  | "minMs"
  | "maxMs"
  | "level"
  // One execution
  | "id"
  | "start"
  | "tab"
  | "step"
  | "detail"
  // Call records
  | "number"
  | "cell"
  | "measure"
  | "split"
  // The others
  | "errors"
  | "punch"
  | "version"
  | "node"
  | "agent"
  | "query"
  | `${string}Sort`;

/** Everything that decides what a screen shows. It lives in the URL's query, so that a link reproduces the view. */
export type ViewState = { [Key in (typeof SHARED_KEYS)[number] | ScreenKey]?: string } & { attr?: string[] };

export type Screen =
  "/" | "/executions" | "/execution" | "/routes" | "/agents" | "/logs" | "/calls" | "/cdc" | "/sql" | "/system";

/** Values stay text: an order number such as 007 or 1e5 must not become a number. */
export function parseViewState(query: string): ViewState {
  const parameters = new URLSearchParams(query);
  const entries = [...parameters].filter(([, value]) => value !== "");
  const attr = parameters.getAll("attr").filter((pair) => pair !== "");
  return { ...Object.fromEntries(entries), attr: attr.length > 0 ? attr : undefined } as ViewState;
}

export function useViewState(): ViewState {
  return useSearch({ strict: false });
}

export function sharedPart(state: ViewState): ViewState {
  return Object.fromEntries(SHARED_KEYS.map((key) => [key, state[key]]));
}

/** Changes the current screen's state. `replace` keeps a small change out of the browser's history. */
export function useChangeView() {
  const navigate = useNavigate();
  return useCallback(
    (change: ViewState, { replace = false } = {}) =>
      void navigate({ to: ".", search: (state: ViewState) => ({ ...state, ...change }), replace, resetScroll: false }),
    [navigate],
  );
}

export function useOpenScreen() {
  const navigate = useNavigate();
  return useCallback(
    (to: Screen, change: ViewState = {}) =>
      void navigate({ to, search: (state: ViewState) => ({ ...sharedPart(state), ...change }) }),
    [navigate],
  );
}

/** The chosen environment, application and route, under the API's names. */
export function useScope() {
  const { env, app, route } = useViewState();
  return { environment: env, application: app, routeId: route };
}

interface Located {
  environmentId: string | null;
  applicationId: string | null;
  routeId?: string | null;
}

/** The state that narrows the view to where a record belongs. */
export function scopeOf({ environmentId, applicationId, routeId }: Located): ViewState {
  return { env: environmentId ?? undefined, app: applicationId ?? undefined, route: routeId ?? undefined };
}

export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

/** The choice that the URL names, or else the first. */
export function oneOf<const Choice extends string>(
  text: string | undefined,
  choices: readonly [Choice, ...Choice[]],
): Choice {
  return choices.find((choice) => choice === text) ?? choices[0];
}
