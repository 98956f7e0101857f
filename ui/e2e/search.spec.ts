import { readFile } from "node:fs/promises";
import { store } from "./support/api";
import { expect, region, tab, test } from "./support/fixtures";
import { CHECKOUT, FAILED_ORDER, ORDER_COUNT, plainExecution } from "./support/shop";

test("the list loads pages as it scrolls, and draws only the rows in sight", async ({ page }) => {
  await page.goto(`/executions?${CHECKOUT}`);
  const list = page.getByRole("table", { name: "Executions" });
  await expect(async () => {
    await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    await expect(list).toContainText(`ORD-${10_000 + ORDER_COUNT - 1}`, { timeout: 500 });
  }).toPass();
  await expect(page.getByText(`${ORDER_COUNT} executions`, { exact: true })).toBeVisible();
  expect(await list.getByRole("row").count()).toBeLessThan(50);
});

test("chips narrow the list, Back undoes them, and the export holds every match", async ({ page }) => {
  await page.goto(`/executions?${CHECKOUT}`);
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByLabel("Key", { exact: true }).fill("channel");
  await expect(page.locator("datalist option[value=phone]")).toBeAttached();
  await page.getByLabel("Value").fill("phone");
  await page.getByRole("button", { name: "Add" }).click();
  await expect(page.getByText(`${ORDER_COUNT / 4} executions`, { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Failed" }).click();
  await expect(page.getByText("No execution matches")).toBeVisible();
  await page.goBack();

  await page.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "JSON lines" }).click();
  const lines = (await readFile(await (await download).path(), "utf8")).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).attributes.channel)).toEqual(Array(ORDER_COUNT / 4).fill("phone"));
});

test("a shared link shows the same view to someone in another time zone", async ({ page, context, browser }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const copyLink = async () => {
    await page.getByRole("button", { name: "Copy a link" }).click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const colleague = await browser.newPage({ timezoneId: "America/Lima" });

  await page.goto("/executions");
  await page.getByRole("link", { name: "checkout" }).click();
  await page.getByRole("button", { name: "Failed" }).click();
  await page.getByRole("button", { name: "Time range" }).click();
  await page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await page.getByRole("button", { name: "Last 6 hours" }).click();
  await expect(page.getByText("1 execution", { exact: true })).toBeVisible();
  const row = page.getByRole("row", { name: FAILED_ORDER.id });
  await colleague.goto(await copyLink());
  expect(colleague.url()).toMatch(/from=.*to=/);
  await expect(colleague.getByRole("row").nth(1)).toHaveText((await row.textContent()) ?? "");
  await expect(colleague.getByRole("button", { name: "Failed" })).toHaveAttribute("aria-pressed", "true");

  await row.getByRole("link").click();
  await tab(page, "Timeline").click();
  await page.getByRole("button", { name: "price" }).click();
  await tab(page, "Output").click();
  await colleague.goto(await copyLink());
  await expect(tab(colleague, "Timeline")).toHaveAttribute("aria-selected", "true");
  await expect(region(colleague, "Details")).toContainText("CurrencyEUR");
  await colleague.close();
});

test("a custom range is read in the chosen time zone", async ({ page }) => {
  await page.goto("/executions?tz=Europe/Berlin");
  await page.getByRole("button", { name: "Time range" }).click();
  await page.getByLabel("From").fill("2024-03-31T01:00");
  await page.getByLabel("To", { exact: true }).fill("2024-03-31T04:00");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page).toHaveURL(/from=2024-03-31T00:00:00Z&to=2024-03-31T02:00:00Z/);
  await expect(page.getByRole("button", { name: "Time range" })).toContainText("Mar 31 01:00 – 04:00");
});

test("live refresh brings in new executions", async ({ page, serverUrl }) => {
  await page.goto("/executions?app=late");
  await expect(page.getByText("No execution matches")).toBeVisible();
  await page.getByRole("button", { name: "Live", exact: true }).click();
  await store(serverUrl, { executions: [plainExecution("late", "just-now")] });
  await expect(region(page, "Results")).toContainText("just-now");
});
