import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, expectAccessible, region, test as base } from "./support/fixtures";
import { startPostgres, type Postgres } from "./support/postgres";
import { startServer, type Server } from "./support/server";

const PASSWORD = "not-for-any-page";

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern. */
const test = base.extend<{ postgres: Postgres; server: Server }>({
  postgres: async ({}, use) => {
    const postgres = await startPostgres();
    await use(postgres);
    await postgres.stop();
  },
  server: async ({}, use) => {
    const server = await startServer();
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(server.url),
});

async function addConnector(server: Server, postgres: Postgres, name: string, more: object = {}) {
  const config = {
    "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
    "database.hostname": "127.0.0.1",
    "database.port": String(postgres.port),
    "database.user": "reader",
    "database.password": PASSWORD,
    "database.dbname": "postgres",
    "topic.prefix": name,
    "slot.name": name,
    ...more,
  };
  await mkdir(server.connectorsDirectory, { recursive: true });
  await writeFile(join(server.connectorsDirectory, `${name}.json`), JSON.stringify({ name, config }));
}

test("the CDC screen follows a database's tables, and says what is wrong", async ({ page, postgres, server }) => {
  await page.goto("/system");
  await page.getByRole("link", { name: "CDC" }).click();
  await expect(page.getByText("No database is being copied")).toBeVisible();

  await postgres.sql(`
    CREATE TABLE orders (id int PRIMARY KEY, due timestamptz);
    INSERT INTO orders SELECT n, now() FROM generate_series(1, 1200) AS n;
    CREATE TABLE "<b>notes</b>" (body text);
    INSERT INTO "<b>notes</b>" VALUES ('no key');
    CREATE ROLE reader LOGIN REPLICATION PASSWORD '${PASSWORD}' IN ROLE pg_read_all_data;
    CREATE PUBLICATION dbz_publication FOR ALL TABLES`);
  await addConnector(server, postgres, "shop");
  await addConnector(server, postgres, "billing", { "message.key.columns": "public.orders:due" });

  const shop = region(page, "shop");
  const figure = (name: string) => shop.locator("dl > div", { hasText: name }).getByRole("definition");
  const orders = shop.getByRole("row", { name: "public.orders" }).getByRole("cell");
  await expect(shop.locator("header")).toContainText("Running");
  await expect(figure("Mode")).toHaveText("Direct");
  await expect(figure("Retained WAL")).toHaveText(/^[\d.,]+ \w*B$/);
  await expect(orders).toHaveText(["public.orders", "orders", "Live", "1,200", /s$/, /./, "0"]);

  await postgres.sql("INSERT INTO orders VALUES (0, 'infinity')");
  await expect(orders).toHaveText(["public.orders", "orders", "Live", "1,201", /s$/, /ago$/, "1"]);

  await expect(shop.getByRole("row", { name: "public.<b>notes</b>" })).toContainText("Halted");
  await expect(shop.getByRole("alert")).toContainText("REPLICA IDENTITY FULL");
  await expect(region(page, "billing").locator("header")).toContainText("Failed");
  await expect(region(page, "billing").getByRole("alert")).toContainText("message.key.columns");
  await expect(page.locator("main")).not.toContainText(PASSWORD);

  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.reload();
    await expect(orders).toHaveCount(7);
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await expectAccessible(page);
    expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  }
});
