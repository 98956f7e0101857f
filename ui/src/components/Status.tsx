import {
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CirclePause,
  CirclePlay,
  CircleSlash,
  CircleStop,
  CircleX,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import { sentenceCase } from "../view/format";

export type Looks = Record<string, [tone: string, icon: LucideIcon]>;

/** Each status has a shape of its own, so that colour is never the only sign. */
const LOOKS: Looks = {
  COMPLETED: ["good", CircleCheck],
  FAILED: ["bad", CircleX],
  RUNNING: ["info", CirclePlay],
  ABANDONED: ["warn", CircleSlash],
  INCOMPLETE: ["warn", CircleDashed],
  LIVE: ["good", CircleCheck],
  STALE: ["warn", TriangleAlert],
  DEAD: ["bad", CircleX],
  SHUTDOWN: ["neutral", CircleStop],
  OFFLINE: ["neutral", CircleDashed],
  STARTED: ["good", CirclePlay],
  STOPPED: ["neutral", CircleStop],
  SUSPENDED: ["warn", CirclePause],
  UP: ["good", CircleCheck],
  DOWN: ["bad", CircleX],
};

export function lookOf(status: string, looks = LOOKS) {
  const [tone, Icon] = looks[status.toUpperCase()] ?? ["neutral", CircleHelp];
  return { tone, Icon, label: sentenceCase(status) };
}

export function StatusBadge({ status, looks }: { status: string; looks?: Looks }) {
  const { tone, Icon, label } = lookOf(status, looks);
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {label}
    </span>
  );
}

export function StatusIcon({ status }: { status: string }) {
  const { tone, Icon, label } = lookOf(status);
  return (
    <span className={`status-icon ${tone}`} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}
