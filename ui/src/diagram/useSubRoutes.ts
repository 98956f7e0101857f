import { useQuery } from "@tanstack/react-query";
import { apiQuery } from "../api/queries";
import type { DiagramNode } from "../api/types";
import { scopeOf } from "../view/viewState";

/** An endpoint inside the application, without its options; undefined for any other. */
function localEndpoint(uri: string | null | undefined): string | undefined {
  return /^(direct|seda|disruptor):\/*([^?]+)/
    .exec(uri ?? "")
    ?.slice(1)
    .join(":");
}

/** Finds the route of the same application that reads from a node's endpoint. */
export function useSubRoutes(environment: string | undefined, application: string | undefined) {
  const versions = useQuery(apiQuery("/diagrams", { environment, application })).data ?? [];
  return (node: DiagramNode) => {
    const endpoint = localEndpoint(node.endpointUri);
    if (!endpoint) return undefined;
    const reader = versions.find((version) => localEndpoint(version.endpointUri) === endpoint);
    return reader && scopeOf(reader);
  };
}
