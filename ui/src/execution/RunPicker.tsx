import { ChevronLeft, ChevronRight } from "lucide-react";
import { Notice } from "../components/States";
import { formatCount } from "../view/format";
import { useGoToStep } from "./useSteps";

/** Moves among the runs of one node, which a split or loop makes many. */
export function RunPicker({ processorId, run, count }: { processorId: string; run: number; count: number }) {
  const { goTo, error } = useGoToStep();
  const goToRun = (wanted: number) => {
    if (Number.isInteger(wanted) && wanted !== run)
      goTo({ processorId, stepOffset: Math.min(Math.max(wanted, 0), count - 1) });
  };
  return (
    <div className="row wrap run-picker">
      <button className="button" aria-label="Previous run" disabled={run === 0} onClick={() => goToRun(run - 1)}>
        <ChevronLeft />
      </button>
      <label className="row">
        Run
        <input
          key={run}
          type="number"
          min={1}
          max={count}
          defaultValue={run + 1}
          onKeyDown={(event) => event.key === "Enter" && goToRun(event.currentTarget.valueAsNumber - 1)}
        />
        of {formatCount(count)}
      </label>
      <button className="button" aria-label="Next run" disabled={run === count - 1} onClick={() => goToRun(run + 1)}>
        <ChevronRight />
      </button>
      {error && <Notice tone="bad">{error.message}</Notice>}
    </div>
  );
}
