"""A bad record is kept with its reason, and never stops its neighbours."""

import json

import pytest

from tests.harness.records import DAY, HOUR, execution, json_lines, metric, now_ms, step, unique

# The members that spoil a record, and a word that its reason must have.
FLAWS = {
    "no route": ({"routeId": None}, "routeId"),
    "no id": ({"executionId": None}, "executionId"),
    "no status": ({"status": None}, "status"),
    "no start": ({"startTime": None}, "startTime"),
    "unknown status": ({"status": "PAUSED"}, "status"),
    "start in words": ({"startTime": "yesterday"}, "startTime"),
    "start on no day": ({"startTime": "2026-02-30T10:00:00Z"}, "startTime"),
    "duration in words": ({"durationMs": "long"}, "durationMs"),
    "duration beyond 64 bits": ({"durationMs": 1e30}, "durationMs"),
    "steps as text": ({"processors": "none"}, "processors"),
    "step start in words": ({"processors": [step("a", startTime="soon")]}, "startTime"),
    "circular steps": ({"processors": [step("a", seq=1, parentSeq=2), step("b", seq=2, parentSeq=1)]}, "parentSeq"),
    "older than the retention": ({"startTime": now_ms() - 32 * DAY}, "retention"),
    "three days ahead": ({"startTime": now_ms() + 3 * DAY}, "ahead"),
    "a later chunk": ({"chunkSeq": 1}, "chunkSeq"),
}


def rejects_with(wadi, marker):
    wadi.wait_until_stored()
    return wadi.sql(f"SELECT feed, position, code, reason, payload FROM rejects WHERE position(payload, '{marker}')")


def stored_ids(wadi, application):
    return sorted(wadi.column(f"SELECT execution_id FROM executions WHERE application_id = '{application}'"))


@pytest.mark.parametrize("flaw", FLAWS)
def test_an_invalid_record_is_rejected_between_two_stored_ones(shared_wadi, flaw):
    members, word = FLAWS[flaw]
    application = unique("app-")
    first, bad, last = (execution(applicationId=application, executionId=name) for name in "abc")
    bad |= members

    answer = shared_wadi.api.post("/data/executions", [first, bad, last]).expect(202).json()

    [rejected] = answer["rejected"]
    assert (answer["accepted"], rejected["index"]) == (2, 1)
    assert word in rejected["reason"]
    [kept] = rejects_with(shared_wadi, application)
    assert (kept["feed"], kept["reason"], json.loads(kept["payload"])) == ("executions", rejected["reason"], bad)
    assert stored_ids(shared_wadi, application) == ["a", "c"]


@pytest.mark.parametrize("malformed", ['{"routeId": "%s", "status": ', '{"routeId": "%s', "%s is no JSON", '"%s"'])
def test_a_malformed_line_is_rejected_between_two_stored_ones(shared_wadi, malformed):
    application = unique("app-")
    first, last = (json_lines([execution(applicationId=application, executionId=name)]) for name in "ac")
    line = malformed % application

    answer = shared_wadi.api.post("/data/executions", first + f"{line}\n".encode() + last).expect(202).json()

    assert (answer["accepted"], [rejected["index"] for rejected in answer["rejected"]]) == (2, [1])
    [kept] = rejects_with(shared_wadi, application)
    assert kept["payload"].strip() == line.strip()
    assert all(kept[column] for column in ("position", "code", "reason"))
    assert stored_ids(shared_wadi, application) == ["a", "c"]


def test_a_request_of_nothing_but_rejects_gets_400_and_is_kept(shared_wadi):
    marker = unique("app-")

    response = shared_wadi.api.post("/data/metrics", [metric(applicationId=marker, metricName=None)] * 2)

    assert "metricName" in response.expect(400).json()["error"]
    kept = rejects_with(shared_wadi, marker)
    assert [reject["feed"] for reject in kept] == ["metrics", "metrics"]
    assert kept[0]["position"] != kept[1]["position"]


def test_a_huge_reject_is_kept_in_part(shared_wadi):
    marker = unique("app-")
    record = execution(applicationId=marker, status=None, inputBody="ü" * 3_000_000)

    shared_wadi.api.post("/data/executions", json.dumps(record, ensure_ascii=False).encode()).expect(400)

    [kept] = rejects_with(shared_wadi, marker)
    assert len(kept["payload"].encode()) <= 2**20


@pytest.mark.parametrize("offset", [-30 * DAY + HOUR, 2 * DAY - HOUR], ids=["nearly expired", "nearly two days ahead"])
def test_a_record_just_inside_the_time_limits_is_stored(shared_wadi, offset):
    application = unique("app-")

    shared_wadi.store(execution(applicationId=application, executionId="a", startTime=now_ms() + offset, chunkSeq=0))

    assert stored_ids(shared_wadi, application) == ["a"]


def test_the_counters_account_for_every_record_through_restarts(wadi):
    repeated = execution()
    expected = {"received": 5, "stored": 2, "duplicate": 2, "rejected": 1, "waiting": 0}
    wadi.api.post("/data/executions", [repeated, execution(status=None), repeated, execution()]).expect(202)
    wadi.wait_until_stored()
    wadi.store(repeated)

    assert wadi.counters().items() >= expected.items()
    assert wadi.restart().counters().items() >= expected.items()
    assert wadi.crash_and_restart().counters().items() >= expected.items()
