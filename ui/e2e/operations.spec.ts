import { execFileSync } from "node:child_process";
import { call } from "./support/api";
import { expect, expectAccessible, region, test } from "./support/fixtures";
import { startServer } from "./support/server";
import { plainExecution } from "./support/shop";

test("an agent shows its state, history and JVM", async ({ page }) => {
  await page.goto("/agents");
  await expect(region(page, "Instances").getByRole("row", { name: "shop-1" })).toContainText("1.2.3");
  await expect(region(page, "History")).toContainText("Registered");
  await expect(region(page, "Heap").locator("canvas")).toBeVisible();
  await expect(region(page, "Threads")).toContainText("No readings");
});

test("a log line is found by level and text, and leads to its execution", async ({ page }) => {
  await page.goto("/logs");
  await expect(page.getByText("2 lines")).toBeVisible();
  await page.getByRole("button", { name: "Error" }).click();
  await expect(page.getByText("1 line", { exact: true })).toBeVisible();
  await page.getByRole("searchbox").fill("GATEWAY");
  await expect(page.locator("mark")).toHaveText("gateway");
  await region(page, "Results").getByRole("button").click();
  await expect(region(page, "Results")).toContainText("attemptthird");
  await page.getByRole("link", { name: "exchange-" }).click();
  await expect(region(page, "Results")).toContainText("The card was declined");
});

test("SQL shows exact values, runs its examples and explains a refusal", async ({ page }) => {
  await page.goto("/sql");
  const result = region(page, "Result");
  const run = async (query: string) => {
    await page.getByRole("textbox", { name: "Query" }).fill(query);
    await page.keyboard.press("Control+Enter");
  };
  await run("SELECT toUInt64(18446744073709551615) AS largest, NULL AS nothing");
  await expect(result.getByRole("cell")).toHaveText(["18446744073709551615", "NULL"]);
  await run("SELECT 1, 2 FORMAT CSV");
  await expect(result.locator("pre")).toHaveText("1,2");
  await run("DROP TABLE executions");
  await expect(result.getByRole("alert")).toBeVisible();

  const examples = {
    "Busiest routes": "checkout",
    "Slowest steps": "charge",
    "Latest failures": "declined",
    Tables: "executions",
    Columns: "execution_id",
  };
  for (const [name, expected] of Object.entries(examples)) {
    await page.getByRole("link", { name }).click();
    await expect(result.getByRole("table")).toContainText(expected);
  }
});

test("the system screen gives counts, disk use and the reason for a reject", async ({ page, serverUrl }) => {
  const records = [plainExecution("bank", "fine"), { ...plainExecution("bank", "odd"), status: "SLEEPING" }];
  const { rejected } = await call<{ rejected: { reason: string }[] }>(serverUrl, "/data/executions", records);
  await page.goto("/system?live=1");
  await region(page, "Rejected records")
    .getByText(rejected[0]?.reason ?? "")
    .click();
  await expect(region(page, "Rejected records").locator("pre")).toContainText("SLEEPING");
  await expect(region(page, "Feeds").getByRole("row", { name: "executions" }).getByRole("cell").nth(5)).toHaveText("1");
  await expect(region(page, "Disk use")).toContainText("KiB");
});

test("an empty server shows how to connect, its example works, and its absence is an error", async ({ page }) => {
  const server = await startServer();
  try {
    await page.goto(server.url);
    await expect(region(page, "Camel agent")).toContainText(`wadi.url=${server.url}`);
    await expectAccessible(page);
    execFileSync("sh", ["-c", await region(page, "HTTP").locator("pre").innerText()], { stdio: "pipe" });
    await expect(region(page, "Routes")).toContainText("hello");
  } finally {
    await server.stop();
  }
  await page.getByRole("link", { name: "Logs" }).click();
  await expect(region(page, "Results").getByRole("alert")).toContainText("The server does not answer");
});
