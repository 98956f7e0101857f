import { toQueryString, type QueryValues } from "../view/queryString";
import type { paths } from "./schema";

const PREFIX = "/api/v1";

type Unprefixed<Path> = Path extends `${typeof PREFIX}${infer Rest}` ? Rest : never;
type Operation<P extends ApiPath> = NonNullable<paths[`${typeof PREFIX}${P}`]["get"]>;
type Present<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;

export type ApiPath = Unprefixed<keyof paths>;
/** The members of a GET request's path and query, together. */
export type Arguments<P extends ApiPath> = Present<Operation<P>["parameters"]["query"]> &
  Present<Operation<P>["parameters"]["path"]>;
export type Reply<P extends ApiPath> =
  Operation<P> extends { responses: { 200: { content: { "application/json": infer Body } } } } ? Body : never;

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server did not answer. */
    readonly status: number,
    readonly body: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export function isWorthRetrying(error: Error): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 503);
}

export function needsToken(error: Error | null): boolean {
  return error instanceof ApiError && error.status === 401;
}

function urlOf(path: ApiPath, values: QueryValues): string {
  const query = Object.entries(values).filter(([name]) => !path.includes(`{${name}}`));
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(values[name])));
  return PREFIX + filled + toQueryString(Object.fromEntries(query));
}

interface RequestOptions {
  values?: QueryValues;
  body?: object;
  signal?: AbortSignal;
  /** Only for signing in; the cookie stands for it from then on. */
  token?: string;
}

/** Throws an ApiError unless the server answers with success. */
export async function request(method: string, path: ApiPath, options: RequestOptions = {}): Promise<Response> {
  const { values = {}, body, signal, token } = options;
  const response = await fetch(urlOf(path, values), {
    method,
    signal,
    headers: {
      "X-Cameleer-Protocol-Version": "1",
      ...(body && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: body && JSON.stringify(body),
  }).catch((cause: unknown) => {
    throw signal?.aborted ? cause : new ApiError("The server does not answer. Check that Wadi is running.", 0);
  });
  if (response.ok) return response;
  const failure: Record<string, unknown> = await response.json().catch(() => ({}));
  const message = typeof failure.error === "string" ? failure.error : `The server answered ${response.status}.`;
  throw new ApiError(message, response.status, failure);
}

export async function get<P extends ApiPath>(path: P, values: Arguments<P>, signal?: AbortSignal): Promise<Reply<P>> {
  const response = await request("GET", path, { values: values as QueryValues, signal });
  return response.json();
}
