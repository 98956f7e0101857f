"""What an operator can alert on."""

import pytest

from tests.harness.agents import Agent
from tests.harness.prometheus import scrape, values
from tests.harness.proxy import Fault
from tests.harness.records import HOUR, execution, failed_execution, now_ms
from tests.harness.waiting import wait_until


def test_ingestion_is_counted_by_outcome_and_rejects_by_reason(wadi):
    repeated = execution()
    records = [repeated, repeated, execution(), execution(status=None), execution(chunkSeq=1), execution(chunkSeq=2)]
    wadi.api.post("/data/executions", records).expect(202)
    wadi.wait_until_stored()

    samples = scrape(wadi)

    for outcome, count in {"received": 6, "stored": 2, "duplicate": 1}.items():
        assert values(samples, f"wadi_records_{outcome}_total", feed="executions") == [count]
    assert sorted(values(samples, "wadi_rejects_total", feed="executions")) == [1, 2]
    assert sum(values(samples, "wadi_flush_seconds_count")) >= 1
    assert values(samples, "wadi_clickhouse_up") == [1]


def test_an_outage_shows_as_a_growing_buffer(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    proxy.inject(Fault.DROP_REQUEST, times=None)
    wadi.send(execution(), execution())

    wait_until(lambda: values(scrape(wadi), "wadi_clickhouse_up") == [0], "the outage to show")

    samples = scrape(wadi)
    assert sum(values(samples, "wadi_buffer_records")) == 2
    assert sum(values(samples, "wadi_buffer_bytes")) > 0


def test_each_route_has_its_recent_failures_and_latency(wadi):
    route = 'a "quoted"\\route'
    wadi.store(
        execution(routeId=route, durationMs=100),
        failed_execution(routeId=route, durationMs=2000),
        failed_execution(routeId=route, startTime=now_ms() - HOUR),
        execution(),
    )

    samples = wait_until(lambda: [s for s in scrape(wadi) if s.labels.get("route") == route], "the route's samples")

    assert values(samples, "wadi_route_recent_executions", application="shop") == [2]
    assert values(samples, "wadi_route_recent_failures") == [1]
    assert values(samples, "wadi_route_recent_sla_ratio") == [0.5]
    assert values(samples, "wadi_route_recent_latency_seconds", quantile="0.99") == [pytest.approx(2, rel=0.02)]


def test_agents_are_counted_by_state(wadi):
    agents = [Agent(wadi, applicationId="shop") for _ in range(3)]
    agents[0].deregister()

    samples = scrape(wadi)

    for status, count in {"LIVE": 2, "STALE": 0, "DEAD": 0, "SHUTDOWN": 1}.items():
        assert values(samples, "wadi_agents", application="shop", status=status) == [count]
