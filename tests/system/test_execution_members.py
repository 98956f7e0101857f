"""How each member of an execution is read and given back."""

import json

import pytest

from tests.harness.records import epoch_ms, execution, iso, minutes_ago, now_ms, step, unique


def round_trip(wadi, record):
    wadi.store(record)
    return wadi.get(f"/executions/{record['executionId']}")


def test_every_member_comes_back(shared_wadi):
    start = minutes_ago(3) + 123
    payloads = {
        "errorType": "java.io.IOException",
        "errorMessage": "Broken pipe",
        "errorStackTrace": "java.io.IOException: Broken pipe\n\tat com.example.Send.run(Send.java:7)",
        "attributes": {"orderId": "4711"},
        "inputBody": '{"name": "Zoë 🚢", "path": "C:\\\\temp"}\x00\t',
        "outputBody": "<done/>",
        "inputHeaders": {"Content-Type": "application/json"},
        "outputHeaders": {"Retry": "no"},
    }
    members = {
        "executionId": unique("id-"),
        "exchangeId": "exchange-1",
        "correlationId": "correlation-1",
        "traceId": "4bf92f3577b34da6a3ce929d0e0e4736",
        "spanId": "00f067aa0ba902b7",
        "applicationId": "shop",
        "instanceId": "node-7",
        "routeId": "orders",
        "status": "FAILED",
        "startTime": iso(start),
        "endTime": iso(start + 40),
        "durationMs": 40,
        **payloads,
    }
    only_step = step("to1", processorType="to", status="FAILED", startTime=iso(start + 2), durationMs=30, **payloads)

    detail = round_trip(shared_wadi, members | {"processors": [only_step]})

    assert {name: detail.get(name) for name in members} == members
    assert [{name: found.get(name) for name in only_step} for found in detail["processors"]] == [only_step]


def test_other_names_of_members_are_understood(shared_wadi):
    common = {"applicationId": None, "instanceId": None, "agentId": "node-9", "processorExecutions": [step("a")]}

    for name in ("applicationName", "application"):
        detail = round_trip(shared_wadi, execution(**common, **{name: "billing"}))

        assert (detail["applicationId"], detail["instanceId"]) == ("billing", "node-9")
        assert [found["processorId"] for found in detail["processors"]] == ["a"]


def test_absent_identity_members_have_defaults(shared_wadi):
    exchange = unique("exchange-")

    shared_wadi.store(execution(executionId=None, applicationId=None, instanceId=None, exchangeId=exchange))

    query = f"SELECT application_id, environment FROM executions WHERE execution_id = '{exchange}:orders'"
    assert shared_wadi.tuples(query) == [("default", "default")]


def test_a_null_member_is_an_absent_one(shared_wadi):
    optional = ["environmentId", "endTime", "errorType", "attributes", "inputHeaders", "inputBody", "chunkSeq"]
    record = execution(processors=[step("a") | dict.fromkeys(["children", "parentSeq", "endTime"])])

    detail = round_trip(shared_wadi, record | dict.fromkeys(optional))

    assert (detail["durationMs"], len(detail["processors"])) == (25, 1)


@pytest.mark.parametrize(
    "write",
    [
        lambda instant: instant,
        iso,
        lambda instant: iso(instant).replace("Z", "000000Z"),
        lambda instant: iso(instant + 330 * 60_000).replace("Z", "+05:30"),
        lambda instant: iso(instant - 480 * 60_000).replace("Z", "-08:00"),
    ],
    ids=["epoch", "utc", "nanoseconds", "east", "west"],
)
def test_an_instant_in_any_form_comes_back_in_utc(shared_wadi, write):
    instant = minutes_ago(2) + 7

    assert round_trip(shared_wadi, execution(startTime=write(instant)))["startTime"] == iso(instant)


def test_the_end_and_the_duration_give_each_other(shared_wadi):
    start = minutes_ago(2)

    from_end = round_trip(shared_wadi, execution(startTime=start, endTime=start + 70, durationMs=None))
    from_duration = round_trip(shared_wadi, execution(startTime=start, durationMs=70))

    assert from_end["durationMs"] == 70
    assert epoch_ms(from_duration["endTime"]) == start + 70


def test_an_end_before_its_start_is_kept_with_duration_zero(shared_wadi):
    times = {"startTime": now_ms(), "endTime": now_ms() - 5000, "durationMs": None}

    detail = round_trip(shared_wadi, execution(**times, processors=[step("a", **times)]))

    assert (detail["durationMs"], detail["processors"][0]["durationMs"]) == (0, 0)


def test_a_duration_of_two_months_is_not_cut(shared_wadi):
    duration = 2**32 + 5
    long_step = execution(processors=[step("a", durationMs=duration)])

    assert round_trip(shared_wadi, execution(durationMs=duration))["durationMs"] == duration
    # Steps are stored more narrowly, so a refusal with a reason is right too.
    if (answer := shared_wadi.api.post("/data/executions", long_step).expect(202, 400)).status == 400:
        assert "duration" in answer.json()["error"]
    else:
        assert round_trip(shared_wadi, long_step)["processors"][0]["durationMs"] == duration


@pytest.mark.parametrize("broken", [rb"\ud83d", rb"\udea2", b"\xff", b"\xc3"])
@pytest.mark.parametrize("layout", [b"%s\n%s\n%s\n", b"[%s,%s,%s]"], ids=["lines", "array"])
def test_broken_unicode_is_stored_as_the_replacement_character(shared_wadi, layout, broken):
    records = [execution(inputBody=body) for body in ("first 🚢", "cut BROKEN here 🚢", "last")]
    body = layout % tuple(json.dumps(record).encode().replace(b"BROKEN", broken) for record in records)

    assert shared_wadi.api.post("/data/executions", body).expect(202).json() == {"accepted": 3, "rejected": []}
    shared_wadi.wait_until_stored()

    bodies = [shared_wadi.get(f"/executions/{record['executionId']}")["inputBody"] for record in records]
    assert bodies == ["first 🚢", "cut \ufffd here 🚢", "last"]


def test_a_row_says_whose_it_is_and_when_it_arrived(shared_wadi):
    record, before = execution(environmentId="staging"), now_ms()
    shared_wadi.store(record)

    [(tenant, environment, received)] = shared_wadi.tuples(
        f"""SELECT tenant_id, environment, toUnixTimestamp64Milli(server_received_at)
            FROM executions WHERE execution_id = '{record["executionId"]}'"""
    )

    assert (tenant, environment) == (shared_wadi.settings.get("tenant", "default"), "staging")
    assert before <= received <= now_ms()


def test_an_unknown_execution_gets_404(shared_wadi):
    assert shared_wadi.api.get("/executions/never-sent").expect(404).json()["error"]
