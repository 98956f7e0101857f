import { Fragment, type ReactNode } from "react";

/** Names and values. Those without a value are left out. */
export function Facts({ facts, className = "" }: { facts: [string, ReactNode][]; className?: string }) {
  return (
    <dl className={`facts ${className}`}>
      {facts.map(([name, value], index) =>
        value == null ? null : (
          <Fragment key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ),
      )}
    </dl>
  );
}
