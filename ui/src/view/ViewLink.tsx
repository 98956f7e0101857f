import { Link } from "@tanstack/react-router";
import type { AnchorHTMLAttributes } from "react";
import { sharedPart, type Screen, type ViewState } from "./viewState";

interface Props extends AnchorHTMLAttributes<HTMLAnchorElement> {
  /** Another screen, which inherits the scope and time range. Without it, the whole state is kept. */
  to?: Screen;
  change?: ViewState;
}

export function ViewLink({ to, change, ...anchor }: Props) {
  const search = (state: ViewState) => ({ ...(to ? sharedPart(state) : state), ...change });
  return <Link to={to ?? "."} search={search} activeOptions={{ exact: true }} activeProps={{}} {...anchor} />;
}
