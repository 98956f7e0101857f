import { ArrowUpRight } from "lucide-react";
import type { KeyboardEvent } from "react";
import { lookOf } from "../components/Status";
import { useOpenScreen, type ViewState } from "../view/viewState";
import type { PlacedNode } from "./geometry";
import { iconOf, isCondition, titleOf } from "./nodes";
import type { Overlay } from "./overlay";

const TEXT_LEFT = 36;
const ruler = new OffscreenCanvas(0, 0).getContext("2d");

/** SVG has no ellipsis of its own. */
export function shortened(text: string, font: string, room: number): string {
  if (!ruler) return text;
  ruler.font = `${font} "Inter Variable", system-ui, sans-serif`;
  if (ruler.measureText(text).width <= room) return text;
  const letters = [...text].slice(0, 80);
  while (letters.length > 0 && ruler.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("")}…`;
}

function activatedBy(action: () => void) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return { tabIndex: 0, onClick: action, onKeyDown };
}

interface Props extends PlacedNode {
  overlay: Overlay;
  subRoute: ViewState | undefined;
}

export function NodeCard({ node, x, y, width, height, overlay, subRoute }: Props) {
  const { reached, status, note, alert, heat } = overlay.markOf(node);
  const openScreen = useOpenScreen();
  const look = status === undefined ? undefined : lookOf(status);
  const Icon = iconOf(node);
  const title = titleOf(node);
  const selected = node.id === overlay.selectedId;
  const radius = isCondition(node) ? height / 2 : 7;
  const description = [node.id, title !== node.id && title, look?.label, note, alert].filter(Boolean).join(", ");
  const room = width - TEXT_LEFT - (subRoute ? 28 : 10);
  return (
    <g
      transform={`translate(${x} ${y})`}
      className={`node ${look?.tone ?? ""} ${reached ? "" : "skipped"} ${node.children?.length ? "container" : ""}`}
    >
      <g role="button" aria-label={description} aria-pressed={selected} {...activatedBy(() => overlay.onSelect(node))}>
        <title>{`${node.type ?? "step"}: ${description}`}</title>
        <rect className="node-ring" x={-3.5} y={-3.5} width={width + 7} height={height + 7} rx={radius + 3} />
        <rect className="node-card" width={width} height={height} rx={radius} />
        {!!heat && (
          <rect
            className="node-heat"
            x={TEXT_LEFT}
            y={height - 5}
            width={heat * (width - TEXT_LEFT - 18)}
            height={3}
            rx={1.5}
          />
        )}
        <Icon className="node-icon" x={12} y={height / 2 - 8} size={16} />
        <text className="node-title" x={TEXT_LEFT} y={18.5}>
          {shortened(title, "560 12px", room)}
        </text>
        <text className="node-note" x={TEXT_LEFT} y={33.5}>
          {shortened(note, "11px", room - (alert?.length ?? 0) * 6)}
          {alert && <tspan className="node-alert"> · {alert}</tspan>}
        </text>
        {look && (
          <>
            <circle className="node-badge" cx={width - 4} cy={4} r={8.5} />
            <look.Icon x={width - 12} y={-4} size={16} />
          </>
        )}
      </g>
      {subRoute && (
        <g
          role="link"
          aria-label={`Open the route ${subRoute.route}`}
          {...activatedBy(() => openScreen("/routes", subRoute))}
        >
          <title>{`Open the route ${subRoute.route}`}</title>
          <rect className="node-link" x={width - 27} y={height - 27} width={22} height={22} rx={5} />
          <ArrowUpRight x={width - 23} y={height - 23} size={14} />
        </g>
      )}
    </g>
  );
}
