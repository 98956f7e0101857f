import { useMutation, useQueries, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { apiQuery, queryClient } from "../api/queries";
import type { Execution, StepQuery } from "../api/types";
import { useChangeView } from "../view/viewState";
import { useChoice, type Choice } from "./choice";
import { originsOfFailure, stepsOfPage, type StepMap } from "./steps";

export const STEPS_PER_PAGE = 200;

function stepQuery(choice: Choice, steps: StepQuery) {
  return apiQuery("/executions/{id}", { ...choice, stepLimit: STEPS_PER_PAGE, ...steps });
}

/** The execution, with its first page of steps. */
export function useExecution() {
  return useQuery(stepQuery(useChoice(), { stepOffset: 0 }));
}

function combinePages(pages: UseQueryResult<Execution>[]) {
  const steps: StepMap = new Map(
    pages.flatMap(({ data }) => (data ? stepsOfPage(data) : [])).map((step) => [step.index, step]),
  );
  return {
    steps,
    error: pages.find(({ error }) => error)?.error ?? null,
    refetch: () => pages.forEach((page) => void page.refetch()),
  };
}

/** Loads the pages that hold the steps from `first` to `last`, so an execution's size does not matter. */
export function useSteps(execution: Execution, first: number, last: number) {
  const choice = useChoice();
  const firstPage = Math.floor(Math.max(first, 0) / STEPS_PER_PAGE);
  const lastPage = Math.floor(Math.min(last, execution.stepCount - 1) / STEPS_PER_PAGE);
  const offsets = Array.from({ length: lastPage - firstPage + 1 }, (_, page) => (firstPage + page) * STEPS_PER_PAGE);
  return useQueries({ queries: offsets.map((stepOffset) => stepQuery(choice, { stepOffset })), combine: combinePages });
}

/** The steps at which failures began, as far as one page of failed steps holds them. */
export function useFailures(execution: Execution) {
  const isWhole = execution.nextStepOffset === null || execution.failedStepCount === 0;
  const query = useQuery({ ...stepQuery(useChoice(), { stepStatus: "FAILED" }), enabled: !isWhole });
  const page = isWhole ? execution : query.data;
  return page ? originsOfFailure(stepsOfPage(page).filter(({ status }) => status === "FAILED")) : [];
}

export function useSelectStep() {
  const changeView = useChangeView();
  return (index: number | undefined) => changeView({ step: index?.toString() ?? "none" }, { replace: true });
}

/** Selects the first step that a query finds, such as one run of a node. */
export function useGoToStep() {
  const choice = useChoice();
  const selectStep = useSelectStep();
  const lookup = useMutation({
    mutationFn: (steps: StepQuery) => queryClient.fetchQuery(stepQuery(choice, { ...steps, stepLimit: 1 })),
  });
  return {
    error: lookup.error,
    goTo: (steps: StepQuery) => lookup.mutate(steps, { onSuccess: (page) => selectStep(stepsOfPage(page)[0]?.index) }),
  };
}
