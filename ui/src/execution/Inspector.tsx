import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Execution } from "../api/types";
import { Tabs } from "../components/Choices";
import { Facts } from "../components/Facts";
import { StatusBadge } from "../components/Status";
import { useStepTitles } from "../diagram/useDiagram";
import { useClock } from "../view/clock";
import { formatDuration } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useChangeView, useViewState, type ViewState } from "../view/viewState";
import { ErrorView } from "./ErrorView";
import { messageOf, type Message } from "./message";
import { MessageDiff, MessageView } from "./MessageView";
import { RunPicker } from "./RunPicker";
import { inputSourceOf, type StepMap, type TreeStep } from "./steps";
import { useSelectStep, useSteps } from "./useSteps";

const EVERYWHERE = { env: undefined, app: undefined, route: undefined };

interface Props {
  execution: Execution;
  /** Without one, the execution as a whole is shown. */
  step: TreeStep | undefined;
  nearby: StepMap;
}

function useInput({ execution, step, nearby }: Props): Message | undefined {
  const own = messageOf(step ?? execution, "input");
  const source = step && !own ? inputSourceOf(step, nearby) : undefined;
  const index = typeof source === "number" ? source : -1;
  const before = useSteps(execution, index, index).steps.get(index);
  if (source === "execution") return messageOf(execution, "input", "as the route received it");
  return own ?? messageOf(before, "output", `as ${before?.processorId ?? "the step before"} left it`);
}

function Details({ execution, step }: Omit<Props, "nearby">) {
  const clock = useClock();
  const { startTime, endTime, attributes } = step ?? execution;
  const search = (text: string | null, change: ViewState) =>
    text && (
      <ViewLink to="/executions" change={{ ...EVERYWHERE, ...change }} className="mono">
        {text}
      </ViewLink>
    );
  const idOf = (id: string | null) => search(id, { q: id ?? undefined });
  const facts: [string, ReactNode][] = [
    ["Started", startTime && clock.millisecond(startTime)],
    ["Ended", endTime && clock.millisecond(endTime)],
    ["Iteration", step?.iteration == null ? null : step.iteration + 1],
    ["Application", `${execution.environmentId} / ${execution.applicationId}`],
    [
      "Instance",
      execution.instanceId && (
        <ViewLink to="/agents" change={{ agent: execution.instanceId }}>
          {execution.instanceId}
        </ViewLink>
      ),
    ],
    ["Exchange", idOf(execution.exchangeId)],
    ["Correlation", idOf(execution.correlationId)],
    ["Trace", idOf(execution.traceId)],
  ];
  const pairs = Object.entries({ ...execution.attributes, ...attributes });
  return (
    <div className="stack padded">
      <Facts facts={facts} />
      {pairs.length > 0 && (
        <>
          <h3>Attributes</h3>
          <Facts facts={pairs.map(([key, value]) => [key, search(value, { attr: [`${key}:${value}`] })])} />
        </>
      )}
    </div>
  );
}

export function Inspector(props: Props) {
  const { execution, step } = props;
  const subject = step ?? execution;
  const { detail } = useViewState();
  const changeView = useChangeView();
  const selectStep = useSelectStep();
  const title = useStepTitles(execution.diagramContentHash).get(step?.processorId ?? null);
  const input = useInput(props);
  const output = messageOf(subject, "output");
  const runs = execution.stepTotals.find(({ processorId }) => processorId === step?.processorId);
  const hasError = !!(subject.errorType ?? subject.errorMessage ?? subject.errorStackTrace);
  const tabs = [
    hasError && { key: "error", label: "Error", content: <ErrorView failed={subject} input={input} /> },
    { key: "input", label: "Input", content: <MessageView title="input" message={input} /> },
    { key: "output", label: "Output", content: <MessageView title="output" message={output} /> },
    { key: "diff", label: "Diff", content: <MessageDiff input={input} output={output} /> },
    { key: "details", label: "Details", content: <Details execution={execution} step={step} /> },
  ];
  const fullest = hasError ? "error" : input ? "input" : output ? "output" : "details";
  return (
    <>
      <header className="inspector-head">
        <h2 className="clip">{step ? (step.processorId ?? `Step ${step.index + 1}`) : "The whole execution"}</h2>
        {step?.processorType && <span className="tag">{step.processorType}</span>}
        <StatusBadge status={subject.status} />
        <span className="push strong">{formatDuration(subject.durationMs)}</span>
        {step && (
          <button
            className="button quiet"
            aria-label="Show the whole execution"
            title="Show the whole execution"
            onClick={() => selectStep(undefined)}
          >
            <X />
          </button>
        )}
      </header>
      {title && <code className="muted step-title">{title}</code>}
      {step && runs && runs.count > 1 && <RunPicker processorId={runs.processorId} run={step.run} count={runs.count} />}
      <Tabs
        label="Details"
        tabs={tabs}
        value={detail === "error" ? fullest : (detail ?? fullest)}
        onChange={(key) => changeView({ detail: key }, { replace: true })}
      />
    </>
  );
}
