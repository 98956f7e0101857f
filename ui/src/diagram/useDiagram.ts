import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { apiQuery, SETTLED } from "../api/queries";
import { flatten, titleOf } from "./nodes";

export function useDiagram(hash: string | null | undefined) {
  return useQuery({ ...apiQuery("/diagrams/{hash}", { hash: hash ?? "" }), ...SETTLED, enabled: !!hash });
}

/** A diagram's nodes at every depth; none until it has loaded. */
export function useNodes(hash: string | null | undefined) {
  const diagram = useDiagram(hash).data;
  return useMemo(() => flatten(diagram?.nodes ?? []), [diagram]);
}

/** An id such as to3 says little, so a step also goes by its node's title where that adds something. */
export function useStepTitles(hash: string | null | undefined) {
  const nodes = useNodes(hash);
  return useMemo(() => {
    const titled = nodes.filter((node) => titleOf(node) !== node.id);
    return new Map<string | null, string>(titled.map((node) => [node.id, titleOf(node)]));
  }, [nodes]);
}
