import { DataTable, numberColumn, type Column } from "../components/DataTable";
import { ScreenTitle } from "../components/ScreenTitle";
import { Empty, Loaded } from "../components/States";
import { StatusBadge } from "../components/Status";
import { useCatalog } from "../shell/useCatalog";
import { ABSENT, formatAge, formatCount } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useViewState } from "../view/viewState";
import { RouteView } from "./RouteView";

function RouteList() {
  const { env, app } = useViewState();
  const catalog = useCatalog();
  const routes = catalog.data
    ?.filter(({ environment, slug }) => environment === (env ?? environment) && slug === (app ?? slug))
    .flatMap(({ environment, slug, routes }) => routes.map((route) => ({ ...route, env: environment, app: slug })));
  const columns: Column<NonNullable<typeof routes>[number]>[] = [
    {
      title: "Route",
      value: (row) => row.routeId,
      cell: ({ env, app, routeId }) => <ViewLink change={{ env, app, route: routeId }}>{routeId}</ViewLink>,
    },
    { title: "Application", value: (row) => row.app, width: 170 },
    { title: "Environment", value: (row) => row.env, width: 120 },
    {
      title: "State",
      value: (row) => row.routeState,
      cell: ({ routeState }) => (routeState ? <StatusBadge status={routeState} /> : ABSENT),
      width: 110,
    },
    numberColumn("Executions", (row) => row.exchangeCount, formatCount, 100),
    numberColumn("Failed", (row) => row.failedCount, formatCount),
    {
      title: "Last seen",
      value: (row) => row.lastSeen,
      cell: ({ lastSeen }) => (lastSeen ? formatAge(lastSeen) : ABSENT),
      width: 120,
      numeric: true,
    },
  ];
  return (
    <div className="screen">
      <ScreenTitle title="Routes">
        <span className="muted">Choose one to see its diagram</span>
      </ScreenTitle>
      <div className="panel clipped table-alone">
        <Loaded
          query={{ ...catalog, data: routes }}
          empty={
            <Empty title="No routes yet">A route appears with its first execution, or when its agent registers.</Empty>
          }
        >
          {(rows) => <DataTable name="routes" rows={rows} columns={columns} defaultSort="-Executions" />}
        </Loaded>
      </div>
    </div>
  );
}

export function RoutesScreen() {
  const { route } = useViewState();
  return route ? <RouteView routeId={route} /> : <RouteList />;
}
