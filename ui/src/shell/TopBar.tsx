import { useIsFetching } from "@tanstack/react-query";
import { ChevronRight, Link, Radio, RefreshCw } from "lucide-react";
import { useEffect } from "react";
import { refreshAll, refreshLive } from "../api/queries";
import { CopyButton } from "../components/Copy";
import { toQueryString } from "../view/queryString";
import { stateOfRange, windowOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { useChangeView, useViewState } from "../view/viewState";
import { QuickSearch } from "./QuickSearch";
import { ScopeLink } from "./ScopeLink";
import { TimePicker } from "./TimePicker";

const LIVE_INTERVAL_MS = 5000;

function Breadcrumbs() {
  const { env, app, route } = useViewState();
  const crumbs = [
    { name: env, scope: { env } },
    { name: app, scope: { env, app } },
    { name: route, scope: { env, app, route } },
  ];
  return (
    <nav className="breadcrumbs" aria-label="Scope">
      <ScopeLink>{env || app || route ? "All" : "All applications"}</ScopeLink>
      {crumbs.map(
        ({ name, scope }, level) =>
          name && (
            <ScopeLink key={level} {...scope} className="row">
              <ChevronRight />
              <span className="clip">{name}</span>
            </ScopeLink>
          ),
      )}
    </nav>
  );
}

function Refresh() {
  const live = useViewState().live !== undefined;
  const changeView = useChangeView();
  const busy = useIsFetching() > 0;
  useEffect(() => {
    if (!live) return;
    const timer = setInterval(() => document.hidden || refreshLive(), LIVE_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [live]);
  return (
    <>
      <button
        className="button"
        aria-pressed={live}
        title={`Refresh every ${LIVE_INTERVAL_MS / 1000} seconds`}
        onClick={() => changeView({ live: live ? undefined : "1" }, { replace: true })}
      >
        <Radio />
        Live
      </button>
      <button className="button square" aria-label="Refresh" title="Refresh" onClick={refreshAll}>
        <RefreshCw className={busy ? "spin" : undefined} />
      </button>
    </>
  );
}

/** Pins a preset to its instants and names the zone, so that the link shows the same to anyone, later too. */
function ShareButton() {
  const state = useViewState();
  const { range, zone } = useTimeRange();
  const link = () =>
    location.origin +
    location.pathname +
    toQueryString({ ...state, ...stateOfRange(windowOf(range)), tz: zone, live: undefined });
  return <CopyButton label="Copy a link to this view" text={link} icon={Link} className="button square" />;
}

export function TopBar() {
  return (
    <header className="top-bar">
      <Breadcrumbs />
      <QuickSearch />
      <TimePicker />
      <Refresh />
      <ShareButton />
    </header>
  );
}
