import type { ReactNode } from "react";

/** Names the screen, and the browser's tab. Children follow on the same line. */
export function ScreenTitle({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="row screen-title">
      <title>{`${title} · Wadi`}</title>
      <h1 className="clip">{title}</h1>
      {children}
    </div>
  );
}
