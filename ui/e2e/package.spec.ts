import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { API_TYPES_FILE, generateApiTypes } from "./support/apiTypes";
import { expect, region, test } from "./support/fixtures";

const SCRIPT_BUDGET_BYTES = 400_000;

function watchScripts(page: Page) {
  const sizes = new Map<string, Promise<number>>();
  page.on("response", (response) => {
    if (response.url().endsWith(".js"))
      sizes.set(
        response.url(),
        response.body().then((body) => gzipSync(body).length),
      );
  });
  return sizes;
}

test("the dashboard, with its charts, loads at most 400 KB of compressed script", async ({ page }) => {
  const scripts = watchScripts(page);
  await page.goto("/");
  await expect(region(page, "Latency").locator("canvas")).toBeVisible();
  const total = (await Promise.all(scripts.values())).reduce((sum, size) => sum + size);
  console.log(`The dashboard loaded ${total} bytes of script, after gzip.`);
  expect(total).toBeLessThanOrEqual(SCRIPT_BUDGET_BYTES);
  expect([...scripts.keys()].join()).not.toMatch(/Canvas|elk/);
});

test("charts and the diagram load on demand", async ({ page }) => {
  const scripts = watchScripts(page);
  await page.goto("/routes");
  await expect(page.getByRole("table")).toBeVisible();
  expect([...scripts.keys()].join()).not.toMatch(/Plot|Canvas/);
  await page.getByRole("table").getByRole("link", { name: "checkout" }).click();
  await expect.poll(() => [...scripts.keys()].sort().join()).toMatch(/Canvas.*Plot/);
  await Promise.all(scripts.values());
});

test("the committed API types are those of the server", async ({ serverUrl }) => {
  expect(await readFile(API_TYPES_FILE, "utf8"), "Run npm run api-types").toBe(await generateApiTypes(serverUrl));
});
