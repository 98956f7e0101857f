import { expect, node, region, tab, test } from "./support/fixtures";
import { FAILED_ORDER, HUGE, MARKUP } from "./support/shop";

test("part of a failed order's id leads to the failing step and its payload", async ({ page }) => {
  await page.goto("/executions");
  await page.getByRole("searchbox").fill("041773");
  await expect(region(page, "Results").getByRole("status").last()).toHaveText("1 execution");
  await expect(page.locator("mark").first()).toHaveText("041773");
  await region(page, "Results").getByRole("link").click();

  await expect(node(page, "charge")).toHaveAttribute("aria-pressed", "true");
  await expect(node(page, "charge")).toHaveAccessibleName(/Failed/);
  await expect(node(page, "price")).toHaveAccessibleName(/Completed/);
  await expect(node(page, "invoice")).toHaveAccessibleName(/Not run/);
  const details = region(page, "Details");
  await expect(details).toContainText("Gateway.java:88");
  await tab(page, "Input").click();
  await expect(details).toContainText(`"order": "${FAILED_ORDER.id}"`);
  await expect(details).toContainText("as items left it");
});

test("Ctrl+K finds a business key, by keyboard alone", async ({ page }) => {
  await page.goto("/system");
  await expect(page.getByRole("heading", { name: "System" })).toBeVisible();
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("combobox", { name: "Search everything" })).toBeFocused();
  await page.keyboard.type(FAILED_ORDER.id);
  await expect(page.getByRole("option", { selected: true })).toContainText("checkout");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("The card was declined");
});

test("a step's diff shows what it changed, and rounds no number", async ({ page }) => {
  await page.goto("/execution?id=order-1");
  await node(page, "price").click();
  await expect(region(page, "Details").getByRole("heading", { name: "price" })).toBeVisible();
  await tab(page, "Diff").click();
  await expect(page.locator("ins")).toHaveText([
    /"account": 12345678901234567890,\s+\+\s+"total": 42/,
    /Currency: EUR/,
  ]);
});

test("the diagram follows the iterations of a split", async ({ page }) => {
  await page.goto("/execution?id=order-1");
  await expect(node(page, "in-stock")).toHaveAccessibleName(/2 runs/);
  await node(page, "in-stock").click();
  await expect(page.getByText("the path of iteration 1")).toBeVisible();
  await expect(node(page, "reserve")).toHaveAccessibleName(/Completed/);
  await page.getByRole("button", { name: "Next run" }).click();
  await expect(node(page, "reserve")).toHaveAccessibleName(/Not in this iteration/);
});

test("logs and correlated executions are a tab away; without a diagram the timeline stands alone", async ({ page }) => {
  await page.goto(`/execution?id=${FAILED_ORDER.executionId}`);
  await tab(page, "Logs").click();
  await expect(region(page, "Steps")).toContainText("The gateway said no");
  await tab(page, "Correlated").click();
  await page.getByRole("row", { name: "bank" }).getByRole("link").click();
  await expect(page.getByRole("table", { name: "Timeline" })).toContainText("ledger");
  await expect(tab(page, "Diagram")).toHaveCount(0);
});

test("an execution of 50,000 steps opens at its failed step, and any step is within reach", async ({ page }) => {
  await page.goto("/executions?app=shop&route=import");
  const link = page.getByRole("table", { name: "Executions" }).getByRole("link");
  await expect(region(page, "Volume").locator("canvas")).toBeVisible();
  await link.hover();
  const started = performance.now();
  await link.click();
  await page.waitForFunction(
    () => document.querySelector(".node [aria-pressed=true]") && document.querySelector(".error-view"),
  );
  const elapsedMs = Math.round(performance.now() - started);
  console.log(`The diagram and the failed step of ${HUGE.steps} steps showed after ${elapsedMs} ms.`);
  // The aim is 2 s. This bound allows for a busy machine.
  expect(elapsedMs).toBeLessThan(10_000);

  const run = page.getByRole("spinbutton", { name: "Run" });
  await expect(run).toHaveValue(String(HUGE.failedRun));
  await tab(page, "Timeline").click();
  await expect(page.getByRole("row", { name: `#${HUGE.failedRun}` })).toBeInViewport();
  await tab(page, "Output").click();
  await run.fill(String(HUGE.steps - 1));
  await run.press("Enter");
  await expect(region(page, "Details")).toContainText(`row ${HUGE.steps - 1}`);
  await expect(page.getByRole("row", { name: `#${HUGE.steps - 1}` })).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(100);
});

test("an id that several executions share offers them, and an unknown one says so", async ({ page }) => {
  await page.goto("/execution?id=twin");
  const candidates = page.getByRole("table", { name: "Executions" }).getByRole("link");
  await expect(candidates).toHaveCount(2);
  await candidates.first().click();
  await expect(page.getByRole("heading", { name: "The whole execution" })).toBeVisible();
  await page.goto("/execution?id=no%2Fsuch%20id");
  await expect(page.getByText("There is no such execution")).toBeVisible();
});

test("stored markup stays text", async ({ page }) => {
  await page.goto("/executions?q=onerror");
  await expect(region(page, "Results")).toContainText(MARKUP);
  await expect(page.locator("main img, main b")).toHaveCount(0);
  await region(page, "Results").getByRole("link").click();
  for (const name of ["Error", "Input", "Details"]) {
    await tab(page, name).click();
    await expect(region(page, "Details")).toContainText(MARKUP);
    await expect(page.locator("main img, main b")).toHaveCount(0);
  }
});
