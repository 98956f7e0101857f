"""When accepted records are written, and what senders hear when there is no room."""

import time

from tests.harness.fleet import NO_FLUSH, QUICK_FLUSH
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import execution
from tests.harness.recount import assert_matches_recount
from tests.harness.waiting import wait_until


def executions(count, **members):
    return [execution(**members) for _ in range(count)]


def test_a_request_that_does_not_fit_now_gets_503_and_none_of_it_is_kept(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url, "ingestion.buffer-capacity": 10})
    stall = proxy.inject(Fault.HOLD_REQUEST, is_insert)
    seven, five, three = executions(7), executions(5), executions(3)
    wadi.send(*seven)

    refusal = wadi.api.post("/data/executions", five).expect(503)
    wadi.send(*three)

    assert refusal.json()["error"]
    assert int(refusal.headers["Retry-After"]) >= 1
    assert wadi.counters()["received"] == 10
    stall.release()
    wadi.wait_until_stored()
    assert_matches_recount(wadi, seven + three)
    wadi.store(*five)
    assert_matches_recount(wadi, seven + three + five)


def test_the_buffer_is_bounded_in_bytes_too(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url, "ingestion.buffer-bytes": 2_000_000})
    proxy.inject(Fault.HOLD_REQUEST, is_insert)

    statuses = [wadi.api.post("/data/executions", execution(inputBody="x" * 600_000)).status for _ in range(5)]

    assert statuses == [202, 202, 202, 503, 503]


def test_a_request_that_could_never_fit_gets_413(fleet):
    wadi = fleet.start({"ingestion.buffer-capacity": 10, "ingestion.buffer-bytes": 2_000_000})
    fitting = executions(10)

    assert wadi.api.post("/data/executions", executions(11)).expect(413).json()["error"]
    assert wadi.api.post("/data/executions", executions(5, inputBody="x" * 600_000)).expect(413).json()["error"]

    wadi.store(*fitting)
    assert_matches_recount(wadi, fitting)


def test_records_wait_until_the_batch_is_full(fleet):
    wadi = fleet.start(NO_FLUSH | {"ingestion.batch-size": 10})
    records = executions(10)

    wadi.send(*records[:9])
    time.sleep(0.5)
    assert wadi.counters()["waiting"] == 9
    assert wadi.counters()["lagMs"] >= 500

    wadi.store(records[9])
    assert_matches_recount(wadi, records)


def test_a_lone_record_is_written_with_default_settings(fleet):
    wadi = fleet.create()
    del wadi.settings["ingestion.flush-interval-ms"]
    record = execution()

    wadi.start().send(record)

    wait_until(lambda: wadi.api.get(f"/executions/{record['executionId']}").status == 200, "the record", timeout=30)


def test_sigterm_stores_what_waits_and_exits_with_zero(fleet):
    wadi = fleet.start(NO_FLUSH)
    wadi.send(*executions(25))

    assert wadi.stop() == 0

    assert not (wadi.data_dir / "server-url").exists()
    assert wadi.cli("sql", "SELECT count() FROM executions").stdout == "25\n"


def test_acknowledged_records_survive_a_kill_before_any_insert(fleet):
    wadi = fleet.start(NO_FLUSH)
    records = executions(25)
    wadi.send(*records)

    wadi.settings |= QUICK_FLUSH
    wadi.crash_and_restart().wait_until_stored()

    assert_matches_recount(wadi, records)
