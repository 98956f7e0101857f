import type { DiagramNode } from "../api/types";

export const NODE_WIDTH = 224;
export const NODE_HEIGHT = 44;
export const MARGIN = 20;

export type Point = [x: number, y: number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedNode extends Box {
  node: DiagramNode;
}

export interface PlacedEdge {
  points: Point[];
  /** The nodes that must all have run for the edge to count as taken. */
  needs: string[];
  isError?: boolean;
  /** An edge that joins others has no arrowhead. */
  joins?: boolean;
  label?: string;
}

export interface Layout {
  width: number;
  height: number;
  /** The route's entry comes first. */
  nodes: PlacedNode[];
  /** The outlines of nodes that hold others, outermost first. */
  frames: PlacedNode[];
  edges: PlacedEdge[];
}

const CORNER_RADIUS = 7;

/** An SVG path through the points, with rounded corners. */
export function roundedPath(points: Point[]): string {
  const towards = (from: Point, to: Point) => {
    const distance = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const share = distance && Math.min(CORNER_RADIUS / distance, 0.5);
    return `${from[0] + (to[0] - from[0]) * share},${from[1] + (to[1] - from[1]) * share}`;
  };
  const commands = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.join()}`;
    return after ? `L${towards(point, before)} Q${point.join()} ${towards(point, after)}` : `L${point.join()}`;
  });
  return commands.join(" ");
}
