"""Retention grows at start-up, and shrinks only by an explicit command."""

import pytest

from tests.harness.commands import output_of
from tests.harness.definitions import table_definitions
from tests.harness.records import DAY, execution, iso, metric, now_ms
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.waiting import wait_until


def aged(days):
    return execution(executionId=f"{days} days old", startTime=now_ms() - days * DAY)


def stored_ids(wadi):
    return wadi.column("SELECT execution_id FROM executions ORDER BY start_time DESC")


def test_one_batch_over_150_days_is_stored(fleet, seed):
    wadi = fleet.start({"clickhouse.ttl-days": 200})
    records = recent_records(600, seed, span_ms=150 * DAY)

    wadi.store(*records)

    assert_matches_recount(wadi, records)


def test_a_longer_retention_applies_at_start(fleet):
    wadi, long_from_the_start = fleet.start(), fleet.start({"clickhouse.ttl-days": 90})
    wadi.api.post("/data/executions", aged(60)).expect(400)

    wadi.settings["clickhouse.ttl-days"] = 90
    wadi.restart().store(aged(60))

    assert stored_ids(wadi) == ["60 days old"]
    assert table_definitions(wadi) == table_definitions(long_from_the_start)


def test_a_start_with_a_shorter_retention_or_none_deletes_nothing(fleet):
    wadi = fleet.start({"clickhouse.ttl-days": 90, "clickhouse.stats-ttl-days": 800})
    records = [aged(1), aged(60)]
    wadi.store(*records)
    definitions = table_definitions(wadi)

    wadi.settings |= {"clickhouse.ttl-days": 10, "clickhouse.stats-ttl-days": 20}
    assert table_definitions(wadi.restart()) == definitions
    del wadi.settings["clickhouse.ttl-days"], wadi.settings["clickhouse.stats-ttl-days"]
    assert table_definitions(wadi.restart()) == definitions

    assert_matches_recount(wadi, records)
    assert "wadi retention apply" in wadi.log()


@pytest.mark.parametrize("serving", [False, True], ids=["stopped", "serving"])
def test_a_shorter_retention_deletes_once_it_is_confirmed(fleet, serving):
    wadi = fleet.start({"clickhouse.ttl-days": 90})
    wadi.store(aged(1), aged(60))
    wadi.store(metric(collectedAt=now_ms() - 60 * DAY), feed="metrics")
    definitions = table_definitions(wadi)
    wadi.settings["clickhouse.ttl-days"] = 10

    def apply(*options):
        if serving:
            return wadi.restart().cli("retention", "apply", *options)
        wadi.stop()
        result = wadi.cli("retention", "apply", *options)
        wadi.start()
        return result

    assert "agent_metrics" in apply().stdout
    assert table_definitions(wadi) == definitions

    output_of(apply("--yes"))
    wait_until(lambda: stored_ids(wadi) == ["1 days old"], "old executions to go")
    wait_until(lambda: wadi.scalar("SELECT count() FROM agent_metrics") == 0, "old metrics to go")
    assert wadi.get("/search/stats", {"from": iso(now_ms() - 61 * DAY), "to": iso(now_ms())})["totalCount"] == 2


@pytest.mark.parametrize("key", ["clickhouse.ttl-days", "clickhouse.stats-ttl-days"])
@pytest.mark.parametrize("days", [0, -1, 2**32 + 30])
def test_a_retention_out_of_range_is_refused(embedded_fleet, key, days):
    assert key in embedded_fleet.create({key: days}).refusal_to_start()


def test_a_retention_of_a_hundred_years_never_wraps_around(fleet):
    wadi = fleet.create({"clickhouse.ttl-days": 36_500, "clickhouse.stats-ttl-days": 36_500})
    records = [aged(1), aged(3650)]

    # ClickHouse's 32-bit clock ends in 2106. Refusing is right; taking the value and dropping the data is not.
    if wadi.cli("init").returncode != 0:
        assert "ttl-days" in wadi.refusal_to_start()
    else:
        wadi.start().store(*records)
        assert_matches_recount(wadi.restart(), records)


def test_a_query_without_the_settings_leaves_a_short_retention_alone(fleet):
    wadi = fleet.start({"clickhouse.ttl-days": 7})
    before = table_definitions(wadi)
    wadi.stop()

    short = wadi.settings.pop("clickhouse.ttl-days")
    assert wadi.cli("sql", "SELECT 1").stdout == "1\n"
    wadi.settings["clickhouse.ttl-days"] = short

    assert table_definitions(wadi.start()) == before
