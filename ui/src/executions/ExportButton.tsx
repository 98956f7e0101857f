import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle } from "lucide-react";
import { request } from "../api/client";
import { Popover } from "../components/Popover";
import { Notice } from "../components/States";
import { saveFile } from "../view/saveFile";
import { instantsOf, windowOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";
import { termFilter, useSearchState } from "./filters";

const FORMATS = { csv: "Every match as CSV", jsonl: "Every match as JSON lines" };

export function ExportButton() {
  const { filter, term, place } = useSearchState();
  const { range } = useTimeRange();
  const download = useMutation({
    mutationFn: async (format: string) => {
      const values = { ...filter, ...termFilter(term, place), ...instantsOf(windowOf(range)), format };
      const response = await request("GET", "/search/executions/export", { values });
      saveFile(`executions.${format}`, await response.blob());
    },
  });
  return (
    <Popover button={<>{download.isPending ? <LoaderCircle className="spin" /> : <Download />}Export</>}>
      {(close) => (
        <>
          {Object.entries(FORMATS).map(([format, label]) => (
            <button
              key={format}
              className="menu-item"
              disabled={download.isPending}
              onClick={() => download.mutate(format, { onSuccess: close })}
            >
              {label}
            </button>
          ))}
          {download.error && <Notice tone="bad">{download.error.message}</Notice>}
        </>
      )}
    </Popover>
  );
}
