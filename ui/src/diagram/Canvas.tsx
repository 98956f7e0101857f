import "./diagram.css";

import { useQuery } from "@tanstack/react-query";
import { Download, Scan, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState, type PointerEvent } from "react";
import { SETTLED } from "../api/queries";
import type { Diagram } from "../api/types";
import { Empty, Loaded } from "../components/States";
import { Drawing } from "./Drawing";
import { exportSvg } from "./exportSvg";
import type { Layout } from "./geometry";
import { layoutOf } from "./layout";
import type { Overlay } from "./overlay";

const ZOOM_STEP = 1.25;
const SMALLEST_SCALE = 0.1;
const SMALLEST_READABLE_SCALE = 0.8;
const LARGEST_SCALE = 2;

function panByDrag({ buttons, currentTarget, movementX, movementY, pointerType }: PointerEvent) {
  if (buttons === 1 && pointerType === "mouse") currentTarget.scrollBy(-movementX, -movementY);
}

function fittingScale({ width, height }: Layout, viewport: HTMLElement | null): number {
  return viewport ? Math.min(viewport.clientWidth / width, viewport.clientHeight / height, 1) : 1;
}

function Viewport({ layout, overlay, name }: { layout: Layout; overlay: Overlay; name: string }) {
  const viewport = useRef<HTMLDivElement>(null);
  const drawing = useRef<SVGSVGElement>(null);
  const [scale, setScale] = useState<number>();
  const zoomTo = (wanted: number) => setScale(Math.min(Math.max(wanted, SMALLEST_SCALE), LARGEST_SCALE));
  useLayoutEffect(() => setScale(Math.max(fittingScale(layout, viewport.current), SMALLEST_READABLE_SCALE)), [layout]);

  // Brings the selected node, or else the first, into sight without scrolling the page.
  const focus = layout.nodes.find(({ node }) => node.id === overlay.selectedId) ?? layout.nodes[0];
  useEffect(() => {
    const view = viewport.current;
    if (!view || !focus || !scale) return;
    const reveal = (start: number, size: number, scrolled: number, room: number) =>
      start * scale >= scrolled && (start + size) * scale <= scrolled + room
        ? scrolled
        : (start + size / 2) * scale - room / 2;
    view.scrollTo(
      reveal(focus.x, focus.width, view.scrollLeft, view.clientWidth),
      reveal(focus.y, focus.height, view.scrollTop, view.clientHeight),
    );
  }, [focus, scale]);

  const tools = [
    { label: "Zoom in", Icon: ZoomIn, action: () => zoomTo((scale ?? 1) * ZOOM_STEP) },
    { label: "Zoom out", Icon: ZoomOut, action: () => zoomTo((scale ?? 1) / ZOOM_STEP) },
    { label: "Show the whole route", Icon: Scan, action: () => zoomTo(fittingScale(layout, viewport.current)) },
    { label: "Export as SVG", Icon: Download, action: () => drawing.current && exportSvg(drawing.current, name) },
  ];
  return (
    <div className="diagram">
      <div ref={viewport} className="diagram-viewport" onPointerMove={panByDrag}>
        {scale && <Drawing ref={drawing} layout={layout} overlay={overlay} scale={scale} />}
      </div>
      <div className="panel diagram-tools">
        {tools.map(({ label, Icon, action }) => (
          <button key={label} className="button quiet" aria-label={label} title={label} onClick={action}>
            <Icon />
          </button>
        ))}
      </div>
    </div>
  );
}

export default function Canvas({ diagram, overlay }: { diagram: Diagram; overlay: Overlay }) {
  const layout = useQuery({ queryKey: ["layout", diagram.contentHash], queryFn: () => layoutOf(diagram), ...SETTLED });
  if (diagram.nodes.length === 0) return <Empty title="This diagram has no nodes" />;
  return (
    <Loaded query={layout}>
      {(placed) => <Viewport key={diagram.contentHash} layout={placed} overlay={overlay} name={diagram.routeId} />}
    </Loaded>
  );
}
