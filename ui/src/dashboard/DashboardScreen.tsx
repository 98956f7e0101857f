import "./dashboard.css";

import { List, Workflow } from "lucide-react";
import { useMayManage } from "../access/session";
import { ScreenTitle } from "../components/ScreenTitle";
import { Loading } from "../components/States";
import { StatusBadge } from "../components/Status";
import { useCatalog } from "../shell/useCatalog";
import { Welcome } from "../shell/Welcome";
import { counted } from "../view/format";
import { ViewLink } from "../view/ViewLink";
import { useViewState } from "../view/viewState";
import { Charts } from "./Charts";
import { DismissButton } from "./DismissButton";
import { Headline } from "./Headline";
import { MetricsTable } from "./MetricsTable";
import { Punchcard } from "./Punchcard";
import { SlaButton } from "./SlaButton";
import { StepsTable } from "./StepsTable";
import { TopErrors } from "./TopErrors";

export function DashboardScreen() {
  const { env, app, route } = useViewState();
  const catalog = useCatalog();
  const mayManage = useMayManage();
  if (catalog.isPending) return <Loading />;
  if (catalog.data?.length === 0) return <Welcome />;

  const matches = catalog.data?.filter(({ slug, environment }) => slug === app && environment === (env ?? environment));
  const application = matches?.length === 1 ? matches[0] : undefined;
  const routeState = application?.routes.find(({ routeId }) => routeId === route)?.routeState;
  return (
    <div className="screen">
      <ScreenTitle title={route ?? app ?? "Dashboard"}>
        {routeState && <StatusBadge status={routeState} />}
        {application && !route && (
          <>
            <StatusBadge status={application.health} />
            <ViewLink to="/agents">{counted(application.agentCount, "agent")}</ViewLink>
          </>
        )}
        <div className="row push">
          {mayManage && application && !route && application.health !== "live" && (
            <DismissButton application={application} />
          )}
          {mayManage && app && <SlaButton application={app} />}
          {route && (
            <ViewLink to="/routes" className="button">
              <Workflow />
              Diagram
            </ViewLink>
          )}
          <ViewLink to="/executions" className="button">
            <List />
            List executions
          </ViewLink>
        </div>
      </ScreenTitle>
      <Headline />
      <Charts />
      <TopErrors />
      {!app && <MetricsTable groupBy="application" />}
      {!route && <MetricsTable groupBy="route" />}
      <StepsTable />
      <Punchcard />
    </div>
  );
}
