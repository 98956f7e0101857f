"""What the specification asks of a receiver: encodings, status codes, Status bodies and partial success."""

import gzip
import json

import pytest

from tests.harness.fleet import NO_FLUSH
from tests.harness.records import DAY, now_ms
from tests.otlp.exports import (
    JSON,
    PROTOBUF,
    SIGNALS,
    detail,
    encode,
    export,
    found,
    outline,
    parse,
    post,
    refusal,
    request_of,
    send,
    span,
    store,
)


def rejects_of(wadi, application):
    wadi.wait_until_stored()
    return wadi.sql(f"SELECT * FROM rejects WHERE application_id = '{application}' ORDER BY position")


def test_c11_ids_in_either_case_and_either_encoding_are_one(shared_wadi, application):
    root = span("order", traceId="5b8efff798038103d269b633813fc60c", spanId="eee19b7ec3c1b174")
    first, second = span("first", root), span("second", root, after=2)

    def shouted(one):
        return {name: value.upper() if name.endswith("Id") else value for name, value in one.items()}

    store(shared_wadi, [shouted(root), shouted(first)], application, JSON)
    store(shared_wadi, [root, first], application, JSON)
    store(shared_wadi, [root, first, second], application, PROTOBUF)

    (execution,) = found(shared_wadi, application=application)
    assert execution["traceId"] == execution["correlationId"] == root["traceId"]
    assert outline(detail(shared_wadi, root)["processors"]) == "first second"


@pytest.mark.parametrize("signal", SIGNALS)
def test_an_empty_request_succeeds(shared_wadi, encoding, signal):
    reply = post(shared_wadi, encode({}, encoding, signal), encoding, signal).expect(200)

    assert not parse(reply, encoding, SIGNALS[signal][3]).HasField("partial_success")


def test_gzip_and_a_charset_are_understood(shared_wadi, encoding, application):
    body = gzip.compress(encode(request_of([span("order")], application), encoding))

    post(shared_wadi, body, f"{encoding}; charset=utf-8", headers={"Content-Encoding": "gzip"}).expect(200)

    shared_wadi.wait_until_stored()
    assert len(found(shared_wadi, application=application)) == 1


def test_c13_a_full_buffer_gives_503_and_keeps_nothing(fleet, encoding):
    wadi = fleet.start(NO_FLUSH | {"ingestion.buffer-capacity": 5})
    send(wadi, [span("kept"), span("kept")])
    request = request_of([span("a"), span("b"), span("c"), span("bad", spanId=None)])

    reply = post(wadi, encode(request, encoding), encoding)

    assert "buffer is full" in refusal(reply, encoding, 503)
    assert int(reply.headers["Retry-After"]) >= 1
    never_fits = encode(request_of([span("a") for _ in range(6)]), encoding)
    assert refusal(post(wadi, never_fits, encoding), encoding, 413)
    assert wadi.counters("spans")["received"] == 2


def test_a_body_that_cannot_be_decoded_gives_400_and_keeps_no_part(shared_wadi, encoding, application):
    whole = request_of([span("order", attributes={"password": "hunter2"})], application)
    whole["resourceSpans"] *= 2
    before = shared_wadi.counters("spans")["rejected"]

    message = refusal(post(shared_wadi, encode(whole, encoding)[:-3], encoding), encoding, 400)

    assert message.startswith("not JSON" if encoding == JSON else "not protobuf")
    shared_wadi.wait_until_stored()
    assert found(shared_wadi, application=application) == []
    assert shared_wadi.counters("spans")["rejected"] == before + 1
    assert "hunter2" not in str(shared_wadi.sql("SELECT * FROM rejects"))


def test_other_refusals_have_a_status_too(shared_wadi, encoding):
    bomb = gzip.compress(bytes(65 << 20), compresslevel=1)
    zipped = {"Content-Encoding": "gzip"}

    assert "64 MiB" in refusal(post(shared_wadi, bomb, encoding, headers=zipped), encoding, 413)
    assert "64 MiB" in refusal(
        post(shared_wadi, b"", encoding, headers={"Content-Length": f"{65 << 20}"}), encoding, 413
    )
    assert "gzip" in refusal(post(shared_wadi, b"plain", encoding, headers=zipped), encoding, 400)
    assert "POST" in refusal(
        shared_wadi.http.request("PUT", "/v1/logs", headers={"Content-Type": encoding}), encoding, 405
    )
    assert JSON in refusal(post(shared_wadi, b"{}", "text/plain"), PROTOBUF, 415)


def test_bad_spans_are_a_partial_success_and_are_kept_masked(shared_wadi, encoding, application):
    secret = {"db.password": "hunter2", "order": "4711"}
    spans = [
        span("good"),
        span("short id", traceId="abcd", attributes=secret),
        span("zero id", spanId="00" * 8),
        span("old", start=now_ms() - 400 * DAY),
        span("timeless", startTimeUnixNano=None, endTimeUnixNano=None),
        span("x" * 5000),
        {},
        span("good"),
    ]

    partial = export(shared_wadi, spans, application, encoding).partial_success

    assert partial.rejected_spans == 6
    assert "traceId must be 16 bytes, not 2" in partial.error_message
    rejects = rejects_of(shared_wadi, application)
    assert [reject["position"] for reject in rejects] == [1, 2, 3, 4, 5, 6]
    assert json.loads(rejects[0]["payload"])["attributes"] == {"db.password": "***", "order": "4711"}
    assert "older than the retention" in rejects[2]["reason"]
    assert len(found(shared_wadi, application=application)) == 2


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"traceId": "W47/95gDgQPSabYzgT/GDA=="}, "traceId must be hexadecimal"),
        ({"kind": "SPAN_KIND_SERVER"}, "kind must be a whole number"),
        ({"startTimeUnixNano": "yesterday"}, "startTimeUnixNano must be a whole number"),
        ({"attributes": {"order": "4711"}}, "attributes must be an array"),
    ],
)
def test_a_json_span_with_a_bad_member_does_not_stop_its_neighbours(shared_wadi, application, members, reason):
    partial = export(
        shared_wadi, [span("good"), span("bad") | members, span("good")], application, JSON
    ).partial_success

    assert partial.rejected_spans == 1
    assert reason in rejects_of(shared_wadi, application)[0]["reason"]
    assert len(found(shared_wadi, application=application)) == 2


def test_damage_inside_one_protobuf_span_rejects_that_span(shared_wadi, application):
    body = encode(request_of([span("good"), span("victim"), span("good")], application), PROTOBUF)

    reply = post(shared_wadi, body.replace(b"\x06victim", b"\x7fvictim"), PROTOBUF).expect(200)

    assert parse(reply, PROTOBUF, SIGNALS["traces"][3]).partial_success.rejected_spans == 1
    assert "not protobuf" in rejects_of(shared_wadi, application)[0]["reason"]
    assert len(found(shared_wadi, application=application)) == 2


def test_invalid_utf8_is_replaced(shared_wadi, encoding, application):
    root = span("caf#", attributes={"note": "caf#"})

    post(shared_wadi, encode(request_of([root], application), encoding).replace(b"caf#", b"caf\xe9"), encoding).expect(
        200
    )

    shared_wadi.wait_until_stored()
    execution = detail(shared_wadi, root)
    assert execution["routeId"] == execution["attributes"]["note"] == "caf\ufffd"


def test_json_may_have_unknown_members_nulls_and_numbers_for_times(shared_wadi, application):
    root = span("order", lasts=7, future={"a": [1]})
    root |= {"parentSpanId": "", "status": None, "endTimeUnixNano": int(root["endTimeUnixNano"])}

    store(shared_wadi, [root], application, JSON)

    assert detail(shared_wadi, root)["durationMs"] == 7


def test_deep_nesting_is_refused(shared_wadi, application):
    value = "core"
    for _ in range(60):
        value = [value]

    partial = export(
        shared_wadi, [span("deep", attributes={"a": value}), span("good")], application, JSON
    ).partial_success

    assert partial.rejected_spans == 1
    assert "nests" in partial.error_message
    assert refusal(post(shared_wadi, b"[" * 10_000 + b"]" * 10_000, JSON), JSON, 400)
