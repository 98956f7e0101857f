import { ChevronDown, ChevronRight, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { CatalogApplication } from "../api/types";
import { Loaded } from "../components/States";
import { StatusIcon } from "../components/Status";
import { formatCompact, formatCount, sumOf } from "../view/format";
import { useViewState } from "../view/viewState";
import { ScopeLink } from "./ScopeLink";
import { useCatalog } from "./useCatalog";

/** A small catalog starts unfolded. */
const MOST_UNFOLDED_ROUTES = 12;

function Counts({ exchangeCount, failedCount }: { exchangeCount: number | null; failedCount: number | null }) {
  return (
    <span
      className="tree-counts"
      title={`${formatCount(exchangeCount)} executions, ${formatCount(failedCount)} failed`}
    >
      {!!failedCount && (
        <span className="bad">
          <TriangleAlert />
          {formatCompact(failedCount)}
          <span className="unseen"> failed of</span>
        </span>
      )}
      <span>{formatCompact(exchangeCount)}</span>
    </span>
  );
}

function ApplicationBranch({ application, unfolded }: { application: CatalogApplication; unfolded: boolean }) {
  const { slug: app, environment: env, health, routes } = application;
  const state = useViewState();
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? (unfolded || (state.app === app && (state.env ?? env) === env));
  return (
    <li>
      <div className="tree-application">
        <button
          className="button quiet"
          aria-label={`Routes of ${app}`}
          aria-expanded={open}
          onClick={() => setToggled(!open)}
        >
          {open ? <ChevronDown /> : <ChevronRight />}
        </button>
        <ScopeLink env={env} app={app} className="menu-item">
          <StatusIcon status={health} />
          <span className="clip strong" title={app}>
            {app}
          </span>
          <Counts {...application} />
        </ScopeLink>
      </div>
      {open && (
        <ul className="tree-routes">
          {routes.map((route) => (
            <li key={route.routeId}>
              <ScopeLink env={env} app={app} route={route.routeId} className="menu-item">
                <span className="clip" title={route.routeId}>
                  {route.routeId}
                </span>
                {route.routeState && route.routeState !== "Started" && <StatusIcon status={route.routeState} />}
                <Counts {...route} />
              </ScopeLink>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

function Environments({ catalog }: { catalog: CatalogApplication[] }) {
  const unfolded = sumOf(catalog, ({ routes }) => routes.length) <= MOST_UNFOLDED_ROUTES;
  return [...Map.groupBy(catalog, ({ environment }) => environment)].map(([env, applications]) => (
    <div key={env}>
      <ScopeLink env={env} className="menu-item tree-environment">
        <span className="clip">{env}</span>
      </ScopeLink>
      <ul>
        {applications.map((application) => (
          <ApplicationBranch key={application.slug} application={application} unfolded={unfolded} />
        ))}
      </ul>
    </div>
  ));
}

export function CatalogTree() {
  return (
    <nav className="tree" aria-label="Applications">
      <Loaded query={useCatalog()} empty={<p className="muted padded">No applications yet</p>}>
        {(catalog) => (
          <>
            {catalog.some(({ partial }) => partial) && (
              <p className="warn small padded">
                ClickHouse is away, so only applications with a live agent are listed.
              </p>
            )}
            <Environments catalog={catalog} />
          </>
        )}
      </Loaded>
    </nav>
  );
}
