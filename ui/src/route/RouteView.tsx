import "./route.css";

import { LayoutDashboard, List } from "lucide-react";
import type { DiagramNode, DiagramVersion, StepMetrics } from "../api/types";
import { Select } from "../components/Choices";
import { Panel } from "../components/Panel";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loaded } from "../components/States";
import { Charts } from "../dashboard/Charts";
import { StepsTable, useStepMetrics } from "../dashboard/StepsTable";
import { flatten, isEntry } from "../diagram/nodes";
import type { NodeMark } from "../diagram/overlay";
import { RouteDiagram } from "../diagram/RouteDiagram";
import { useNodes } from "../diagram/useDiagram";
import { useSubRoutes } from "../diagram/useSubRoutes";
import { useClock } from "../view/clock";
import { formatCompact, formatDuration } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useChangeView, useScope, useViewState } from "../view/viewState";
import { StepSummary } from "./StepSummary";
import { useVersions } from "./useVersions";

function VersionPicker({ versions, current }: { versions: DiagramVersion[]; current: DiagramVersion }) {
  const clock = useClock();
  const changeView = useChangeView();
  const choices = Object.fromEntries(
    versions.map(({ contentHash, firstSeen }, index) => [
      contentHash,
      `${index === 0 ? "Latest" : "Earlier"} · since ${clock.minute(firstSeen)} · ${contentHash.slice(0, 7)}`,
    ]),
  );
  return (
    <Select
      label="Version"
      choices={choices}
      value={current.contentHash}
      onChange={(version) => changeView({ version })}
    />
  );
}

/** The slowest step that does the work itself, rather than wait for steps inside it. */
function slowestOf(steps: StepMetrics[], nodes: DiagramNode[]): StepMetrics | undefined {
  const containers = new Set(nodes.filter(({ children }) => children?.length).map(({ id }) => id));
  return steps
    .filter(({ processorId }) => !containers.has(processorId ?? ""))
    .sort((a, b) => (b.avgDurationMs ?? 0) - (a.avgDurationMs ?? 0))[0];
}

function markOf(node: DiagramNode, steps: StepMetrics[], slowest: StepMetrics | undefined): NodeMark {
  const metricsOf = ({ id }: DiagramNode) => steps.find(({ processorId }) => processorId === id);
  const step = metricsOf(node);
  if (!step) {
    const reached = isEntry(node) || flatten([node]).some(metricsOf);
    return { reached, note: isEntry(node) ? "Start" : reached ? (node.type ?? "") : "No runs" };
  }
  return {
    reached: true,
    note: `${formatCompact(step.totalCount)} × ${formatDuration(step.avgDurationMs)}`,
    alert: step.failedCount > 0 ? `${formatCompact(step.failedCount)} failed` : undefined,
    heat: node.children?.length || !slowest?.avgDurationMs ? 0 : (step.avgDurationMs ?? 0) / slowest.avgDurationMs,
  };
}

export function RouteView({ routeId }: { routeId: string }) {
  const scope = useScope();
  const { node: selectedId } = useViewState();
  const changeView = useChangeView();
  const { versions, current } = useVersions();
  const nodes = useNodes(current?.contentHash);
  const metrics = useStepMetrics();
  const steps = metrics.data ?? [];
  const slowest = slowestOf(steps, nodes);
  const select = (node: string | undefined) => changeView({ node }, { replace: true });
  const overlay = {
    selectedId,
    markOf: (node: DiagramNode) =>
      metrics.data ? markOf(node, steps, slowest) : { reached: true, note: node.type ?? "" },
    onSelect: (node: DiagramNode) => select(isEntry(node) || node.id === selectedId ? undefined : node.id),
    subRouteOf: useSubRoutes(current?.environmentId ?? scope.environment, current?.applicationId ?? scope.application),
  };
  return (
    <div className="screen">
      <ScreenTitle title={routeId}>
        <ViewLink to="/" className="button push">
          <LayoutDashboard />
          Route dashboard
        </ViewLink>
        <ViewLink to="/executions" className="button">
          <List />
          List executions
        </ViewLink>
      </ScreenTitle>
      <div className="route-panes">
        <Panel
          title="Diagram"
          hint="Runs × average duration; bars compare the averages"
          className="clipped"
          actions={current && <VersionPicker versions={versions.data ?? []} current={current} />}
        >
          <Loaded
            query={versions}
            empty={
              <Empty title="This route has no diagram">
                Wadi's agent sends one. OpenTelemetry does not, and its steps are listed below.
              </Empty>
            }
          >
            {() => current && <RouteDiagram hash={current.contentHash} overlay={overlay} />}
          </Loaded>
        </Panel>
        <StepSummary nodes={nodes} slowest={slowest} version={current} />
      </div>
      <Charts processorId={selectedId} />
      <StepsTable />
    </div>
  );
}
