import { request } from "../api/client";

export interface ResultTable {
  meta: { name: string; type: string }[];
  data: string[][];
}

/** Every value comes as text: as a JavaScript number, a 64-bit integer or a decimal would be rounded. */
const FORMAT = "JSONCompactStrings";
/** How that format spells NULL. */
export const NULL_TEXT = "ᴺᵁᴸᴸ";

function asTable(output: string): ResultTable | undefined {
  try {
    const { meta, data } = JSON.parse(output);
    const isRowOfText = (row: unknown) => Array.isArray(row) && row.every((value) => typeof value === "string");
    return Array.isArray(meta) && Array.isArray(data) && data.every(isRowOfText) ? { meta, data } : undefined;
  } catch {
    return undefined;
  }
}

/** There is no `table` when the query names a FORMAT of its own. */
export async function runQuery(query: string, signal: AbortSignal) {
  const started = performance.now();
  const response = await request("POST", "/sql", { body: { query, format: FORMAT }, signal });
  const output = await response.text();
  return { output, table: asTable(output), elapsedMs: performance.now() - started };
}
