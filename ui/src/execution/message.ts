import type { Step } from "../api/types";

export type Payload = Pick<Step, "inputBody" | "inputHeaders" | "outputBody" | "outputHeaders">;

export interface Message {
  body: string | null;
  headers: Record<string, string>;
  /** Where it was recorded, if not at this step. */
  source?: string;
}

/** Undefined when nothing was recorded. */
export function messageOf(
  payload: Payload | undefined,
  side: "input" | "output",
  source?: string,
): Message | undefined {
  const body = payload?.[`${side}Body`] ?? null;
  const headers = payload?.[`${side}Headers`] ?? {};
  return body === null && Object.keys(headers).length === 0 ? undefined : { body, headers, source };
}

export function sortedHeaders({ headers }: Message): [string, string][] {
  return Object.entries(headers).sort(([a], [b]) => a.localeCompare(b));
}

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;

function isJsonContainer(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** Indents JSON, and leaves other text alone. It moves tokens and does not parse them, which would round long numbers. */
export function indented(body: string): string {
  if (!isJsonContainer(body)) return body;
  let depth = 0;
  const lineBreak = () => `\n${"  ".repeat(Math.min(depth, 40))}`;
  const pieces = (body.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") depth += 1;
    if (token === "}" || token === "]") depth -= 1;
    if (token === "{" || token === "[" || token === ",") return token + lineBreak();
    if (token === "}" || token === "]") return lineBreak() + token;
    return token === ":" ? ": " : token;
  });
  return pieces.join("");
}
