import type { ExecutionSummary } from "../api/types";
import { Highlight } from "../components/Highlight";
import { StatusBadge } from "../components/Status";
import { VirtualTable, whenNearEnd, type VirtualColumn } from "../components/VirtualTable";
import { keyOfExecution, stateOfExecution } from "../execution/choice";
import { useClock } from "../view/clock";
import { formatDuration, shortClassName } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { MatchText } from "./MatchText";

function Summary({ execution, term }: { execution: ExecutionSummary; term?: string }) {
  const { attributes, errorType, errorMessage, executionId } = execution;
  const error = [errorType && shortClassName(errorType), errorMessage].filter(Boolean).join(": ");
  const pairs = Object.entries(attributes);
  return (
    <span className="summary">
      {(error ? pairs.slice(0, 1) : pairs).map(([key, value]) => (
        <span key={key} className="tag">
          <span className="muted">{key}</span> <Highlight text={value} term={term} />
        </span>
      ))}
      {error ? (
        <span className="bad">{error}</span>
      ) : (
        pairs.length === 0 && <code className="muted">{executionId}</code>
      )}
    </span>
  );
}

interface Props {
  executions: ExecutionSummary[];
  term?: string;
  selected?: ExecutionSummary;
  /** Leaves out what a narrow pane has no room for. */
  narrow?: boolean;
  loadMore?: () => void;
}

export function ExecutionTable({ executions, term, selected, narrow, loadMore }: Props) {
  const clock = useClock();
  const columns: (VirtualColumn<ExecutionSummary> | false)[] = [
    { title: "Status", track: "116px", cell: ({ status }) => <StatusBadge status={status} /> },
    {
      title: "Started",
      track: "138px",
      cell: (execution) => (
        <ViewLink to="/execution" change={{ ...stateOfExecution(execution), q: term }} className="row-action instant">
          {clock.millisecond(execution.startTime)}
        </ViewLink>
      ),
    },
    { title: "Application", track: "minmax(0, 1fr)", cell: ({ applicationId }) => applicationId },
    { title: "Route", track: "minmax(0, 1.05fr)", cell: ({ routeId }) => <span className="strong">{routeId}</span> },
    !narrow && {
      title: "Attributes and error",
      track: "minmax(0, 2.8fr)",
      cell: (execution) => <Summary execution={execution} term={term} />,
    },
    { title: "Duration", track: "82px", numeric: true, cell: ({ durationMs }) => formatDuration(durationMs) },
  ];
  const keys = executions.map(keyOfExecution);
  const selectedIndex = selected ? keys.indexOf(keyOfExecution(selected)) : -1;
  return (
    <VirtualTable
      label="Executions"
      count={executions.length}
      rowAt={(index) => executions[index]}
      keyAt={(index) => keys[index] ?? ""}
      columns={columns}
      detail={({ match }) =>
        match && (
          <div className="clip match">
            <MatchText match={match} />
          </div>
        )
      }
      selectedIndex={selectedIndex < 0 ? undefined : selectedIndex}
      onVisible={loadMore && whenNearEnd(executions.length, loadMore)}
    />
  );
}
