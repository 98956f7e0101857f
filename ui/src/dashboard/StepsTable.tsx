import { useRangeQuery } from "../api/queries";
import type { StepMetrics } from "../api/types";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Meter } from "../components/Figures";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { useStepTitles } from "../diagram/useDiagram";
import { useVersions } from "../route/useVersions";
import { ABSENT, formatDuration } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { scopeOf, useScope, useViewState } from "../view/viewState";
import { measureColumns } from "./columns";

const MOST_STEPS = 200;

const totalTime = (step: StepMetrics) => (step.avgDurationMs === null ? null : step.avgDurationMs * step.totalCount);
const slowestFirst = (a: StepMetrics, b: StepMetrics) => (b.p99DurationMs ?? -1) - (a.p99DurationMs ?? -1);

export function useStepMetrics() {
  return useRangeQuery("/routes/metrics/processors", { ...useScope(), groupBy: "id" });
}

export function StepsTable() {
  const { route, node } = useViewState();
  const query = useStepMetrics();
  const titles = useStepTitles(useVersions().current?.contentHash);
  const all = query.data ?? [];
  const steps = all.toSorted(slowestFirst).slice(0, MOST_STEPS);
  const mostTime = Math.max(...steps.map((step) => totalTime(step) ?? 0));
  const columns: (Column<StepMetrics> | false)[] = [
    {
      title: "Step",
      value: (step) => step.processorId,
      cell: (step) => (
        <ViewLink to="/routes" change={{ ...scopeOf(step), node: step.processorId ?? undefined }}>
          {step.processorId ?? ABSENT} <span className="muted aside">{titles.get(step.processorId)}</span>
        </ViewLink>
      ),
    },
    { title: "Type", value: (step) => step.processorType, width: 100 },
    !route && { title: "Route", value: (step) => step.routeId, width: 150 },
    ...measureColumns<StepMetrics>("Runs"),
    numberColumn(
      "Total time",
      totalTime,
      (ms) => (
        <>
          {formatDuration(ms)}
          <Meter value={ms} most={mostTime} />
        </>
      ),
      150,
    ),
  ];
  const hint =
    all.length > steps.length
      ? `The slowest ${steps.length} of ${all.length}`
      : "A step's time includes that of the steps inside it";
  return (
    <Panel title="Steps" hint={hint}>
      <Loaded query={query} empty={<Empty title="No steps ran in this time range" />}>
        {() => (
          <DataTable
            name="steps"
            rows={steps}
            columns={columns}
            defaultSort="-p99"
            isSelected={(step) => step.processorId === node}
          />
        )}
      </Loaded>
    </Panel>
  );
}
