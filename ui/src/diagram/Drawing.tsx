import type { Ref } from "react";
import { roundedPath, type Layout, type PlacedEdge } from "./geometry";
import { NodeCard, shortened } from "./NodeCard";
import type { NodeMark, Overlay } from "./overlay";

function Edge({ points, isError, joins, label, taken }: PlacedEdge & { taken: boolean }) {
  const [before, end] = points.slice(-2);
  if (!before || !end) return null;
  const angle = (Math.atan2(end[1] - before[1], end[0] - before[0]) * 180) / Math.PI;
  return (
    <g className={`edge ${taken ? "taken" : ""} ${isError ? "error" : ""}`}>
      <path d={roundedPath(points)} />
      {!joins && <polygon points="0,0 -6,-3.5 -6,3.5" transform={`translate(${end.join(" ")}) rotate(${angle})`} />}
      {label && (
        <text className="node-note" x={end[0] + 8} y={end[1] - 7}>
          {shortened(label, "11px", 120)}
        </text>
      )}
    </g>
  );
}

/** A branch that ended in failure does not lead back to the others. */
function isPassed(mark: NodeMark | undefined, edge: PlacedEdge): boolean {
  return !!mark?.reached && !(edge.joins && mark.status === "FAILED");
}

interface Props {
  layout: Layout;
  overlay: Overlay;
  scale: number;
  ref: Ref<SVGSVGElement>;
}

export function Drawing({ layout: { width, height, frames, edges, nodes }, overlay, scale, ref }: Props) {
  const marks = new Map(overlay.showsPath ? nodes.map(({ node }) => [node.id, overlay.markOf(node)]) : []);
  // Branches share a stem, on which the taken one must lie on top.
  const marked = edges.map((edge) => ({ ...edge, taken: edge.needs.every((id) => isPassed(marks.get(id), edge)) }));
  marked.sort((a, b) => Number(a.taken) - Number(b.taken));
  return (
    <svg
      ref={ref}
      role="group"
      aria-label="Route diagram"
      viewBox={`0 0 ${width} ${height}`}
      width={width * scale}
      height={height * scale}
    >
      <rect width={width} height={height} fill="none" />
      {frames.map((frame, index) => (
        <rect key={index} className="frame" x={frame.x} y={frame.y} width={frame.width} height={frame.height} rx={10} />
      ))}
      {marked.map((edge, index) => (
        <Edge key={index} {...edge} />
      ))}
      {nodes.map((placed, index) => (
        <NodeCard
          key={index}
          {...placed}
          overlay={overlay}
          subRoute={index > 0 ? overlay.subRouteOf(placed.node) : undefined}
        />
      ))}
    </svg>
  );
}
