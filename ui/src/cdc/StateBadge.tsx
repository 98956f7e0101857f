import { CircleCheck, CircleDashed, CircleSlash, CircleStop, CircleX, RefreshCw, TriangleAlert } from "lucide-react";
import { StatusBadge, type Looks } from "../components/Status";

/** Running is good here and stopped is bad, unlike for an execution or a route. */
const LOOKS: Looks = {
  STARTING: ["info", CircleDashed],
  RUNNING: ["good", CircleCheck],
  RETRYING: ["warn", RefreshCw],
  STOPPED: ["bad", CircleStop],
  FAILED: ["bad", CircleX],
  REMOVED: ["neutral", CircleSlash],
  ELSEWHERE: ["neutral", CircleDashed],
  LOADING: ["info", CircleDashed],
  LIVE: ["good", CircleCheck],
  NEEDS_RESYNC: ["warn", TriangleAlert],
  HALTED: ["bad", CircleX],
};

export function StateBadge({ state }: { state: string }) {
  return <StatusBadge status={state.replace("-", "_")} looks={LOOKS} />;
}
