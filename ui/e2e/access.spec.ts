import type { Page } from "@playwright/test";
import { store } from "./support/api";
import { expect, expectAccessible, test as base } from "./support/fixtures";
import { startServer, type Server } from "./support/server";

const test = base.extend<object, { closed: Server }>({
  closed: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const server = await startServer();
      try {
        const execution = { executionId: "1", routeId: "pay", status: "COMPLETED", startTime: Date.now() - 60_000 };
        await store(server.url, { executions: [{ ...execution, applicationId: "billing", durationMs: 5 }] });
        await use(server);
      } finally {
        await server.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ closed }, use) => use(closed.url),
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function signIn(page: Page, token: string) {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}

test("an admin signs in where a link led, and signs out", async ({ page, closed }) => {
  const token = await closed.command("token", "create", "--role", "admin", "--name", "on call");
  await page.goto("/?app=billing");
  await signIn(page, "wadi_mistyped");
  await expect(page.getByRole("alert")).toContainText("unknown or revoked");
  await expectAccessible(page);

  await signIn(page, token);
  await expect(button(page, "Dismiss")).toBeVisible();
  await expect(page.getByText("on call (admin)")).toBeVisible();
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
  expect(await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]))).not.toMatch(
    /wadi_/,
  );

  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
  expect(await page.context().cookies()).toEqual([]);
});

test("a viewer reads, is offered nothing more, and is out once revoked", async ({ page, closed }) => {
  const token = await closed.command("token", "create", "--role", "viewer");
  await page.goto("/sql");
  await signIn(page, token);
  await expect(page.getByText("SQL needs an admin's token")).toBeVisible();

  await page.goto("/?app=billing");
  await expect(page.getByRole("link", { name: "pay" }).first()).toBeVisible();
  await expect(page.getByRole("button", { name: /Dismiss|(?<!Within )SLA/ })).toHaveCount(0);
  await expect(page.getByRole("link", { name: "SQL" })).toHaveCount(0);

  await closed.command("token", "revoke", token);
  await page.getByRole("link", { name: "Logs" }).dispatchEvent("click");
  await expect(button(page, "Sign in")).toBeVisible();
});

test("an agent's token does not sign in", async ({ page, closed }) => {
  const token = await closed.command("token", "create", "--role", "agent");
  await page.goto("/");
  await signIn(page, token);
  await expect(page.getByRole("alert")).toContainText("viewer");
});
