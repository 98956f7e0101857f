import { MoveRight, TrendingDown, TrendingUp } from "lucide-react";
import { useRangeQuery } from "../api/queries";
import type { TopError } from "../api/types";
import { Segments } from "../components/Choices";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { formatAge, formatCount, formatDecimal, sentenceCase, shortClassName } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { oneOf, scopeOf, useChangeView, useScope, useViewState } from "../view/viewState";

const MOST_ERRORS = 10;
const TRENDS = {
  rising: { tone: "bad", Icon: TrendingUp },
  falling: { tone: "good", Icon: TrendingDown },
  stable: { tone: "neutral", Icon: MoveRight },
};

function Trend({ trend }: TopError) {
  const { tone, Icon } = TRENDS[trend];
  return (
    <span className={`badge ${tone}`} title="The last 5 minutes against the 5 before">
      <Icon />
      {sentenceCase(trend)}
    </span>
  );
}

export function TopErrors() {
  const scope = useScope();
  const level = oneOf(useViewState().errors, ["execution", "step"]);
  const changeView = useChangeView();
  const query = useRangeQuery("/search/errors/top", { ...scope, level, limit: MOST_ERRORS });

  // A route may handle a step's error, so its execution need not carry it.
  const filterOf = (error: TopError) =>
    level === "execution"
      ? { status: "FAILED", errorType: error.errorType }
      : { processor: error.processorId ?? undefined, q: error.errorType, in: "errors" };
  const columns: (Column<TopError> | false)[] = [
    {
      title: "Error",
      value: (error) => error.errorType,
      cell: (error) => (
        <ViewLink to="/executions" change={{ ...scopeOf(error), ...filterOf(error) }}>
          {shortClassName(error.errorType)}
        </ViewLink>
      ),
    },
    !scope.application && { title: "Application", value: (error) => error.applicationId, width: 130 },
    !scope.routeId && { title: "Route", value: (error) => error.routeId, width: 140 },
    level === "step" && { title: "Step", value: (error) => error.processorId, width: 110 },
    numberColumn("Count", (error) => error.count, formatCount, 76),
    numberColumn("Per minute", (error) => error.velocity, formatDecimal),
    { title: "Trend", value: (error) => error.trend, cell: Trend, width: 90 },
    {
      title: "Last seen",
      value: (error) => error.lastSeen,
      cell: (error) => formatAge(error.lastSeen),
      width: 100,
      numeric: true,
    },
  ];
  const levels = (
    <Segments
      label="Errors of"
      choices={{ execution: "Executions", step: "Steps" }}
      value={level}
      onChange={(errors) => changeView({ errors }, { replace: true })}
    />
  );
  return (
    <Panel title="Top errors" hint="Rate and trend are those of the range's last 5 minutes" actions={levels}>
      <Loaded query={query} empty={<Empty title="No errors in this time range" />}>
        {(errors) => <DataTable name="errors" rows={errors} columns={columns} defaultSort="-Count" />}
      </Loaded>
    </Panel>
  );
}
