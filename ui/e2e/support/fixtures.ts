import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { startServer } from "./server";
import { seedShop } from "./shop";

export const test = base.extend<object, { serverUrl: string }>({
  serverUrl: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const server = await startServer();
      try {
        await seedShop(server.url);
        await use(server.url);
      } finally {
        await server.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ serverUrl }, use) => use(serverUrl),
  // Any test fails on an uncaught error or a breach of the security policy.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name });

/** A diagram's node, whose name starts with its id and goes on to what is drawn on it. */
export const node = (page: Page, id: string) =>
  page.getByRole("group", { name: "Route diagram" }).getByRole("button", { name: new RegExp(`^${id},`) });

export async function expectAccessible(page: Page): Promise<void> {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  // The legacy mode opens no second page, which only frames would need.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      page.url(),
    )
    .toEqual([]);
}

export { expect };
