import { useMutation, useQuery } from "@tanstack/react-query";
import { Gauge } from "lucide-react";
import { useState, type FormEvent } from "react";
import { request } from "../api/client";
import { apiQuery, refreshAll } from "../api/queries";
import type { ThresholdInput } from "../api/types";
import { Popover } from "../components/Popover";
import { Loaded, Notice } from "../components/States";
import { useScope } from "../view/viewState";

interface FormProps {
  scope: Omit<ThresholdInput, "thresholdMs">;
  stored: number | undefined;
  onDone: () => void;
}

function ThresholdForm({ scope, stored, onDone }: FormProps) {
  const [text, setText] = useState(stored?.toString() ?? "");
  const change = useMutation({
    mutationFn: (thresholdMs: number | null) =>
      thresholdMs === null
        ? request("DELETE", "/sla/thresholds", { values: scope })
        : request("PUT", "/sla/thresholds", { body: { ...scope, thresholdMs } }),
    onSuccess: () => {
      onDone();
      void refreshAll();
    },
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    change.mutate(Number(text));
  };
  return (
    <form className="stack" onSubmit={submit}>
      <label className="field">
        Longest duration within the SLA, in ms
        <input
          type="number"
          min={1}
          required
          autoFocus
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
      <p className="muted small">
        For {scope.routeId ?? `the routes of ${scope.application}`} in {scope.environment ?? "every environment"}.
        Without one, a wider threshold applies, or else 300 ms.
      </p>
      {change.error && <Notice tone="bad">{change.error.message}</Notice>}
      <div className="row">
        <button className="button primary grow" disabled={change.isPending}>
          Save
        </button>
        {stored !== undefined && (
          <button type="button" className="button" disabled={change.isPending} onClick={() => change.mutate(null)}>
            Remove
          </button>
        )}
      </div>
    </form>
  );
}

export function SlaButton({ application }: { application: string }) {
  const scope = { ...useScope(), application };
  const query = useQuery(apiQuery("/sla/thresholds", {}));
  const stored = query.data?.find(
    (one) =>
      one.application === application &&
      one.environment === (scope.environment ?? null) &&
      one.routeId === (scope.routeId ?? null),
  )?.thresholdMs;
  return (
    <Popover
      button={
        <>
          <Gauge />
          {stored === undefined ? "Set SLA" : `SLA ${stored} ms`}
        </>
      }
    >
      {(close) => <Loaded query={query}>{() => <ThresholdForm scope={scope} stored={stored} onDone={close} />}</Loaded>}
    </Popover>
  );
}
