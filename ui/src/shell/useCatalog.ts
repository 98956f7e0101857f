import { useRangeQuery } from "../api/queries";

/** Every application, whatever the scope, with its counts in the time range. */
export function useCatalog() {
  return useRangeQuery("/catalog", {});
}
