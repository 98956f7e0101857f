"""A batch of spans is cut short at each of its inserts, and stored again."""

import random
import threading
import time
from contextlib import suppress

import pytest

from tests.harness.client import CONNECTION_ERRORS
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import MINUTE, execution, now_ms
from tests.harness.waiting import wait_until
from tests.otlp.exports import failure, send, span, store
from tests.otlp.trees import assert_holds_exactly, random_trace


def three_batches():
    """The second joins waiting spans, brings late ones and a repeat, and leaves one waiting for the third."""
    early, late, last = span("early"), span("late"), span("last")
    waiting, added = span("waiting", late, attributes={"a": 1}), span("added", early, **failure("Oops", "it broke"))
    return (
        [early, waiting, span("below", added)],
        [late, added, early, span("inline", late), span("orphan", last)],
        [last],
    )


@pytest.mark.parametrize(
    "fault", [Fault.DROP_REQUEST, Fault.DROP_REPLY, Fault.HOLD_REPLY], ids=lambda f: f.name.lower()
)
def test_a_fault_or_a_kill_at_any_insert_leaves_each_span_once(http_fleet, clickhouse, proxy, fault):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    before, middle, after = three_batches()
    store(wadi, before)
    earlier = sum(map(is_insert, proxy.requests))
    store(wadi, middle)
    inserts = sum(map(is_insert, proxy.requests)) - earlier
    store(wadi, after)
    sent = before + middle + after
    assert inserts >= 7

    for skip in range(inserts):
        before, middle, after = three_batches()
        store(wadi, before)
        rule = proxy.inject(fault, is_insert, skip=skip)
        send(wadi, middle)
        if fault == Fault.HOLD_REPLY:
            wait_until(lambda rule=rule: rule.hits, "the insert")
            wadi.kill()
            rule.release()
            # The replay must cope with a merge that has replaced the waiting rows.
            clickhouse.execute(f"OPTIMIZE TABLE {wadi.database}.loose_spans FINAL")
            wadi.start()
        wadi.wait_until_stored()
        assert rule.hits
        store(wadi, after)
        sent += before + middle + after

    assert_holds_exactly(wadi, sent)


def test_a_replay_does_not_take_a_batchs_json_executions_for_its_spans(http_fleet, proxy):
    wadi = http_fleet.start(
        {"clickhouse.url": proxy.url, "ingestion.batch-size": 2, "ingestion.flush-interval-ms": 60_000}
    )
    start = now_ms() - MINUTE
    rule = proxy.inject(
        Fault.DROP_REQUEST, lambda request: is_insert(request) and "direct_executions" in request.text, skip=1
    )

    wadi.send(execution(startTime=start))
    store(wadi, [span("order", start=start)])

    assert rule.hits
    assert wadi.scalar("SELECT count() FROM executions") == wadi.get("/search/stats")["totalCount"] == 2


def test_random_kills_while_spans_arrive_out_of_order(wadi, seed, request):
    chance, stop = random.Random(seed), threading.Event()
    spans, unsent = [], []

    def deliver(some):
        def accepted():
            with suppress(*CONNECTION_ERRORS):
                send(wadi, some)
                return True

        wait_until(accepted, "a 200", timeout=180)

    def export_until_stopped():
        while not stop.wait(0.03):
            trace = random_trace(chance, now_ms() - MINUTE)
            spans.extend(trace)
            unsent.extend(trace)
            chance.shuffle(unsent)
            deliver([unsent.pop() for _ in range(len(unsent) // 4)] + chance.choices(spans, k=2))

    exporter = threading.Thread(target=export_until_stopped)
    exporter.start()
    try:
        for _ in range(request.config.getoption("--kills") // 4):
            time.sleep(chance.uniform(0.2, 1))
            wadi.crash_and_restart()
    finally:
        stop.set()
        exporter.join()
    store(wadi, unsent)

    assert_holds_exactly(wadi, spans)
