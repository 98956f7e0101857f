"""An execution counts once, whatever its agent sends and in whatever order."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.records import DAY, execution, failed_execution, iso, minutes_ago, running, step, unique
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records

ORDERS = sorted(set(itertools.permutations(["running", "running", "finished", "finished"])))


def counts(wadi, application):
    stats = wadi.get("/search/stats", application=application)
    return stats["totalCount"], stats["activeCount"], stats["failedCount"]


@pytest.mark.parametrize("between", ["wait_until_stored", "restart", "crash_and_restart"])
def test_reports_in_any_order_and_separate_batches_count_once(wadi, between):
    finished = {order: execution(applicationId="-".join(order), processors=[step("a")]) for order in ORDERS}
    sent = []

    for turn in range(4):
        batch = [running(record) if order[turn] == "running" else record for order, record in finished.items()]
        wadi.store(*batch)
        sent += batch
        getattr(wadi, between)()

        for order, record in finished.items():
            active = 0 if "finished" in order[: turn + 1] else 1
            assert counts(wadi, record["applicationId"]) == (1, active, 0), (order, turn)
        assert_matches_recount(wadi, sent)


@pytest.mark.parametrize("order", ORDERS, ids="-".join)
def test_reports_in_any_order_in_one_request_count_once(shared_wadi, order):
    finished = execution(applicationId=unique("app-"))

    shared_wadi.store(*(running(finished) if report == "running" else finished for report in order))

    assert counts(shared_wadi, finished["applicationId"]) == (1, 0, 0)
    assert shared_wadi.get(f"/executions/{finished['executionId']}")["status"] == "COMPLETED"


@pytest.mark.parametrize("together", [True, False], ids=["one request", "two batches"])
def test_the_first_finished_record_stands(shared_wadi, together):
    first = failed_execution(applicationId=unique("app-"), durationMs=10)
    second = first | {"status": "COMPLETED", "durationMs": 99, "routeId": "another"}

    for batch in [[first, second]] if together else [[first], [second]]:
        shared_wadi.store(*batch)

    detail = shared_wadi.get(f"/executions/{first['executionId']}")
    assert (detail["status"], detail["durationMs"]) == ("FAILED", 10)
    assert counts(shared_wadi, first["applicationId"]) == (1, 0, 1)


def test_each_part_of_the_identity_tells_executions_apart(shared_wadi):
    original = execution()
    changes = [{"environmentId": "staging"}, {"applicationId": "billing"}, {"startTime": original["startTime"] + 1}]

    shared_wadi.store(original)
    shared_wadi.store(*(original | change for change in changes))

    assert shared_wadi.scalar(f"SELECT count() FROM executions WHERE execution_id = '{original['executionId']}'") == 4


def test_a_resend_from_another_instance_in_another_notation_is_a_repeat(shared_wadi):
    original = execution(applicationId=unique("app-"))

    shared_wadi.store(original)
    shared_wadi.store(
        original | {"instanceId": "node-2", "startTime": iso(original["startTime"]), "environmentId": "default"}
    )

    assert counts(shared_wadi, original["applicationId"]) == (1, 0, 0)


def test_batches_with_identical_sums_are_all_counted(wadi):
    records = [execution(startTime=start, processors=[step("a")]) for start in [minutes_ago(2)] * 3]

    for record in records:
        wadi.store(record)

    assert_matches_recount(wadi, records)


def test_weeks_old_records_resent_after_a_restart_are_repeats(wadi, seed):
    records = recent_records(1500, seed, span_ms=20 * DAY)
    wadi.store(*records[:1200])
    wadi.restart()

    wadi.store(*records)

    assert_matches_recount(wadi, records)


def test_agents_that_send_the_same_records_at_once_count_them_once(wadi, seed):
    records = recent_records(600, seed)
    requests = [records[first : first + 20] for first in range(0, len(records), 20) for _ in range(4)]

    with ThreadPoolExecutor(8) as senders:
        list(senders.map(lambda request: wadi.send(*request), requests))
    wadi.wait_until_stored()

    assert_matches_recount(wadi, records)


def test_the_recount_notices_any_difference(embedded_fleet):
    wadi = embedded_fleet.start()
    kept, other = execution(processors=[step("a")]), execution()
    wadi.store(kept, other)

    for wrong, table in [
        ([kept], "executions"),
        ([kept, other, execution()], "stats_1m_all"),
        ([kept, running(other)], "stats_1m_route"),
        ([kept | {"processors": [step("a", durationMs=6)]}, other], "stats_1m_processor_detail"),
    ]:
        with pytest.raises(AssertionError, match=f"FROM {table}"):
            assert_matches_recount(wadi, wrong)
