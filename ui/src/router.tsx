import { createRootRoute, createRoute, createRouter, type RouteComponent } from "@tanstack/react-router";
import { AgentsScreen } from "./agents/AgentsScreen";
import { CallsScreen } from "./calls/CallsScreen";
import { CdcScreen } from "./cdc/CdcScreen";
import { Empty, Failure } from "./components/States";
import { DashboardScreen } from "./dashboard/DashboardScreen";
import { ExecutionScreen } from "./execution/ExecutionScreen";
import { ExecutionsScreen } from "./executions/ExecutionsScreen";
import { LogsScreen } from "./logs/LogsScreen";
import { RoutesScreen } from "./route/RoutesScreen";
import { Shell } from "./shell/Shell";
import { SqlScreen } from "./sql/SqlScreen";
import { SystemScreen } from "./system/SystemScreen";
import { toQueryString } from "./view/queryString";
import { ViewLink } from "./view/ViewLink";
import { parseViewState, type Screen } from "./view/viewState";

const SCREENS: Record<Screen, RouteComponent> = {
  "/": DashboardScreen,
  "/executions": ExecutionsScreen,
  "/execution": ExecutionScreen,
  "/routes": RoutesScreen,
  "/agents": AgentsScreen,
  "/logs": LogsScreen,
  "/calls": CallsScreen,
  "/cdc": CdcScreen,
  "/sql": SqlScreen,
  "/system": SystemScreen,
};

const root = createRootRoute({ component: Shell });

export const router = createRouter({
  routeTree: root.addChildren(
    Object.entries(SCREENS).map(([path, component]) => createRoute({ getParentRoute: () => root, path, component })),
  ),
  parseSearch: parseViewState,
  stringifySearch: toQueryString,
  scrollToTopSelectors: ["main"],
  defaultErrorComponent: ({ error }) => <Failure error={error} retry={() => location.reload()} />,
  defaultNotFoundComponent: () => (
    <Empty title="There is no such page">
      <ViewLink to="/">Open the dashboard</ViewLink>
    </Empty>
  ),
});
