import type { ReactNode } from "react";

interface Props {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, hint, actions, className = "", children }: Props) {
  return (
    <section className={`panel ${className}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {hint && <span className="muted small clip">{hint}</span>}
        {actions && <div className="row push">{actions}</div>}
      </header>
      {children}
    </section>
  );
}
