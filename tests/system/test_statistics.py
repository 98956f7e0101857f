"""Edges of the statistics: windows, empty input, trends, SLA thresholds and expired raw data."""

import pytest

from tests.harness.commands import output_of
from tests.harness.expected_statistics import Percentile
from tests.harness.records import (
    DAY,
    HOUR,
    MINUTE,
    epoch_ms,
    execution,
    failed_execution,
    minutes_ago,
    now_ms,
    running,
    unique,
    window,
)
from tests.harness.waiting import wait_until


@pytest.fixture
def application():
    return unique("app-")


def test_a_window_is_widened_to_whole_minutes_and_excludes_its_end(shared_wadi, application):
    start = minutes_ago(10)
    offsets = [-1, 0, MINUTE - 1, MINUTE]
    shared_wadi.store(*(execution(applicationId=application, startTime=start + offset) for offset in offsets))

    def total(first, end):
        return shared_wadi.get("/search/stats", window(start + first, start + end), application=application)[
            "totalCount"
        ]

    assert [total(0, MINUTE), total(30_000, 30_001), total(0, MINUTE + 1), total(-1, MINUTE)] == [2, 2, 3, 3]


def test_windows_default_to_a_day_and_the_punchcards_to_a_week(shared_wadi, application):
    ages = [0, 23 * HOUR, 25 * HOUR, 6 * DAY, 8 * DAY]
    shared_wadi.store(*(execution(applicationId=application, startTime=now_ms() - age - 1) for age in ages))

    stats = shared_wadi.get("/search/stats", application=application)
    punchcard = shared_wadi.get("/search/stats/punchcard", application=application)

    assert (stats["totalCount"], stats["prevTotalCount"]) == (2, 1)
    assert sum(cell["totalCount"] for cell in punchcard) == 4


def test_without_finished_executions_there_is_no_compliance(shared_wadi, application):
    shared_wadi.store(running(execution(applicationId=application)))

    stats = shared_wadi.get("/search/stats", application=application)

    assert (stats["totalCount"], stats["activeCount"], stats["slaCompliance"]) == (1, 1, None)


def test_a_series_includes_its_empty_buckets(shared_wadi, application):
    start = minutes_ago(24 * 60)
    shared_wadi.store(execution(applicationId=application, startTime=start + 5 * HOUR))

    buckets = shared_wadi.get("/search/stats/timeseries", window(start, start + DAY), application=application)[
        "buckets"
    ]

    assert [epoch_ms(bucket["time"]) for bucket in buckets] == list(range(start, start + DAY, HOUR))
    assert [bucket["totalCount"] for bucket in buckets] == [0] * 5 + [1] + [0] * 18


def test_percentiles_of_a_long_tail_are_within_two_percent(shared_wadi, application):
    durations = [int(1.004**n) for n in range(5000)]
    for share in (durations[::2], durations[1::2]):
        shared_wadi.store(*(execution(applicationId=application, durationMs=duration) for duration in share))

    stats = shared_wadi.get("/search/stats", application=application)

    assert [stats[f"p{n}LatencyMs"] for n in (50, 95, 99)] == [Percentile(durations, n / 100) for n in (50, 95, 99)]


@pytest.mark.parametrize(
    ("earlier", "recent", "trend"),
    [(10, 13, "rising"), (10, 12, "stable"), (10, 8, "stable"), (10, 7, "falling"), (0, 1, "rising"), (0, 0, "stable")],
)
def test_an_errors_trend_compares_the_last_five_minutes_with_the_five_before(
    shared_wadi, application, earlier, recent, trend
):
    end = minutes_ago(30)
    starts = [end - 10 * MINUTE - 1] + [end - 5 * MINUTE - 1] * earlier + [end - 5 * MINUTE] * recent
    shared_wadi.store(*(failed_execution(applicationId=application, startTime=s) for s in starts))

    [error] = shared_wadi.get("/search/errors/top", window(end - HOUR, end), application=application)

    assert (error["count"], error["velocity"], error["trend"]) == (len(starts), pytest.approx(recent / 5), trend)


@pytest.mark.parametrize(
    "params",
    [{"from": "yesterday"}, window(now_ms(), now_ms() - HOUR), {"buckets": 0}, {"buckets": 10**9}],
    ids=["no instant", "backwards", "no buckets", "too many buckets"],
)
def test_a_wrong_window_gets_400(shared_wadi, params):
    assert shared_wadi.api.get("/search/stats/timeseries", params).expect(400).json()["error"]


def test_the_narrowest_stored_threshold_applies_and_outlives_a_restart(wadi):
    routes = [("shop", "orders"), ("shop", "refunds"), ("billing", "invoices")]
    wadi.store(*(execution(applicationId=a, routeId=r, durationMs=d) for a, r in routes for d in (50, 51, 300, 1000)))
    for threshold in (
        {"thresholdMs": 1000},
        {"routeId": "orders", "thresholdMs": 7},
        {"routeId": "orders", "thresholdMs": 50},
    ):
        wadi.api.request("PUT", "/sla/thresholds", body={"application": "shop"} | threshold).expect(200, 204)

    def compliant(**params):
        return {name: entry["compliant"] for name, entry in wadi.get("/search/stats/sla", params).items()}

    wadi.crash_and_restart()
    assert compliant(groupBy="route") == {"orders": 1, "refunds": 4, "invoices": 3}
    assert compliant(groupBy="application") == {"shop": 5, "billing": 3}
    assert compliant(groupBy="application", thresholdMs=51) == {"shop": 4, "billing": 2}
    assert wadi.get("/search/stats", application="shop")["slaCompliance"] == 62.5
    assert sorted(threshold["thresholdMs"] for threshold in wadi.get("/sla/thresholds")) == [50, 1000]

    wadi.api.request("DELETE", "/sla/thresholds", params={"application": "shop", "routeId": "orders"}).expect(204)
    assert compliant(groupBy="route")["orders"] == 4


def test_a_window_beyond_the_raw_retention_gets_what_rollups_know_and_no_false_zero(fleet):
    wadi, start = fleet.start({"clickhouse.ttl-days": 90}), minutes_ago(60 * 24 * 60)
    wadi.store(execution(startTime=start, durationMs=1234), failed_execution(startTime=start, durationMs=5000))
    wadi.settings["clickhouse.ttl-days"] = 10
    output_of(wadi.restart().cli("retention", "apply", "--yes"))
    wait_until(lambda: wadi.scalar("SELECT count() FROM executions") == 0, "raw rows to expire")

    stats = wadi.get("/search/stats", window(start, start + HOUR), thresholdMs=1234)

    known = {"totalCount": 2, "failedCount": 1, "avgDurationMs": 3117, "maxDurationMs": 5000}
    assert {name: stats[name] for name in known} == known
    for name, true_value in {"slaCompliance": 50, "activeErrorTypes": 1}.items():
        assert stats[name] == (None if name in stats["unavailable"] else true_value)
