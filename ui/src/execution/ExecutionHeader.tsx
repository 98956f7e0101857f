import { ChevronDown, Workflow } from "lucide-react";
import type { Execution } from "../api/types";
import { CopyButton } from "../components/Copy";
import { Highlight } from "../components/Highlight";
import { ScreenTitle } from "../components/ScreenTitle";
import { Notice } from "../components/States";
import { StatusBadge } from "../components/Status";
import { useClock } from "../view/clock";
import { formatDuration, shortClassName } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { scopeOf, useViewState } from "../view/viewState";
import type { TreeStep } from "./steps";
import { useSelectStep } from "./useSteps";

interface Props {
  execution: Execution;
  failures: TreeStep[];
  /** The failure that ended the execution, or else the first. */
  cause: TreeStep | undefined;
  selectedIndex: number | undefined;
}

function FailureNotice({ execution, failures, cause, selectedIndex = -1 }: Props) {
  const selectStep = useSelectStep();
  const failed = execution.status === "FAILED";
  if (!failed && !cause) return null;
  const { errorType, errorMessage } =
    failed && (execution.errorType ?? execution.errorMessage) ? execution : (cause ?? execution);
  const next = failures.find(({ index }) => index > selectedIndex) ?? failures[0];
  return (
    <Notice tone={failed ? "bad" : "warn"}>
      <div className="row">
        <span className="clip grow" title={errorMessage ?? undefined}>
          {!failed && "The route went on after a failure. "}
          <strong>{errorType ? shortClassName(errorType) : "Failed"}</strong> {errorMessage}
        </span>
        {cause && (
          <button className="notice-action" onClick={() => selectStep(cause.index)}>
            at {cause.processorId ?? `step ${cause.index + 1}`}
          </button>
        )}
        {failures.length > 1 && (
          <button className="notice-action" onClick={() => selectStep(next?.index)}>
            Next failed step
            <ChevronDown />
          </button>
        )}
      </div>
    </Notice>
  );
}

export function ExecutionHeader(props: Props) {
  const { execution } = props;
  const { q } = useViewState();
  const clock = useClock();
  return (
    <>
      <ScreenTitle title={execution.routeId}>
        <StatusBadge status={execution.status} />
        <span className="execution-facts">
          <span>{clock.millisecond(execution.startTime)}</span>
          {execution.durationMs !== null && <span className="strong">{formatDuration(execution.durationMs)}</span>}
          <code className="muted clip">
            <Highlight text={execution.executionId} term={q} />
          </code>
        </span>
        <CopyButton label="Copy the execution's id" text={() => execution.executionId} />
        <ViewLink
          to="/routes"
          change={{ ...scopeOf(execution), version: execution.diagramContentHash ?? undefined }}
          className="button push"
        >
          <Workflow />
          Route statistics
        </ViewLink>
      </ScreenTitle>
      <FailureNotice {...props} />
    </>
  );
}
