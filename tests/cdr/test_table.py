"""The table's definition, the identity of a record, and retention."""

import re

import pytest

from tests.cdr.calls import call, database, stored, stored_ids, table
from tests.harness.commands import output_of
from tests.harness.definitions import table_definitions
from tests.harness.fleet import NO_FLUSH
from tests.harness.records import DAY, now_ms, unique


def definition(wadi):
    return dict(table_definitions(wadi, database(wadi)))["cdr_records"]


def test_init_creates_the_specified_table_and_serving_alone_does_not(wadi):
    assert database(wadi) not in wadi.column("SELECT name FROM system.databases")

    output_of(wadi.cli("init"))

    assert definition(wadi).startswith(
        "ReplacingMergeTree(processed_at) PARTITION BY toYYYYMM(session_start_time) "
        "ORDER BY (service_type, radio_access_type, cell_id, session_start_time, msisdn, cdr_id) "
        "TTL session_start_time + toIntervalDay(90) SETTINGS"
    )
    assert "index_granularity = 8192" in definition(wadi)
    assert wadi.scalar(f"SELECT toTypeName(any(source_ip)) FROM {table(wadi)}") == "IPv4"


def test_a_replay_is_one_row_and_another_raw_id_is_another(wadi):
    first = call(raw_id="call-1")
    twin = first | {"raw_id": "call-2"}

    wadi.store(first, twin, first, feed="cdr")
    wadi.store(twin, first, feed="cdr")

    assert stored_ids(wadi) == ["call-1", "call-2"]
    assert wadi.scalar(f"SELECT countIf(cdr_id != xxh3(raw_id)) FROM {table(wadi)}") == 0
    assert wadi.counters("cdr").items() >= {"received": 5, "duplicate": 1}.items()


def test_a_correction_replaces_only_with_the_same_sorting_key_also_after_merges(http_fleet, clickhouse):
    wadi = http_fleet.start()
    record = call(cell_id="a", duration_seconds=10)
    wadi.store(record, feed="cdr")
    wadi.store(record | {"duration_seconds": 15}, record | {"duration_seconds": 20}, feed="cdr")
    wadi.store(record | {"cell_id": "b"}, feed="cdr")

    clickhouse.execute(f"OPTIMIZE TABLE {table(wadi)} FINAL")

    assert wadi.tuples(f"SELECT cell_id, duration_seconds FROM {table(wadi)} ORDER BY 1") == [("a", 20), ("b", 10)]


def test_acknowledged_records_survive_a_kill(fleet):
    wadi = fleet.start(NO_FLUSH)
    records = [call(raw_id=f"call-{number}", session_start_time=now_ms() - number * 9 * DAY) for number in range(9)]
    wadi.send(*records, feed="cdr")
    wadi.settings["ingestion.flush-interval-ms"] = 20

    wadi.crash_and_restart().wait_until_stored()

    assert stored_ids(wadi) == [record["raw_id"] for record in records]


@pytest.mark.parametrize(
    ("original", "changed", "difference"),
    [
        (r"ORDER BY \(service_type, ", "ORDER BY (", "its sorting key is"),
        (r"ReplacingMergeTree\(processed_at\)", "MergeTree", "its engine is 'MergeTree'"),
        ("`source_ip` IPv4", "`source_ip` String", "column source_ip is 'String', not 'IPv4'"),
    ],
)
def test_another_table_stops_start_up_and_keeps_its_rows(http_fleet, clickhouse, original, changed, difference):
    wadi = http_fleet.create()
    output_of(wadi.cli("init"))
    statement = clickhouse.scalar(
        f"SELECT create_table_query FROM system.tables WHERE database = '{database(wadi)}' AND name = 'cdr_records'"
    )
    clickhouse.execute(f"DROP TABLE {table(wadi)}")
    clickhouse.execute(re.sub(original, changed, statement))
    clickhouse.execute(f"INSERT INTO {table(wadi)} (raw_id, session_start_time) VALUES ('theirs', now())")

    refusal = wadi.refusal_to_start()

    assert difference in refusal
    assert "SHOW CREATE TABLE" in refusal
    assert "RENAME TABLE" in refusal
    assert clickhouse.column(f"SELECT raw_id FROM {table(wadi)}") == ["theirs"]


def test_a_shorter_retention_waits_for_its_command(fleet):
    wadi = fleet.start({"cdr.ttl-days": 400})
    wadi.store(call(raw_id="new"), call(raw_id="old", session_start_time=now_ms() - 200 * DAY), feed="cdr")
    del wadi.settings["cdr.ttl-days"]

    assert stored_ids(wadi.restart()) == ["new", "old"]
    assert re.search(
        r"cdr_records +from 400 to 90 days, which deletes 1 rows", output_of(wadi.cli("retention", "apply", "--yes"))
    )
    assert stored_ids(wadi) == ["new"]
    assert "toIntervalDay(90)" in definition(wadi)


def test_a_tenant_reads_only_its_own_call_records(http_fleet):
    ours, theirs = http_fleet.start(), http_fleet.start({"tenant": unique("other")})
    ours.store(call(raw_id="ours"), feed="cdr")
    theirs.store(call(raw_id="theirs"), feed="cdr")

    refusal = ours.api.post("/sql", {"query": f"SELECT raw_id FROM {table(theirs)}"}).expect(400)

    assert "not one of this tenant's databases" in refusal.text
    assert [row["raw_id"] for row in stored(ours)] == ["ours"]
