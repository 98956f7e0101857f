import { CircleAlert, Inbox, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export function Loading() {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <Inbox />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry: () => unknown }) {
  return (
    <div className="state" role="alert">
      <CircleAlert className="bad" />
      <strong>This could not be loaded</strong>
      <p>{error instanceof Error ? error.message : String(error)}</p>
      <button className="button" onClick={() => retry()}>
        Try again
      </button>
    </div>
  );
}

export function Notice({ tone, children }: { tone: "info" | "warn" | "bad"; children: ReactNode }) {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {tone === "info" ? <Info /> : <TriangleAlert />}
      <div className="grow">{children}</div>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  /** Shown for an empty list. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's loading, error, empty or loaded state. After a failed refresh it shows the error, not the old figures. */
export function Loaded<Data>({ query, empty, children }: LoadedProps<Data>) {
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  if (query.data === undefined) return <Loading />;
  return empty && Array.isArray(query.data) && query.data.length === 0 ? empty : children(query.data);
}
