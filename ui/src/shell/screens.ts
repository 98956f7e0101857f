import {
  Cpu,
  DatabaseZap,
  LayoutDashboard,
  List,
  Phone,
  ScrollText,
  Server,
  SquareTerminal,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import { useMayManage } from "../access/session";
import type { Screen } from "../view/viewState";

const MENU: { to: Screen; label: string; Icon: LucideIcon }[] = [
  { to: "/", label: "Dashboard", Icon: LayoutDashboard },
  { to: "/executions", label: "Executions", Icon: List },
  { to: "/routes", label: "Routes", Icon: Workflow },
  { to: "/agents", label: "Agents", Icon: Cpu },
  { to: "/logs", label: "Logs", Icon: ScrollText },
  { to: "/calls", label: "Call records", Icon: Phone },
  { to: "/cdc", label: "CDC", Icon: DatabaseZap },
  { to: "/sql", label: "SQL", Icon: SquareTerminal },
  { to: "/system", label: "System", Icon: Server },
];

export function useMenu() {
  const mayManage = useMayManage();
  return MENU.filter(({ to }) => mayManage || to !== "/sql");
}

/** The screen that shows a newly chosen scope, or undefined if the current one does. */
export function screenForScope(pathname: string): Screen | undefined {
  if (pathname === "/execution") return "/executions";
  return ["/", "/executions", "/routes", "/agents", "/logs"].includes(pathname) ? undefined : "/";
}
