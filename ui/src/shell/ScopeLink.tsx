import { useLocation } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { ViewLink } from "../view/ViewLink";
import { useViewState } from "../view/viewState";
import { screenForScope } from "./screens";

interface Props {
  env?: string;
  app?: string;
  route?: string;
  className?: string;
  children: ReactNode;
}

/** Changes the scope. The search and its filters stay; what was selected inside the old scope goes. */
export function ScopeLink({ env, app, route, className, children }: Props) {
  const state = useViewState();
  const { pathname } = useLocation();
  const change = { env, app, route, version: undefined, node: undefined, agent: undefined };
  const current = state.env === env && state.app === app && state.route === route;
  return (
    <ViewLink to={screenForScope(pathname)} change={change} className={className} data-current={current}>
      {children}
    </ViewLink>
  );
}
