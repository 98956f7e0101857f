import { readFile } from "node:fs/promises";
import { store } from "./support/api";
import { expect, node, region, test } from "./support/fixtures";
import { CHECKOUT, FAILED_ORDER, ORDER_COUNT, plainExecution } from "./support/shop";

test("from the dashboard, a route's slowest step is three clicks away", async ({ page }) => {
  await page.goto("/");
  await region(page, "Routes").getByRole("link", { name: "checkout" }).click();
  await page.getByRole("link", { name: "Diagram" }).click();
  await expect(node(page, "charge")).toBeVisible();
  await page.getByRole("link", { name: "Slowest step" }).click();
  await expect(node(page, "charge")).toHaveAttribute("aria-pressed", "true");
  await expect(node(page, "charge")).toHaveAccessibleName(new RegExp(`${ORDER_COUNT} × 400 ms, 1 failed`));
  await expect(region(page, "charge")).toContainText("Average400 ms");
});

test("a route links to its sub-routes and earlier versions, and exports as SVG", async ({ page }) => {
  await page.goto(`/routes?${CHECKOUT}`);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export as SVG" }).click();
  const drawing = await readFile(await (await download).path(), "utf8");
  expect(drawing).toMatch(/^<svg[^>]* xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(drawing).toMatch(/<text[^>]* fill="rgb[^>]*>http:\/\/payments</);

  await page.getByLabel("Version").selectOption({ index: 1 });
  await expect(node(page, "charge")).toHaveCount(0);
  await page.getByRole("link", { name: "Open the route validate" }).click();
  const topOf = async (id: string) => (await node(page, id).boundingBox())?.y ?? NaN;
  expect(await topOf("accept")).toBeGreaterThan(await topOf("schema"));
  expect(await topOf("accept")).toBe(await topOf("repair"));
});

test("in a chart, a drag zooms and a click lists those executions", async ({ page }) => {
  await page.goto(`/?${CHECKOUT}&range=1h`);
  const plot = region(page, "Throughput").locator("canvas");
  const minutesInUrl = () => {
    const { searchParams } = new URL(page.url());
    return (Date.parse(searchParams.get("to") ?? "") - Date.parse(searchParams.get("from") ?? "")) / 60_000;
  };
  await plot.hover({ position: { x: 120, y: 60 } });
  await expect(page.locator(".chart-tooltip")).toContainText("Not failed1");
  await page.mouse.down();
  await plot.hover({ position: { x: 160, y: 60 } });
  await page.mouse.up();
  await expect.poll(minutesInUrl).toBeGreaterThan(5);
  expect(minutesInUrl()).toBeLessThan(15);
  await expect(region(page, "Totals").locator("strong").first()).toHaveText(String(minutesInUrl()));

  await plot.click();
  await expect(page.getByText("1 execution", { exact: true })).toBeVisible();
  expect(minutesInUrl()).toBe(1);
});

test("a top error lists its executions", async ({ page }) => {
  for (const level of ["Executions", "Steps"]) {
    await page.goto(`/?${CHECKOUT}`);
    await region(page, "Top errors").getByRole("button", { name: level, exact: true }).click();
    await page.getByRole("link", { name: "CardDeclinedException" }).first().click();
    await expect(page.getByText("1 execution", { exact: true })).toBeVisible();
    await expect(region(page, "Results")).toContainText(FAILED_ORDER.id);
  }
});

test("a route's SLA threshold can be set and removed", async ({ page }) => {
  await page.goto(`/?${CHECKOUT}`);
  const compliance = region(page, "Totals").getByRole("link", { name: "Within SLA" }).locator("strong");
  await expect(compliance).toHaveText("0%");
  await page.getByRole("button", { name: "Set SLA" }).click();
  await page.getByRole("spinbutton").fill("500");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(compliance).toHaveText("100%");
  await page.getByRole("button", { name: "SLA 500 ms" }).click();
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(compliance).toHaveText("0%");
});

test("an application without an agent can be dismissed", async ({ page, serverUrl }) => {
  await store(serverUrl, { executions: [plainExecution("retired", "last")] });
  await page.goto("/?env=test&app=retired");
  const entry = page.getByRole("navigation", { name: "Applications" }).getByRole("link", { name: "retired" });
  await expect(entry).toBeVisible();
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: "Delete its data" }).click();
  await expect(region(page, "Applications")).toContainText("shop");
  await expect(entry).toHaveCount(0);
});
