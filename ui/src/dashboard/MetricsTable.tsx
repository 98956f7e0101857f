import { useRangeQuery } from "../api/queries";
import type { RouteMetrics } from "../api/types";
import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { Sparkline } from "../components/Figures";
import { Panel } from "../components/Panel";
import { Empty, Loaded } from "../components/States";
import { formatPercent } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { scopeOf, useScope } from "../view/viewState";
import { measureColumns } from "./columns";

const KINDS = {
  application: { title: "Applications", column: "Application", series: "/search/stats/timeseries/by-app" },
  route: { title: "Routes", column: "Route", series: "/search/stats/timeseries/by-route" },
} as const;

const nameOf = (row: RouteMetrics) => row.routeId ?? row.applicationId;

export function MetricsTable({ groupBy }: { groupBy: keyof typeof KINDS }) {
  const kind = KINDS[groupBy];
  const scope = useScope();
  const query = useRangeQuery("/routes/metrics", { ...scope, groupBy });
  // A series for each route of every application would cost more than it tells.
  const withSeries = groupBy === "application" || scope.application !== undefined;
  const series = useRangeQuery(kind.series, scope, { bucketed: true, enabled: withSeries }).data;
  const rows = query.data ?? [];
  const rowsByName = Map.groupBy(rows, nameOf);

  // Series come by name alone, so one that several environments share belongs to none of their rows.
  const sparkline = (row: RouteMetrics) => {
    const buckets = rowsByName.get(nameOf(row))?.length === 1 ? series?.[nameOf(row)]?.buckets : undefined;
    return buckets && <Sparkline values={buckets.map(({ totalCount }) => totalCount)} />;
  };
  const columns: (Column<RouteMetrics> | false)[] = [
    { title: kind.column, value: nameOf, cell: (row) => <ViewLink change={scopeOf(row)}>{nameOf(row)}</ViewLink> },
    !withSeries && { title: "Application", value: (row) => row.applicationId, width: 160 },
    !scope.environment && { title: "Environment", value: (row) => row.environmentId, width: 110 },
    withSeries && { title: "Throughput", cell: sparkline, width: 160 },
    ...measureColumns<RouteMetrics>("Executions"),
    numberColumn("Within SLA", (row) => row.slaCompliance, formatPercent, 104),
  ];
  return (
    <Panel title={kind.title}>
      <Loaded query={query} empty={<Empty title="Nothing ran in this time range" />}>
        {() => <DataTable name={groupBy} rows={rows} columns={columns} defaultSort="-Executions" />}
      </Loaded>
    </Panel>
  );
}
