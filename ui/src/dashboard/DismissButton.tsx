import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { FormEvent } from "react";
import { request } from "../api/client";
import { refreshAll } from "../api/queries";
import type { CatalogApplication } from "../api/types";
import { Popover } from "../components/Popover";
import { Notice } from "../components/States";
import { useOpenScreen } from "../view/viewState";

export function DismissButton({ application: { slug, environment } }: { application: CatalogApplication }) {
  const openScreen = useOpenScreen();
  const dismissal = useMutation({
    mutationFn: () => request("DELETE", "/catalog/{application}", { values: { application: slug, environment } }),
    onSuccess: () => {
      openScreen("/", { env: undefined, app: undefined });
      void refreshAll();
    },
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    dismissal.mutate();
  };
  return (
    <Popover
      button={
        <>
          <Trash2 />
          Dismiss
        </>
      }
    >
      {() => (
        <form className="stack" onSubmit={submit}>
          <p>
            This deletes all that is stored about <strong>{slug}</strong> in {environment}, statistics included. It
            cannot be undone.
          </p>
          {dismissal.error && <Notice tone="bad">{dismissal.error.message}</Notice>}
          <button className="button" disabled={dismissal.isPending}>
            <span className="bad">Delete its data</span>
          </button>
        </form>
      )}
    </Popover>
  );
}
