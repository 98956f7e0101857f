import type { ExecutionSummary } from "../api/types";
import { scopeOf, useScope, useViewState, type ViewState } from "../view/viewState";

/** An id alone need not name one execution, and the server finds it much faster with the rest. */
export function stateOfExecution(execution: ExecutionSummary): ViewState {
  return { ...scopeOf(execution), id: execution.executionId, start: execution.startTime };
}

export function keyOfExecution(execution: ExecutionSummary): string {
  return JSON.stringify(stateOfExecution(execution));
}

/** The execution that the URL names, as the API's arguments. */
export function useChoice() {
  const { id = "", start } = useViewState();
  return { id, startTime: start, ...useScope() };
}

export type Choice = ReturnType<typeof useChoice>;
