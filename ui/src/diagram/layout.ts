import type { Diagram } from "../api/types";
import type { Layout } from "./geometry";
import { nestedLayout } from "./nestedLayout";

/** Nesting tells a route's whole shape. Only flat nodes whose edges branch need the large general layout engine. */
export async function layoutOf({ nodes, edges }: Diagram): Promise<Layout> {
  if (nodes.some(({ children }) => children?.length)) return nestedLayout(nodes);
  const distinct = [...new Map(nodes.map((node) => [node.id, node])).values()];
  const places = new Map(distinct.map(({ id }, index) => [id, index]));
  const known = edges.filter(({ source, target }) => places.has(source) && places.has(target));
  const inOrder = known.every(({ source, target }) => distinct[(places.get(source) ?? 0) + 1]?.id === target);
  if (known.length === 0 || (inOrder && known.length === distinct.length - 1)) return nestedLayout(distinct);
  const { graphLayout } = await import("./graphLayout");
  return graphLayout(distinct, known);
}
