import { expect } from "@playwright/test";
import type { components } from "../../src/api/schema";

export type Schemas = components["schemas"];

export async function call<Reply>(serverUrl: string, path: string, body?: unknown): Promise<Reply> {
  const response = await fetch(`${serverUrl}/api/v1${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "X-Cameleer-Protocol-Version": "1", "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
  return text && JSON.parse(text);
}

/** Sends records, and waits until they can be read. */
export async function store(serverUrl: string, feeds: Record<string, object[]>): Promise<void> {
  for (const [feed, records] of Object.entries(feeds)) {
    const receipt = await call<Schemas["Receipt"]>(serverUrl, `/data/${feed}`, records);
    expect(receipt.rejected).toEqual([]);
  }
  const waiting = async () => (await call<Schemas["Status"]>(serverUrl, "/status")).feeds.some((feed) => feed.waiting);
  await expect.poll(waiting, { timeout: 60_000, intervals: [100] }).toBe(false);
}
