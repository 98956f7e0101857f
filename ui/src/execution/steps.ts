import type { Execution, Step } from "../api/types";

export interface TreeStep extends Step {
  parent: TreeStep | undefined;
  depth: number;
}

/** The steps that are loaded, by their index. */
export type StepMap = Map<number, TreeStep>;

/** A page's steps in order, without those that it holds only as parents. */
export function stepsOfPage(page: Execution): TreeStep[] {
  const walk = (steps: Step[], parent: TreeStep | undefined): TreeStep[] =>
    steps.flatMap((step) => {
      const placed = { ...step, parent, depth: parent ? parent.depth + 1 : 0 };
      return [...(step.onPage ? [placed] : []), ...walk(step.children, placed)];
    });
  return walk(page.processors, undefined);
}

/** The step itself, and then those around it. */
function lineage(step: TreeStep | undefined): TreeStep[] {
  return step ? [step, ...lineage(step.parent)] : [];
}

/** A failure passes up through the steps around it; these are the steps where one began. */
export function originsOfFailure(failed: TreeStep[]): TreeStep[] {
  const enclosing = new Set(failed.flatMap((step) => lineage(step.parent).map(({ index }) => index)));
  return failed.filter(({ index }) => !enclosing.has(index));
}

export interface Iteration {
  loopId: string;
  number: number;
  steps: TreeStep[];
}

/** The pass of the innermost split or loop that `step` belongs to, if all of it is among `nearby`. */
export function iterationOf(step: TreeStep, nearby: StepMap, stepCount: number): Iteration | undefined {
  const member = lineage(step).find(
    ({ iteration, parent }) => iteration !== null && parent?.processorType !== "multicast",
  );
  const loopId = member?.parent?.processorId;
  if (!member || member.iteration === null || !loopId) return undefined;
  const isMember = ({ parentSeq, iteration }: Step) => parentSeq === member.parentSeq && iteration === member.iteration;
  const steps = [...nearby.values()].filter((other) => lineage(other).some(isMember));
  const isKnown = (index: number) => index < 0 || index >= stepCount || nearby.has(index);
  const isWhole = steps.every(({ index }) => isKnown(index - 1) && isKnown(index + 1));
  return isWhole ? { loopId, number: member.iteration, steps } : undefined;
}

/**
 * Senders may record only each step's output. Its input is then the output of the sibling before it or, for the first
 * of its siblings, the input of its parent. Gives that step's index, "execution" when nothing came before, and
 * undefined when the input is not known, as for a part of a split.
 */
export function inputSourceOf(step: TreeStep, nearby: StepMap): number | "execution" | undefined {
  if (step.index === 0) return "execution";
  const before = lineage(nearby.get(step.index - 1)).find(({ parentSeq }) => parentSeq === step.parentSeq);
  if (before) return before.iteration === step.iteration ? before.index : undefined;
  const isFirstChild = step.parent?.index === step.index - 1;
  return step.parent && isFirstChild && step.iteration === null ? inputSourceOf(step.parent, nearby) : undefined;
}
