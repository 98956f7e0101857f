import type { DiagramNode } from "../api/types";
import type { ViewState } from "../view/viewState";

/** What a screen has to say about one node. */
export interface NodeMark {
  /** A node that was not reached is drawn dashed. */
  reached: boolean;
  /** An execution's status, drawn as its icon and colour. */
  status?: string;
  note: string;
  /** Follows the note, in the colour of failure. */
  alert?: string;
  /** From 0 to 1, drawn as a bar along the bottom. */
  heat?: number;
}

export interface Overlay {
  markOf: (node: DiagramNode) => NodeMark;
  /** Draws the edges between reached nodes as the path taken. */
  showsPath?: boolean;
  selectedId?: string | null;
  onSelect: (node: DiagramNode) => void;
  /** The scope of the route that a node sends to. */
  subRouteOf: (node: DiagramNode) => ViewState | undefined;
}
