"""Start-up creates what is missing, verifies what exists, and never resets data."""

import random
import re
import time

import pytest

from tests.harness.commands import failure_of, output_of
from tests.harness.definitions import table_definitions
from tests.harness.proxy import Fault
from tests.harness.records import execution, step
from tests.harness.recount import ROLLUP_KEYS, assert_matches_recount
from tests.harness.waiting import wait_until

USER_TABLES = [
    *("executions", "processor_executions", "route_diagrams", "agent_metrics", "agent_events", "logs", "rejects"),
    *("route_catalog", *ROLLUP_KEYS),
]


def schema(wadi):
    tables = wadi.column(f"SELECT create_table_query FROM system.tables WHERE database = '{wadi.database}'")
    tenant = wadi.settings.get("tenant", "default")
    return sorted(definition.replace(tenant, "TENANT") for definition in tables)


def assert_whole(wadi, clean_schema):
    record = execution(processors=[step("a")])
    wadi.store(record)
    assert schema(wadi) == clean_schema
    assert_matches_recount(wadi, [record])


def changes_schema(request):
    return bool(re.search(r"\b(CREATE|ALTER|INSERT INTO)\b", request.text))


def test_the_documented_tables_exist_with_tenant_and_environment(shared_wadi):
    for table in USER_TABLES:
        columns = "tenant_id" if table == "rejects" else "tenant_id, environment"
        assert shared_wadi.sql(f"SELECT {columns} FROM {table}") == []


def test_instants_are_utc_and_at_least_milliseconds(shared_wadi):
    types = shared_wadi.column(
        f"""SELECT DISTINCT type FROM system.columns
            WHERE database = '{shared_wadi.database}' AND type LIKE '%DateTime%' AND name != 'minute'"""
    )

    assert types
    assert [name for name in types if not re.search(r"DateTime64\([3-9], 'UTC'\)", name)] == []


def test_raw_tables_expire_as_whole_parts_and_diagrams_never(shared_wadi):
    engines = dict(table_definitions(shared_wadi))

    for table in ("direct_executions", "tracked_executions", "rejects"):
        assert "toIntervalDay(30)" in engines[table]
        assert "ttl_only_drop_parts = 1" in engines[table]
    assert [name for name, engine in engines.items() if "diagram" in name and "TTL" in engine] == []


def test_init_can_be_repeated_and_keeps_the_data(fleet):
    wadi, record = fleet.create(), execution()
    output_of(wadi.cli("init"))
    wadi.start().store(record)
    before = schema(wadi), wadi.sql("SELECT * FROM schema_migrations ORDER BY ALL")

    output_of(wadi.cli("init"))
    wadi.stop()
    output_of(wadi.cli("init"))

    assert (schema(wadi.start()), wadi.sql("SELECT * FROM schema_migrations ORDER BY ALL")) == before
    assert_matches_recount(wadi, [record])


def test_init_fails_while_clickhouse_is_away(http_fleet, proxy):
    proxy.inject(Fault.DROP_REQUEST, times=None)

    assert "ClickHouse" in failure_of(http_fleet.create({"clickhouse.url": proxy.url}).cli("init"))


def test_servers_that_start_at_once_on_an_empty_clickhouse_agree(http_fleet):
    clean_schema = schema(http_fleet.start())
    first = http_fleet.create()
    servers = [first, *(http_fleet.create({"tenant": first.settings["tenant"]}) for _ in range(2))]
    records = [execution() for _ in servers]

    for server in servers:
        server.launch()
    for server, record in zip(servers, records, strict=True):
        server.wait_until_serving().store(record)

    assert schema(first) == clean_schema
    assert_matches_recount(first, records)


def test_a_migration_killed_after_any_statement_is_resumed(http_fleet, proxy):
    clean_schema = schema(http_fleet.start({"clickhouse.url": proxy.url}))
    statements = sum(map(changes_schema, proxy.requests))
    assert statements > 5

    for completed in sorted({*range(1, statements, statements // 5), statements - 1}):
        wadi = http_fleet.create({"clickhouse.url": proxy.url})
        rule = proxy.inject(Fault.HOLD_REPLY, changes_schema, skip=completed)
        wadi.launch()
        wait_until(lambda rule=rule: rule.hits, "the statement")

        assert_whole(wadi.crash_and_restart(), clean_schema)
        wadi.kill()


def test_kills_during_the_first_start_of_the_embedded_engine_do_no_harm(embedded_fleet, seed):
    chance, started = random.Random(seed), time.monotonic()
    clean_schema = schema(embedded_fleet.start())
    seconds_to_start = time.monotonic() - started
    wadi = embedded_fleet.create()

    for share in sorted(chance.uniform(0.2, 0.9) for _ in range(5)):
        wadi.launch()
        time.sleep(share * seconds_to_start)
        assert wadi.running
        wadi.kill()

    assert_whole(wadi.start(), clean_schema)


@pytest.mark.parametrize(
    ("change", "column"),
    [("DROP COLUMN span_id", "span_id"), ("MODIFY COLUMN span_id Nullable(String)", "span_id")],
)
def test_a_changed_table_stops_start_up_and_keeps_its_rows(http_fleet, clickhouse, change, column):
    wadi = http_fleet.start()
    wadi.store(execution())
    wadi.stop()
    table = f"{wadi.database}.direct_executions"
    clickhouse.execute(f"ALTER TABLE {table} {change}")

    for message in (wadi.refusal_to_start(), failure_of(wadi.cli("init"))):
        assert "direct_executions" in message
        assert column in message
    assert clickhouse.scalar(f"SELECT count() FROM {table}") == 1


@pytest.mark.parametrize("name", ["direct_executions", "executions", "stats_1m_app"])
def test_someone_elses_table_of_the_same_name_is_left_alone(http_fleet, clickhouse, name):
    wadi = http_fleet.create()
    table = f"{wadi.database}.{name}"
    clickhouse.execute(f"CREATE DATABASE {wadi.database}")
    clickhouse.execute(f"CREATE TABLE {table} ENGINE = MergeTree ORDER BY number AS SELECT * FROM numbers(3)")

    assert name in wadi.refusal_to_start()
    assert clickhouse.column(f"SELECT number FROM {table} ORDER BY number") == [0, 1, 2]


def test_a_table_with_another_sort_key_stops_start_up(http_fleet, clickhouse):
    wadi = http_fleet.create()
    output_of(wadi.cli("init"))
    table = f"{wadi.database}.direct_executions"
    clickhouse.execute(f"CREATE TABLE {table}_new AS {table} ENGINE = MergeTree ORDER BY route_id")
    clickhouse.execute(f"DROP TABLE {table} SYNC")
    clickhouse.execute(f"RENAME TABLE {table}_new TO {table}")

    assert "direct_executions" in wadi.refusal_to_start()
