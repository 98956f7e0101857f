import { useCallback, useState } from "react";
import type { Execution } from "../api/types";
import { Empty, Notice } from "../components/States";
import { lookOf, StatusIcon } from "../components/Status";
import { VirtualTable, type VirtualColumn } from "../components/VirtualTable";
import { useStepTitles } from "../diagram/useDiagram";
import { formatDuration } from "../view/format";
import { stepsOfPage, type TreeStep } from "./steps";
import { useSelectStep, useSteps } from "./useSteps";

const INDENT = 12;
const DEEPEST_INDENT = 8;
const SCROLL_PAUSE_MS = 60;

function Bar({ step, startMs, lengthMs }: { step: TreeStep; startMs: number; lengthMs: number }) {
  if (step.startTime === null) return null;
  const percent = (ms: number) => Math.min(Math.max((100 * ms) / lengthMs, 0), 100);
  const left = percent(Date.parse(step.startTime) - startMs);
  const width = Math.min(percent(step.durationMs ?? lengthMs), 100 - left);
  return (
    <div className="timeline-track">
      <i className={lookOf(step.status).tone} style={{ left: `${left}%`, width: `${width}%` }} />
    </div>
  );
}

/** A running execution has no duration yet, so its steps give the scale. */
function lengthOf(execution: Execution, startMs: number): number {
  const endOf = (step: TreeStep) =>
    step.startTime === null ? 0 : Date.parse(step.startTime) - startMs + (step.durationMs ?? 0);
  return Math.max(execution.durationMs ?? 0, ...stepsOfPage(execution).map(endOf), 1);
}

export function Timeline({ execution, selectedIndex }: { execution: Execution; selectedIndex: number | undefined }) {
  const [[first, last], setVisible] = useState([selectedIndex ?? 0, selectedIndex ?? 0] as [number, number]);
  // A drag of the scroll bar passes many pages that nobody wants.
  const onVisible = useCallback((...range: [number, number]) => {
    const timer = setTimeout(() => setVisible(range), SCROLL_PAUSE_MS);
    return () => clearTimeout(timer);
  }, []);
  const { steps, error } = useSteps(execution, first - 30, last + 30);
  const titles = useStepTitles(execution.diagramContentHash);
  const selectStep = useSelectStep();
  if (execution.stepCount === 0) return <Empty title="This execution has no recorded steps" />;

  const startMs = Date.parse(execution.startTime);
  const lengthMs = lengthOf(execution, startMs);
  const columns: VirtualColumn<TreeStep>[] = [
    {
      title: "Step",
      track: "minmax(0, 1.25fr)",
      cell: (step) => (
        <button
          className="row row-action timeline-step"
          style={{ paddingLeft: Math.min(step.depth, DEEPEST_INDENT) * INDENT }}
          onClick={() => selectStep(step.index)}
        >
          <StatusIcon status={step.status} />
          <span className="clip">
            {step.processorId ?? `step ${step.index + 1}`}{" "}
            <span className="muted aside">{titles.get(step.processorId) ?? step.processorType}</span>
          </span>
          {step.iteration !== null && (
            <span className="tag" title="Iteration">
              #{step.iteration + 1}
            </span>
          )}
        </button>
      ),
    },
    {
      title: (
        <span className="timeline-scale">
          <span>0</span>
          <span>{formatDuration(lengthMs / 2)}</span>
          <span>{formatDuration(lengthMs)}</span>
        </span>
      ),
      track: "minmax(0, 1fr)",
      cell: (step) => <Bar step={step} startMs={startMs} lengthMs={lengthMs} />,
    },
    { title: "Duration", track: "78px", numeric: true, cell: (step) => formatDuration(step.durationMs) },
  ];
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <VirtualTable
        label="Timeline"
        count={execution.stepCount}
        rowAt={(index) => steps.get(index)}
        columns={columns}
        rowHeight={29}
        selectedIndex={selectedIndex}
        onVisible={onVisible}
      />
    </>
  );
}
