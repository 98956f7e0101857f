import { expect, expectAccessible, test } from "./support/fixtures";
import { CHECKOUT, FAILED_ORDER } from "./support/shop";

/** Each view, with something that shows that it has loaded. */
const VIEWS = {
  "/": "canvas",
  "/executions?q=ORD-1001&attr=channel:web": "mark",
  [`/execution?id=${FAILED_ORDER.executionId}`]: ".node",
  [`/execution?id=${FAILED_ORDER.executionId}&tab=timeline&step=1&detail=diff`]: "ins",
  [`/routes?${CHECKOUT}`]: ".node",
  "/routes": ".table",
  "/agents": "canvas",
  "/logs": ".virtual-row",
  "/cdc": ".state",
  "/sql?query=SELECT+1": ".virtual-row",
  "/system": ".meter",
};

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme, and nothing overflows 1280 px`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    for (const [path, sign] of Object.entries(VIEWS)) {
      await page.goto(path);
      await expect(page.locator(sign).first()).toBeVisible();
      await expectAccessible(page);
      expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth), path).toBe(0);
    }
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await page.getByRole("button", { name: "Time range" }).click();
    await expectAccessible(page);
    await page.keyboard.press("Control+k");
    await expect(page.getByRole("dialog")).toBeVisible();
    await expectAccessible(page);
  });
}

test("the keyboard moves through a chart and a list", async ({ page }) => {
  await page.goto(`/executions?${CHECKOUT}&range=1h`);
  await expect(page.locator("canvas")).toBeVisible();
  await page.getByRole("application").focus();
  for (const key of [...Array(10).fill("ArrowLeft"), "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter"])
    await page.keyboard.press(key);
  await expect(page.getByText("3 executions")).toBeVisible();
  const links = page.getByRole("table", { name: "Executions" }).getByRole("link");
  await links.first().focus();
  await page.keyboard.press("ArrowDown");
  await expect(links.nth(1)).toBeFocused();
});

test("the chosen theme outlasts a reload", async ({ page }) => {
  await page.goto("/logs");
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});
