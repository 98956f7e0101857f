import ELK, { type ElkNode } from "elkjs/lib/elk-api";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import type { DiagramEdge, DiagramNode } from "../api/types";
import { MARGIN, NODE_HEIGHT, NODE_WIDTH, type Layout, type Point } from "./geometry";

const OPTIONS = {
  "elk.algorithm": "layered",
  "elk.direction": "DOWN",
  "elk.padding": `[top=${MARGIN},left=${MARGIN},bottom=${MARGIN},right=${MARGIN}]`,
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
  "elk.layered.considerModelOrder.strategy": "NODES_AND_EDGES",
  "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
  "elk.layered.spacing.nodeNodeBetweenLayers": "44",
  "elk.layered.spacing.edgeNodeBetweenLayers": "22",
};

const elk = new ELK({ workerUrl });

/** Draws any directed graph. Each edge's ends must be among the nodes. */
export async function graphLayout(nodes: DiagramNode[], edges: DiagramEdge[]): Promise<Layout> {
  const size = { width: NODE_WIDTH, height: NODE_HEIGHT };
  const graph: ElkNode = await elk.layout({
    id: "graph",
    layoutOptions: OPTIONS,
    children: nodes.map(({ id }) => ({ id: `node:${id}`, ...size })),
    edges: edges.map(({ source, target }, index) => ({
      id: `edge:${index}`,
      sources: [`node:${source}`],
      targets: [`node:${target}`],
    })),
  });
  return {
    width: graph.width ?? 0,
    height: graph.height ?? 0,
    frames: [],
    nodes: nodes.map((node, index) => {
      const { x = 0, y = 0 } = graph.children?.[index] ?? {};
      return { node, x, y, ...size };
    }),
    edges: edges.map(({ source, target, label, edgeType }, index) => {
      const section = graph.edges?.[index]?.sections?.[0];
      const points = section ? [section.startPoint, ...(section.bendPoints ?? []), section.endPoint] : [];
      return {
        points: points.map(({ x, y }): Point => [x, y]),
        needs: [source, target],
        label,
        isError: edgeType === "ERROR",
      };
    }),
  };
}
