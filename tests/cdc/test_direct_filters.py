"""Direct mode honours the keys of a connector file that shape data, by copy and by stream."""

import pytest

from tests.cdc.sites import DIRECT, ORDERS, differences, on
from tests.harness.cdc import quoted

PEOPLE = """
    CREATE TABLE people (id integer PRIMARY KEY, name text, secret text);
    INSERT INTO people VALUES (1, 'copied', 'hidden-1')
"""
THREE_TABLES = f"""{ORDERS}; {PEOPLE};
    CREATE SCHEMA archive;
    CREATE TABLE archive.orders_old (id integer PRIMARY KEY);
    INSERT INTO archive.orders_old VALUES (1)
"""


def everything_stored(site, mirror):
    names = site.clickhouse.column(f"SHOW TABLES FROM {quoted(mirror.database)}")
    return b"".join(site.clickhouse.query(f"SELECT * FROM {mirror.view(name)}", "TSV") for name in names)


COLUMN_RULES = {
    "column.exclude.list": (r"public\.people\.sec.*", "id, name"),
    "column.include.list": ("public.people.id, public.people.NAME", "id, name"),
    "column.mask.with.5.chars": ("public.people.secret", "id, name, '*****' AS secret"),
    "column.truncate.to.3.chars": ("public.people.secret", "id, name, 'hid' AS secret"),
}


@on("direct-postgres18")
@pytest.mark.parametrize("key", COLUMN_RULES)
def test_a_hidden_value_never_reaches_the_copy(site, key):
    value, columns = COLUMN_RULES[key]
    site.execute(f"{PEOPLE}; ALTER TABLE people REPLICA IDENTITY FULL")
    mirror = site.start({key: value})
    mirror.wait_until_equal("people", f"SELECT {columns} FROM people")
    site.execute("""
        INSERT INTO people VALUES (2, 'streamed', 'hidden-2'), (3, 'deleted', 'hidden-3');
        DELETE FROM people WHERE id = 3
    """)

    mirror.wait_until_equal("people", f"SELECT {columns} FROM people")
    stored = everything_stored(site, mirror)
    assert b"streamed" in stored
    assert b"hidden" not in stored
    assert differences(mirror) == []


@on("direct-postgres15")
def test_excluding_the_key_halts_the_table_rather_than_collapse_its_rows(site):
    site.execute(ORDERS)
    mirror = site.start({"column.exclude.list": "public.orders.id"})

    assert "key" in mirror.wait_for_table("public.orders", "halted")["error"]


TABLE_RULES = {
    "table.include.list": ("public.orders", ["public.orders"]),
    "table.exclude.list": (r"public.peo.*,archive\..*", ["public.orders"]),
    "schema.include.list": ("public", ["public.orders", "public.people"]),
    "schema.exclude.list": ("archive", ["public.orders", "public.people"]),
}


@on("direct-postgres15")
@pytest.mark.parametrize("key", TABLE_RULES)
def test_only_the_chosen_tables_are_copied(site, key):
    value, expected = TABLE_RULES[key]
    mirror = site.copy(THREE_TABLES, "orders", config={key: value})
    site.execute("DELETE FROM people; DELETE FROM archive.orders_old; DELETE FROM orders WHERE id = 1")

    mirror.wait_until_equal("orders")
    assert sorted(table["source"] for table in mirror.status()["tables"]) == expected


@on("direct-postgres15")
@pytest.mark.parametrize("mode", ["no_data", "never"])
def test_without_a_snapshot_only_changes_arrive(site, mode):
    site.execute(ORDERS)
    mirror = site.start({"snapshot.mode": mode})
    mirror.wait_for(lambda: (site.source.slot_state() or {}).get("confirmed_flush_lsn"), "the slot to be made")
    mirror.wait_for_state("running")
    site.execute("INSERT INTO orders VALUES (4, 'streamed', 4)")

    mirror.wait_until_equal("orders", "SELECT * FROM orders WHERE id = 4")


@on(*DIRECT)
def test_row_filters_and_column_lists_of_the_publication_hold(site):
    site.execute(f"""{PEOPLE};
        INSERT INTO people VALUES (100, 'filtered', 'hidden-100');
        CREATE PUBLICATION "Some" FOR TABLE people (id, name) WHERE (id < 100)
    """)
    mirror = site.start({"publication.name": "Some"})
    published = "SELECT id, name FROM people WHERE id < 100"
    mirror.wait_until_equal("people", published)
    site.execute("""
        INSERT INTO people VALUES (2, 'streamed', 'hidden-2'), (200, 'filtered', 'hidden-200');
        UPDATE people SET id = 101 WHERE id = 1;
        UPDATE people SET id = 3 WHERE id = 100
    """)

    mirror.wait_until_equal("people", published)
    assert differences(mirror) == []


@on("direct-postgres15")
def test_the_names_of_publication_and_slot_default_to_debeziums(site):
    site.source.slot = "debezium"
    tables = f"{ORDERS}; ALTER PUBLICATION wadi RENAME TO dbz_publication"
    site.copy(tables, "orders", config={"publication.name": None, "slot.name": None})

    assert site.source.slot_state()["plugin"] == "pgoutput"
