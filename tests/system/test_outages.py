"""ClickHouse stalls, goes away, or leaves the outcome of an insert unknown."""

import time

import pytest

from tests.harness.proxy import Fault, is_insert
from tests.harness.records import DAY, execution, now_ms, running, step
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.waiting import wait_until


def impatient_writer(fleet, url, reader):
    """Gives up on ClickHouse after a second. That is too short for a recount, which `reader` is for."""
    return fleet.start({"tenant": reader.settings["tenant"], "clickhouse.url": url, "clickhouse.timeout-ms": 1000})


def each_insert_of_a_batch(wadi, proxy, sent):
    """Yields how many inserts to skip, and a fresh batch that needs every table, for each insert of such a batch."""

    def batch():
        finished = [execution(startTime=now_ms() - age, processors=[step("a")]) for age in (0, 0, 0, DAY, DAY)]
        announced = [running(finished[0]), running(finished[3])]
        wadi.store(*announced)
        records = [*finished[:2], running(finished[2]), *finished[3:]]
        sent.extend(announced + records)
        return records

    records = batch()
    before = sum(map(is_insert, proxy.requests))
    wadi.store(*records)
    inserts = sum(map(is_insert, proxy.requests)) - before
    assert inserts >= 2, "a batch fills at least a table and a rollup"
    for skip in range(inserts):
        yield skip, batch()


def health_with_clickhouse(wadi, status):
    def probe():
        reply = wadi.api.get("/health")
        return reply.json()["components"]["clickhouse"]["status"] == status and reply

    return wait_until(probe, f"ClickHouse to be reported {status}")


@pytest.mark.parametrize("fault", Fault, ids=lambda fault: fault.name.lower())
def test_a_fault_at_any_insert_of_a_batch_leaves_each_row_once(http_fleet, proxy, fault):
    reader = http_fleet.start()
    wadi, sent = impatient_writer(http_fleet, proxy.url, reader), []

    for skip, records in each_insert_of_a_batch(wadi, proxy, sent):
        rule = proxy.inject(fault, is_insert, skip=skip)
        wadi.store(*records)
        # A held insert reaches ClickHouse only now, after its retry.
        rule.release()
        wait_until(lambda rule=rule: rule.finished, "the failed insert to end")

    assert_matches_recount(reader, sent)


@pytest.mark.parametrize("fault", [Fault.HOLD_REQUEST, Fault.HOLD_REPLY], ids=["before it", "after it"])
def test_a_kill_at_any_insert_of_a_batch_leaves_each_row_once(http_fleet, proxy, fault):
    wadi, sent = http_fleet.start({"clickhouse.url": proxy.url}), []

    for skip, records in each_insert_of_a_batch(wadi, proxy, sent):
        rule = proxy.inject(fault, is_insert, skip=skip)
        wadi.send(*records)
        wait_until(lambda rule=rule: rule.hits, "the insert")
        wadi.crash_and_restart().wait_until_stored()
        rule.release()
        wait_until(lambda rule=rule: rule.finished, "the held insert to end")

    assert_matches_recount(wadi, sent)


def test_a_batch_over_many_days_is_completed_after_a_kill_in_its_middle(http_fleet, proxy, seed):
    wadi = http_fleet.start({"clickhouse.url": proxy.url, "clickhouse.ttl-days": 200})
    records = recent_records(600, seed, span_ms=150 * DAY)
    rule = proxy.inject(Fault.HOLD_REPLY, is_insert)

    wadi.send(*records)
    wait_until(lambda: rule.hits, "the first insert")
    wadi.crash_and_restart().wait_until_stored()

    assert_matches_recount(wadi, records)


def test_a_clickhouse_that_stalls_past_the_timeout_gets_each_row_once(http_fleet, own_clickhouse, seed):
    reader = http_fleet.start({"clickhouse.url": own_clickhouse.url})
    wadi = impatient_writer(http_fleet, own_clickhouse.url, reader)
    records = recent_records(300, seed)
    wadi.store(*records[:100])

    with own_clickhouse.paused():
        wadi.send(*records[100:])
        wait_until(lambda: wadi.get("/status")["lastError"], "a timeout")
        time.sleep(1.5)
    wadi.wait_until_stored()

    assert_matches_recount(reader, records)


def test_a_long_outage_pushes_senders_back_and_drops_nothing(http_fleet, own_clickhouse):
    wadi = http_fleet.start({"clickhouse.url": own_clickhouse.url, "ingestion.buffer-capacity": 100})
    records = [execution() for _ in range(100)]
    own_clickhouse.kill()

    wadi.send(*records)
    assert health_with_clickhouse(wadi, "DOWN").status == 503
    assert wadi.api.get("/search/stats").expect(503).json()["error"]
    wait_until(lambda: wadi.counters()["lagMs"] > 3000, "several retries")
    assert wadi.get("/status")["lastError"]
    wadi.api.post("/data/executions", execution()).expect(503)

    # Neither kind of restart forgets what waits, or that the buffer is full.
    for restart in (wadi.restart, wadi.crash_and_restart):
        assert restart().counters()["waiting"] == 100
        wadi.api.post("/data/executions", execution()).expect(503)

    own_clickhouse.start()
    wadi.wait_until_stored()
    assert health_with_clickhouse(wadi, "UP").expect(200).json()["status"] == "UP"
    assert_matches_recount(wadi, records)


def test_a_first_start_without_clickhouse_accepts_data_and_stores_it_later(http_fleet, proxy, seed):
    outage = proxy.inject(Fault.DROP_REQUEST, times=None)
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    records = recent_records(50, seed)

    wadi.send(*records)
    assert health_with_clickhouse(wadi, "DOWN").expect(503).json()["status"] == "DOWN"
    outage.release()

    wadi.wait_until_stored()
    assert_matches_recount(wadi, records)


def test_a_new_data_directory_recognises_what_clickhouse_already_has(http_fleet, seed):
    records = recent_records(200, seed)
    first = http_fleet.start()
    first.store(*records[:150])
    first.stop()

    replacement = http_fleet.start({"tenant": first.settings["tenant"]})
    replacement.store(*records)

    assert_matches_recount(replacement, records)
