"""Changes in real databases, with the same results through Kafka and directly."""

import random
from contextlib import suppress

import pytest

from tests.cdc.sites import DIRECT, EVERY, KAFKA, ORDERS, POSTGRES, on
from tests.cdc.workload import writing

CONTINUOUS_INSERT = "INSERT INTO orders (id) VALUES ({n})"


@on(*EVERY, "kafka-mariadb")
def test_inserts_updates_deletes_key_changes_and_truncates_arrive(site):
    mirror = site.copy(ORDERS, "orders")
    steps = [
        "INSERT INTO orders VALUES (4, 'thé 🙂', NULL); UPDATE orders SET quantity = 9 WHERE id < 3",
        "DELETE FROM orders WHERE id = 1",
        "INSERT INTO orders VALUES (1, 'again', 1)",
        "UPDATE orders SET id = 20 WHERE id = 2",
        """BEGIN; INSERT INTO orders VALUES (5, 'a', 1), (6, 'a', 1); UPDATE orders SET item = 'b' WHERE id IN (5, 6);
           DELETE FROM orders WHERE id = 5; COMMIT""",
        "BEGIN; DELETE FROM orders; ROLLBACK; INSERT INTO orders VALUES (7, 'after a rollback', 1)",
        "TRUNCATE orders",
        "INSERT INTO orders VALUES (1, 'before', 1); TRUNCATE orders; INSERT INTO orders VALUES (2, 'after', 2)",
    ]
    for step in steps:
        site.execute(step)
        mirror.wait_until_equal("orders")

    mirror.wadi.crash_and_restart()
    site.execute("INSERT INTO orders VALUES (3, 'after a restart', 3)")
    mirror.wait_until_equal("orders")
    assert mirror.status()["mode"] == ("kafka" if site.connect else "direct")


@on(*EVERY)
def test_a_transaction_that_wrote_first_and_committed_last_arrives(site):
    mirror = site.copy(ORDERS, "orders")
    with site.source.connect() as connection, connection.cursor() as slow:
        slow.execute("BEGIN")
        slow.execute("UPDATE orders SET item = 'wrote first' WHERE id = 1")
        site.execute("UPDATE orders SET item = 'committed first' WHERE id = 2")
        mirror.wait_until_equal("orders")
        mirror.wadi.crash_and_restart()
        slow.execute("UPDATE orders SET item = 'committed last' WHERE id = 2")
        slow.execute("COMMIT")

    mirror.wait_until_equal("orders")


@on(*POSTGRES)
def test_a_change_that_began_before_the_first_copy_wins(site):
    site.execute(ORDERS)
    with site.source.connect() as slow:
        slow.execute("BEGIN; UPDATE orders SET item = 'began before' WHERE id = 1")
        mirror = site.start()
        mirror.wait_for(lambda: site.source.sql("SELECT 1 FROM pg_replication_slots"), "a slot to be in the making")
        slow.execute("COMMIT")

    mirror.wait_until_equal("orders")


@on(*POSTGRES)
@pytest.mark.clickhouse_server
def test_a_change_that_began_before_a_resync_wins(site):
    mirror = site.copy(ORDERS, "orders")
    site.tamper(mirror, "orders", "UPDATE c2 = 'wrong' WHERE c1 = 3")
    with site.source.connect() as slow:
        slow.execute("BEGIN; UPDATE orders SET item = 'began before' WHERE id = 1")
        site.execute("UPDATE orders SET item = 'moves the log on' WHERE id = 2")
        mirror.post("resync")
        # A resync may as well wait for the open transaction.
        with suppress(TimeoutError):
            mirror.wait_until_equal("orders", timeout=20 if site.connect else 2)
        slow.execute("COMMIT")

    mirror.wait_until_equal("orders")


@on(*EVERY)
def test_the_first_copy_hands_over_to_the_stream_without_a_gap(site):
    site.execute(ORDERS)
    with writing(site.source, CONTINUOUS_INSERT):
        mirror = site.start()
        mirror.wait_for_table("orders", "live")

    mirror.wait_until_equal("orders")


@on(*POSTGRES)
def test_unchanged_large_values_survive_restarts_and_key_changes(site, seed):
    essay = random.Random(seed).randbytes(15_000).hex()
    create = "CREATE TABLE essays (id integer PRIMARY KEY, n integer, body text, raw bytea, doc jsonb, parts text[])"
    values = f"""0, '{essay}', '\\x{essay}', '["{essay}"]', '{{{essay}}}'"""
    mirror = site.copy(f"{create}; INSERT INTO essays VALUES (1, {values})", "essays")
    site.execute(f"INSERT INTO essays VALUES (2, {values})")
    mirror.wait_until_equal("essays")
    mirror.wadi.restart()

    for step in [
        "UPDATE essays SET n = 1",
        "UPDATE essays SET id = id + 10",
        f"INSERT INTO essays VALUES (3, {values}); UPDATE essays SET n = 2; UPDATE essays SET id = id + 100",
    ]:
        site.execute(step)
        mirror.wait_until_equal("essays")


@on(*EVERY)
def test_a_table_without_a_primary_key_keeps_every_row(site):
    postgres = site.source.example == "postgres"
    site.execute("""
        CREATE TABLE visits (page varchar(20), seconds integer);
        CREATE TABLE users (login varchar(20) NOT NULL, age integer, CONSTRAINT one_login UNIQUE (login))
    """)
    if postgres:
        site.execute(
            "ALTER TABLE visits REPLICA IDENTITY FULL; ALTER TABLE users REPLICA IDENTITY USING INDEX one_login"
        )
    rows = "INSERT INTO visits VALUES ('a', 1), ('a', 1), ('b', NULL); INSERT INTO users VALUES ('x', 1), ('y', 1)"
    mirror = site.copy(rows, "visits", "users")

    one_of_them = "ctid = (SELECT min(ctid) FROM visits WHERE page = 'a')" if postgres else "page = 'a' LIMIT 1"
    site.execute(f"""
        INSERT INTO visits VALUES ('a', 1), ('a', 1), ('b', NULL);
        DELETE FROM visits WHERE {one_of_them};
        UPDATE visits SET seconds = 2 WHERE page = 'b';
        UPDATE users SET login = 'z' WHERE login = 'x'
    """)
    mirror.wait_until_equal("visits")
    mirror.wait_until_equal("users")


@on(*POSTGRES)
def test_a_partitioned_table_is_one_table(site):
    partitioned = """
        CREATE TABLE readings (id integer PRIMARY KEY, value integer) PARTITION BY RANGE (id);
        CREATE TABLE readings_1 PARTITION OF readings FOR VALUES FROM (0) TO (10);
        INSERT INTO readings VALUES (1, 1), (2, 2)
    """
    mirror = site.copy(partitioned, "readings", config={"table.include.list": "public.readings"})
    site.execute("""
        CREATE TABLE readings_2 PARTITION OF readings FOR VALUES FROM (10) TO (20);
        INSERT INTO readings VALUES (11, 11);
        INSERT INTO readings_1 VALUES (3, 3);
        UPDATE readings SET id = 12 WHERE id = 1
    """)

    mirror.wait_until_equal("readings")
    assert [table["view"] for table in mirror.status()["tables"]] == ["readings"]


@on(*EVERY)
def test_schema_changes_are_followed_during_writes(site):
    mirror = site.copy(f"{ORDERS}; CREATE TABLE other (id integer PRIMARY KEY); INSERT INTO other VALUES (1)", "orders")
    widen = "ALTER COLUMN quantity TYPE" if site.source.example == "postgres" else "MODIFY quantity"
    changes = ["ADD COLUMN c integer DEFAULT 5", "RENAME COLUMN item TO title", f"{widen} bigint", "DROP COLUMN title"]

    for number, change in enumerate(changes, 1):
        with writing(site.source, f"INSERT INTO orders (id, quantity) VALUES ({number}000000 + {{n}}, {{n}})"):
            site.execute(f"ALTER TABLE orders {change}")
            site.execute(
                f"UPDATE orders SET quantity = quantity + 1 WHERE id = 3; INSERT INTO other VALUES (-{number})"
            )
        mirror.wait_until_equal("orders")
    site.execute("INSERT INTO orders VALUES (4, 9007199254740993, NULL)")

    mirror.wait_until_equal("orders")
    mirror.wait_until_equal("other")
    mirror.wait_for_table("orders", "live")


@on(*KAFKA)
def test_an_added_column_of_unknown_values_asks_for_a_resync_that_mends_it(site):
    mirror = site.copy(ORDERS, "orders")
    site.execute("ALTER TABLE orders ADD COLUMN placed timestamp NULL DEFAULT CURRENT_TIMESTAMP")
    site.execute("INSERT INTO orders (id) VALUES (4)")
    assert "placed" in mirror.wait_for_table("orders", "needs-resync")["error"]

    mirror.post("resync")

    mirror.wait_until_equal("orders")
    assert mirror.wait_for_table("orders", "live")["error"] is None


@on(*DIRECT)
def test_direct_mode_reloads_a_table_that_was_rewritten(site):
    mirror = site.copy(ORDERS, "orders")

    for change in [
        "RENAME COLUMN quantity TO amount",
        "ADD COLUMN luck float8 DEFAULT random()",
        "ALTER COLUMN amount TYPE text USING amount || ' pieces'",
    ]:
        site.execute(f"ALTER TABLE orders {change}")
        mirror.wait_until_equal("orders")


@on(*POSTGRES)
def test_names_of_any_spelling_and_tables_of_two_schemas(site):
    odd = 'Odd "name" `é`'
    tables = f"""{ORDERS};
        CREATE SCHEMA archive;
        CREATE TABLE archive.orders (id integer PRIMARY KEY, year integer);
        CREATE TABLE "Odd ""name"" `é`" ("the id" integer PRIMARY KEY, "Select" text, "_version" integer);
        INSERT INTO archive.orders VALUES (1, 1999);
        INSERT INTO "Odd ""name"" `é`" VALUES (1, 'a', 1)
    """
    mirror = site.copy(tables, "orders", odd)
    site.execute("""UPDATE archive.orders SET year = 2000; UPDATE "Odd ""name"" `é`" SET "Select" = 'b' """)

    mirror.wait_until_equal("archive_orders", "SELECT * FROM archive.orders")
    mirror.wait_until_equal(odd)
    mirror.wait_until_equal("orders")
