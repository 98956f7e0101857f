import { useQuery } from "@tanstack/react-query";
import { apiQuery } from "../api/queries";
import { useScope, useViewState } from "../view/viewState";

/** The diagrams of the chosen route, and the one that the URL names or else the latest. */
export function useVersions() {
  const scope = useScope();
  const { version } = useViewState();
  const versions = useQuery({ ...apiQuery("/diagrams", scope), enabled: scope.routeId !== undefined });
  const offered = scope.routeId === undefined ? undefined : versions.data;
  return { versions, current: offered?.find(({ contentHash }) => contentHash === version) ?? offered?.[0] };
}
