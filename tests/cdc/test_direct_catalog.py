"""Changes at the source, or in the connector's file, that PostgreSQL's log does not show."""

import pytest

from tests.cdc.sites import DIRECT, ORDERS, differences, on

PARTITIONED = """
    CREATE TABLE orders (id integer PRIMARY KEY, item text) PARTITION BY RANGE (id);
    CREATE TABLE orders_1 PARTITION OF orders FOR VALUES FROM (0) TO (10);
    CREATE TABLE orders_2 PARTITION OF orders FOR VALUES FROM (10) TO (20);
    INSERT INTO orders VALUES (1, 'tea'), (11, 'rice')
"""


@on("direct-postgres15")
@pytest.mark.parametrize(
    "change",
    [
        "TRUNCATE orders_1",
        "ALTER TABLE orders DETACH PARTITION orders_2",
        "CREATE TABLE full_one (LIKE orders INCLUDING ALL); INSERT INTO full_one VALUES (21, 'salt');"
        "ALTER TABLE orders ATTACH PARTITION full_one FOR VALUES FROM (20) TO (30)",
        "ALTER TABLE orders ADD COLUMN c integer DEFAULT 5; ALTER TABLE orders ALTER COLUMN c DROP DEFAULT",
    ],
    ids=["truncate", "detach", "attach", "default"],
)
def test_changes_to_partitions_are_followed(site, change):
    mirror = site.copy(PARTITIONED, "orders")
    site.execute(change)
    mirror.wait_until_equal("orders")


@on(*DIRECT)
def test_a_new_partition_costs_no_reload(site):
    mirror = site.copy(PARTITIONED, "orders")
    site.execute("CREATE TABLE orders_3 PARTITION OF orders FOR VALUES FROM (20) TO (30)")
    site.execute("INSERT INTO orders VALUES (21, 'salt'); CREATE TABLE seen_later (id integer PRIMARY KEY)")
    mirror.wait_for_table("seen_later", "live")

    mirror.wait_until_equal("orders")
    assert mirror.table("orders")["loadedRows"] == 2


@on(*DIRECT)
def test_a_renamed_label_reaches_old_rows(site):
    mirror = site.copy(
        "CREATE TYPE size AS ENUM ('s', 'm'); CREATE TABLE shirts (id integer PRIMARY KEY, size size);"
        "INSERT INTO shirts VALUES (1, 's')",
        "shirts",
    )
    site.execute("ALTER TYPE size RENAME VALUE 's' TO 'small'")
    mirror.wait_for_rows("shirts", [{"id": 1, "size": "small"}])


@on("direct-postgres15")
def test_columns_that_swap_names_keep_their_values(site):
    mirror = site.copy(
        "CREATE TABLE t (id integer PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, 'a', 'b')", "t"
    )
    site.execute("""
        ALTER TABLE t RENAME a TO c; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME c TO b;
        INSERT INTO t (id, a, b) VALUES (2, 'new a', 'new b')
    """)
    mirror.wait_until_equal("t")


@on("direct-postgres15")
def test_a_column_that_is_captured_later_gets_its_old_values(site):
    site.execute(ORDERS)
    mirror = site.start({"column.include.list": "public.orders.id"})
    mirror.wait_until_equal("orders", "SELECT id FROM orders")
    site.execute(
        "ALTER TABLE orders ADD COLUMN note text; UPDATE orders SET note = 'old'; INSERT INTO orders VALUES (9)"
    )
    mirror.wait_until_equal("orders", "SELECT id FROM orders")

    mirror.config["column.include.list"] += ",public.orders.note"
    mirror.write()

    mirror.wait_until_equal("orders", "SELECT id, note FROM orders")


@on("direct-postgres18")
def test_a_column_that_is_excluded_later_takes_no_further_value(site):
    mirror = site.copy(ORDERS, "orders")
    mirror.wadi.stop()
    site.execute("UPDATE orders SET item = 'hidden', quantity = 7")
    mirror.config["column.exclude.list"] = "public.orders.item"
    mirror.write().wadi.start()

    mirror.wait_until_equal("orders", "SELECT id, quantity FROM orders")
    assert b"hidden" not in site.clickhouse.query(f"SELECT * FROM {site.storage(mirror, 'orders')}", "TSV")


@on("direct-postgres15")
def test_changes_that_a_publication_left_out_are_made_up_for(site):
    mirror = site.copy(ORDERS, "orders")
    publication = mirror.config["publication.name"]
    site.execute(f"ALTER PUBLICATION {publication} SET (publish = 'insert')")
    site.execute("DELETE FROM orders WHERE id = 1")
    assert "kinds of change" in mirror.wait_for_state("retrying")["error"]

    site.execute(f"ALTER PUBLICATION {publication} SET (publish = 'insert, update, delete, truncate')")

    mirror.wait_until_equal("orders")


@on("direct-postgres15")
def test_a_load_without_a_free_slot_does_not_hold_up_the_other_tables(site):
    mirror = site.copy(ORDERS, "orders")
    site.execute("""
        SELECT pg_create_physical_replication_slot('filler_' || n) FROM generate_series(
            1, current_setting('max_replication_slots')::integer
               - (SELECT count(*) FROM pg_replication_slots WHERE NOT temporary)) AS n
    """)
    try:
        site.execute("CREATE TABLE later (id integer PRIMARY KEY); INSERT INTO later VALUES (1)")
        mirror.wait_for(lambda: "slots" in (mirror.table("public.later").get("error") or ""), "the load to be refused")
        site.execute("DELETE FROM orders WHERE id = 1")
        mirror.wait_until_equal("orders")
    finally:
        site.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name ~ '^filler'")
    mirror.wait_until_equal("later")


@on("direct-postgres15")
def test_more_unchanged_values_than_one_look_up_may_hold(site):
    mirror = site.copy(
        """CREATE TABLE files (id integer PRIMARY KEY, reads integer, body text);
           ALTER TABLE files ALTER body SET STORAGE EXTERNAL; CREATE TABLE done (id integer PRIMARY KEY);
           INSERT INTO files SELECT n, 0, repeat(md5(n::text), 32000) FROM generate_series(1, 90) AS n""",
        "done",
    )
    mirror.wait_for_table("files", "live")
    site.execute("UPDATE files SET reads = 1; UPDATE files SET id = -id WHERE id % 3 = 0; UPDATE files SET reads = 2")

    assert differences(mirror) == []
    assert mirror.table("files")["state"] == "live"
