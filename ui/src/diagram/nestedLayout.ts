import type { DiagramNode } from "../api/types";
import { MARGIN, NODE_HEIGHT, NODE_WIDTH, type Layout, type PlacedEdge, type Point } from "./geometry";
import { isCondition, isErrorPath, isFork, isSidePath } from "./nodes";

const STEP_GAP = 20;
const FORK_GAP = 30;
const LANE_GAP = 16;
const FRAME_PADDING = 10;
const CORNER_ROOM = 6;

/** A part of the drawing that is entered at its top and left at its bottom, both on a vertical axis. */
interface Block {
  /** Its extent on each side of the axis. */
  left: number;
  right: number;
  height: number;
  first: DiagramNode;
  last: DiagramNode;
  draw: (layout: Layout, axis: number, top: number) => void;
}

function connect(layout: Layout, [x1, y1]: Point, [x2, y2]: Point, turnAt: number, edge: Omit<PlacedEdge, "points">) {
  const turns: Point[] =
    x1 === x2
      ? []
      : [
          [x1, turnAt],
          [x2, turnAt],
        ];
  layout.edges.push({ ...edge, points: [[x1, y1], ...turns, [x2, y2]] });
}

function card(node: DiagramNode): Block {
  return {
    left: NODE_WIDTH / 2,
    right: NODE_WIDTH / 2,
    height: NODE_HEIGHT,
    first: node,
    last: node,
    draw: (layout, axis, top) =>
      layout.nodes.push({ node, x: axis - NODE_WIDTH / 2, y: top, width: NODE_WIDTH, height: NODE_HEIGHT }),
  };
}

function chain(upper: Block, lower: Block): Block {
  return {
    left: Math.max(upper.left, lower.left),
    right: Math.max(upper.right, lower.right),
    height: upper.height + STEP_GAP + lower.height,
    first: upper.first,
    last: lower.last,
    draw: (layout, axis, top) => {
      const bottom = top + upper.height;
      upper.draw(layout, axis, top);
      connect(layout, [axis, bottom], [axis, bottom + STEP_GAP], bottom, { needs: [lower.first.id] });
      lower.draw(layout, axis, bottom + STEP_GAP);
    },
  };
}

function sequence(nodes: DiagramNode[]): Block[] {
  return nodes.length > 0 ? [nodes.map(blockOf).reduce(chain)] : [];
}

/** Puts lanes side by side under a node. A fork's are centred and meet again; otherwise the first keeps the axis. */
function lanesUnder(node: DiagramNode, lanes: Block[]): Block {
  const head = card(node);
  const meets = isFork(node);
  const gap = lanes.length > 1 ? FORK_GAP : STEP_GAP;
  let width = -LANE_GAP;
  const placed = lanes.map((lane) => {
    const offset = width + LANE_GAP + lane.left;
    width = offset + lane.right;
    return { lane, offset };
  });
  const firstOffset = placed[0]?.offset ?? 0;
  const left = meets ? (firstOffset + (placed.at(-1)?.offset ?? 0)) / 2 : firstOffset;
  const height = NODE_HEIGHT + gap + Math.max(...lanes.map((lane) => lane.height)) + (meets ? STEP_GAP : 0);
  return {
    ...head,
    left,
    right: width - left,
    height,
    draw: (layout, axis, top) => {
      head.draw(layout, axis, top);
      const lanesTop = top + NODE_HEIGHT + gap;
      for (const { lane, offset } of placed) {
        const x = axis - left + offset;
        const entry = { needs: [lane.first.id], isError: isErrorPath(lane.first) };
        connect(layout, [axis, top + NODE_HEIGHT], [x, lanesTop], lanesTop - gap * 0.6, entry);
        lane.draw(layout, x, lanesTop);
        const exit = { needs: [lane.last.id], joins: true };
        if (meets) connect(layout, [x, lanesTop + lane.height], [axis, top + height], top + height - CORNER_ROOM, exit);
      }
    },
  };
}

/** The outline starts halfway down the container's own card, which sits on it like a title. */
function framed(inner: Block): Block {
  const left = inner.left + FRAME_PADDING;
  const right = inner.right + FRAME_PADDING;
  const height = inner.height + FRAME_PADDING;
  return {
    ...inner,
    left,
    right,
    height,
    draw: (layout, axis, top) => {
      const inset = NODE_HEIGHT / 2;
      layout.frames.push({
        node: inner.first,
        x: axis - left,
        y: top + inset,
        width: left + right,
        height: height - inset,
      });
      inner.draw(layout, axis, top);
    },
  };
}

function lanesOf(children: DiagramNode[]): Block[] {
  return [...sequence(children.filter((child) => !isSidePath(child))), ...children.filter(isSidePath).map(blockOf)];
}

function blockOf(node: DiagramNode): Block {
  const children = node.children ?? [];
  if (children.length === 0) return card(node);
  if (isFork(node)) return lanesUnder(node, children.map(blockOf));
  if (isCondition(node) || isSidePath(node)) return [card(node), ...sequence(children)].reduce(chain);
  return framed(lanesUnder(node, lanesOf(children)));
}

/** Draws a route from the order and nesting of its nodes, top to bottom, as its source reads. */
export function nestedLayout([entry, ...steps]: DiagramNode[]): Layout {
  const layout: Layout = { width: 0, height: 0, nodes: [], frames: [], edges: [] };
  if (!entry) return layout;
  const lanes = lanesOf([...(entry.children ?? []), ...steps]);
  const route = lanes.length > 0 ? lanesUnder(entry, lanes) : card(entry);
  route.draw(layout, MARGIN + route.left, MARGIN);
  return { ...layout, width: route.left + route.right + 2 * MARGIN, height: route.height + 2 * MARGIN };
}
