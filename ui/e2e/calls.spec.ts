import { readFile } from "node:fs/promises";
import { store } from "./support/api";
import { expect, expectAccessible, region, test } from "./support/fixtures";

const ANNA = "+4915112345678";
const BEN = "+4915187654321";

test("the call reports count a replay once, and lead to a subscriber's history", async ({ page, serverUrl }) => {
  const usual = { service_type: "VOICE", radio_access_type: "LTE", session_start_time: Date.now() - 120_000 };
  const calls = [
    { ...usual, raw_id: "1", msisdn: ANNA, called_number: BEN, cell_id: "harbour", duration_seconds: 60 },
    { ...usual, raw_id: "2", msisdn: ANNA, service_type: "DATA", cell_id: "harbour", bytes_downlink: 2048 },
    { ...usual, raw_id: "3", msisdn: BEN, called_number: ANNA, cell_id: "airport", duration_seconds: 600 },
  ];
  await store(serverUrl, { cdr: calls });
  await store(serverUrl, { cdr: calls });

  await page.goto("/calls");
  await expect(region(page, "Sessions").getByRole("listitem")).toHaveText(["DATA", "VOICE"]);
  const cells = region(page, "Busiest cells").getByRole("cell");
  await expect(cells).toHaveText(["harbour", "2", "airport", "1"]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "By radio type" }).click();
  await expect(region(page, "Sessions").getByRole("listitem")).toHaveText(["4G"]);
  await page.getByRole("button", { name: "Most minutes" }).click();
  await expect(cells).toHaveText(["airport", "10", "harbour", "1"]);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save cells as CSV" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("harbour,2,1,0,2048");

  await region(page, "Top subscribers").getByRole("link", { name: ANNA }).click();
  await expect(region(page, "History").getByRole("cell", { name: "caller" })).toHaveCount(2);
  await expect(region(page, "History").getByRole("row", { name: "callee" })).toContainText(BEN);
  await expectAccessible(page);
});
