"""Queries that hang keep neither senders nor health checks waiting."""

from concurrent.futures import ThreadPoolExecutor

from tests.harness.proxy import Fault
from tests.harness.records import execution
from tests.harness.waiting import wait_until

NEEDLE = "slowneedle"


def test_ingestion_and_health_go_on_while_every_search_hangs(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    wadi.store(execution())
    hang = proxy.inject(Fault.HOLD_REQUEST, lambda request: NEEDLE in request.text, times=None)

    with ThreadPoolExecutor(64) as users:
        searches = [users.submit(wadi.api.get, "/search/executions", {"text": NEEDLE}) for _ in range(64)]
        try:
            wait_until(lambda: hang.hits, "a search to reach ClickHouse")
            for _ in range(5):
                wadi.store(execution())
                assert wadi.get("/health")["status"] == "UP"
            assert hang.finished == 0
            assert not any(search.done() and search.result().status == 200 for search in searches)
        finally:
            hang.release()

    assert {search.result().status for search in searches} <= {200, 503}


def test_every_read_carries_a_time_and_a_memory_limit(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    wadi.store(execution(applicationId=NEEDLE))

    for path in ("/search/executions", "/search/executions/export", "/search/stats", "/catalog", "/logs"):
        before = len(proxy.requests)
        wadi.api.get(path, {"application": NEEDLE}).expect(200)
        reads = [request.text for request in proxy.requests[before:] if NEEDLE in request.text]

        assert reads, path
        assert all("max_execution_time" in read and "max_memory_usage" in read for read in reads), path
