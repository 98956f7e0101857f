import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle } from "lucide-react";
import { request, type ApiPath } from "../api/client";
import type { QueryValues } from "../view/queryString";
import { saveFile } from "../view/saveFile";
import { instantsOf, windowOf } from "../view/timeRange";
import { useTimeRange } from "../view/useTimeRange";

/** Saves a report over the view's time range. */
export function CsvButton({ name, path, values }: { name: string; path: ApiPath; values: QueryValues }) {
  const { range, zone } = useTimeRange();
  const download = useMutation({
    mutationFn: async () => {
      const { timeFrom: from, timeTo: to } = instantsOf(windowOf(range));
      const response = await request("GET", path, { values: { ...values, from, to, tz: zone, format: "csv" } });
      saveFile(`${name}.csv`, await response.blob());
    },
  });
  return (
    <>
      {download.error && (
        <span className="bad small" role="alert">
          {download.error.message}
        </span>
      )}
      <button className="button quiet" aria-label={`Save ${name} as CSV`} onClick={() => download.mutate()}>
        {download.isPending ? <LoaderCircle className="spin" /> : <Download />}CSV
      </button>
    </>
  );
}
