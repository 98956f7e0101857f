import "./execution.css";

import { ApiError, get } from "../api/client";
import type { Execution, ExecutionSummary } from "../api/types";
import { PAGE_SIZE, pageAfter, usePages, type Pages } from "../api/usePages";
import { Tabs } from "../components/Choices";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loaded } from "../components/States";
import { ExecutionTable } from "../executions/ExecutionTable";
import { LogTable } from "../logs/LogTable";
import { ViewLink } from "../view/ViewLink";
import { useChangeView, useViewState, wholeNumber } from "../view/viewState";
import { keyOfExecution, useChoice } from "./choice";
import { ExecutionHeader } from "./ExecutionHeader";
import { Inspector } from "./Inspector";
import { PathDiagram } from "./PathDiagram";
import { Timeline } from "./Timeline";
import { STEPS_PER_PAGE, useExecution, useFailures, useSteps } from "./useSteps";

const countOf = ({ data, next }: Pages<unknown>) => (next ? `${data?.length}+` : data?.length);

function useRelated() {
  const choice = useChoice();
  const paged = (cursor: string | undefined) => ({ ...choice, limit: PAGE_SIZE, cursor });
  return {
    logs: usePages(["execution logs", choice], async ({ cursor }, signal) =>
      pageAfter(await get("/executions/{id}/logs", paged(cursor), signal)),
    ),
    correlated: usePages(["correlated", choice], async ({ cursor }, signal) =>
      pageAfter(await get("/executions/{id}/correlated", paged(cursor), signal)),
    ),
  };
}

function ExecutionView({ execution }: { execution: Execution }) {
  const { tab, step } = useViewState();
  const changeView = useChangeView();
  const { logs, correlated } = useRelated();
  const failures = useFailures(execution);
  const cause = failures.find(({ errorMessage }) => errorMessage === execution.errorMessage) ?? failures[0];
  const wanted = step === undefined && execution.status === "FAILED" ? cause?.index : wholeNumber(step);
  const index = wanted !== undefined && wanted < execution.stepCount ? wanted : undefined;
  const nearby = useSteps(execution, (index ?? 0) - STEPS_PER_PAGE / 2, (index ?? 0) + STEPS_PER_PAGE / 2);
  const selected = index === undefined ? undefined : nearby.steps.get(index);
  const hash = execution.diagramContentHash;
  const tabs = [
    hash !== null && {
      key: "diagram",
      label: "Diagram",
      content: <PathDiagram hash={hash} execution={execution} selected={selected} nearby={nearby.steps} />,
    },
    {
      key: "timeline",
      label: "Timeline",
      count: execution.stepCount,
      content: <Timeline execution={execution} selectedIndex={index} />,
    },
    {
      key: "logs",
      label: "Logs",
      count: countOf(logs),
      content: (
        <Loaded query={logs} empty={<Empty title="No log line names this exchange or trace" />}>
          {(lines) => <LogTable logs={lines} narrow loadMore={logs.loadMore} />}
        </Loaded>
      ),
    },
    {
      key: "correlated",
      label: "Correlated",
      count: countOf(correlated),
      content: (
        <Loaded query={correlated} empty={<Empty title="No execution is correlated with this one" />}>
          {(others) => (
            <ExecutionTable executions={others} selected={execution} narrow loadMore={correlated.loadMore} />
          )}
        </Loaded>
      ),
    },
  ];
  return (
    <>
      <ExecutionHeader execution={execution} failures={failures} cause={cause} selectedIndex={index} />
      <div className="execution-panes fill">
        <section className="panel clipped" aria-label="Steps">
          <Tabs
            label="Views of the execution"
            tabs={tabs}
            value={tab}
            onChange={(key) => changeView({ tab: key }, { replace: true })}
          />
        </section>
        <section className="panel clipped" aria-label="Details">
          <Loaded query={{ ...nearby, data: index === undefined ? null : selected }}>
            {() => <Inspector execution={execution} step={selected} nearby={nearby.steps} />}
          </Loaded>
        </section>
      </div>
    </>
  );
}

function NotFound({ id }: { id: string }) {
  return (
    <>
      <ScreenTitle title="Execution" />
      <div className="panel fill">
        <Empty title="There is no such execution">
          It may have expired, or belong to another application.{" "}
          <ViewLink to="/executions" change={{ env: undefined, app: undefined, route: undefined, q: id }}>
            Search for its id
          </ViewLink>
        </Empty>
      </div>
    </>
  );
}

function Candidates({ candidates }: { candidates: ExecutionSummary[] }) {
  return (
    <>
      <ScreenTitle title="Several executions have this id" />
      <div className="panel clipped fill">
        <ExecutionTable executions={candidates} />
      </div>
    </>
  );
}

export function ExecutionScreen() {
  const { id } = useChoice();
  const query = useExecution();
  const refusal = query.error instanceof ApiError ? query.error : undefined;
  return (
    <div className="screen fixed">
      {refusal?.status === 404 ? (
        <NotFound id={id} />
      ) : refusal?.status === 409 ? (
        <Candidates candidates={refusal.body.candidates as ExecutionSummary[]} />
      ) : (
        <Loaded query={query}>
          {(execution) => <ExecutionView key={keyOfExecution(execution)} execution={execution} />}
        </Loaded>
      )}
    </div>
  );
}
