import type { DiagramNode, Execution } from "../api/types";
import { Notice } from "../components/States";
import { flatten, isEntry } from "../diagram/nodes";
import type { NodeMark, Overlay } from "../diagram/overlay";
import { RouteDiagram } from "../diagram/RouteDiagram";
import { useNodes } from "../diagram/useDiagram";
import { useSubRoutes } from "../diagram/useSubRoutes";
import { formatCount, formatDuration, sumOf } from "../view/format";
import { iterationOf, type StepMap, type TreeStep } from "./steps";
import { useGoToStep, useSelectStep } from "./useSteps";

type Total = Execution["stepTotals"][number];

function totalsOf(steps: TreeStep[]): Total[] {
  return [...Map.groupBy(steps, (step) => step.processorId ?? "")].map(([processorId, runs]) => ({
    processorId,
    count: runs.length,
    failedCount: runs.filter(({ status }) => status === "FAILED").length,
    totalDurationMs: sumOf(runs, (run) => run.durationMs),
  }));
}

function markOfTotal({ count, failedCount, totalDurationMs }: Total, isRunning: boolean): NodeMark {
  return {
    reached: true,
    status: failedCount > 0 ? "FAILED" : isRunning ? "RUNNING" : "COMPLETED",
    note: `${count > 1 ? `${formatCount(count)} runs · ` : ""}${formatDuration(totalDurationMs)}`,
    alert: failedCount === 0 ? undefined : count > 1 ? `${formatCount(failedCount)} failed` : "failed",
  };
}

interface Props {
  hash: string;
  execution: Execution;
  selected: TreeStep | undefined;
  nearby: StepMap;
}

/** The path that an execution took. Inside the selected step's loop, it is the path of that step's iteration. */
export function PathDiagram({ hash, execution, selected, nearby }: Props) {
  const nodes = useNodes(hash);
  const subRouteOf = useSubRoutes(execution.environmentId, execution.applicationId);
  const selectStep = useSelectStep();
  const { goTo, error } = useGoToStep();

  const iteration = selected && iterationOf(selected, nearby, execution.stepCount);
  const loop = nodes.find(({ id }) => id === iteration?.loopId);
  const inLoop = new Set(flatten(loop?.children ?? []).map(({ id }) => id));
  const byId = (totals: Total[]) => new Map(totals.map((total) => [total.processorId, total]));
  const overall = byId(execution.stepTotals);
  const inIteration = byId(totalsOf(iteration?.steps ?? []));
  const totalOf = ({ id }: DiagramNode) => (inLoop.has(id) ? inIteration : overall).get(id);
  const running = new Set(
    [...nearby.values()].filter(({ status }) => status === "RUNNING").map((step) => step.processorId),
  );

  const markOf = (node: DiagramNode): NodeMark => {
    const total = totalOf(node);
    if (total) return markOfTotal(total, running.has(node.id));
    if (isEntry(node)) return { reached: true, note: "Start" };
    // Some senders report no step for a node that only groups others.
    if (flatten([node]).some(totalOf)) return { reached: true, note: "Taken" };
    if (overall.has(node.id)) return { reached: false, note: "Not in this iteration" };
    return { reached: false, note: execution.status === "RUNNING" ? "Not reached yet" : "Not run" };
  };
  const onSelect = (node: DiagramNode) => {
    const near = iteration?.steps.find(({ processorId }) => processorId === node.id);
    const total = overall.get(node.id);
    if (near || !total) selectStep(near?.index);
    else goTo({ processorId: node.id, stepStatus: total.failedCount > 0 ? "FAILED" : undefined });
  };
  const overlay: Overlay = { markOf, onSelect, subRouteOf, showsPath: true, selectedId: selected?.processorId };
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <RouteDiagram hash={hash} overlay={overlay} />
      {loop && iteration && (
        <div className="list-foot" role="status">
          Inside {loop.id}, this is the path of iteration {formatCount(iteration.number + 1)}.
        </div>
      )}
    </>
  );
}
