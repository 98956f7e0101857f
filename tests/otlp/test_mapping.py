"""What becomes of spans. The Camel ones have the shapes that camel-opentelemetry2 4.17 sends."""

import json

import pytest

from tests.harness.records import epoch_ms
from tests.otlp.exports import (
    CLIENT,
    CONSUMER,
    INTERNAL,
    SERVER,
    detail,
    failure,
    found,
    outline,
    pairs,
    span,
    start_of,
    store,
)


def camel_span(op, name, parent, exchange, attributes, error=None, **members):
    attributes = {"op": op, "exchangeId": exchange, **attributes}
    if error:
        details = {"event": "error", "error.kind": "Exception", "message": error}
        members |= {"status": {"code": 2}, "events": [{"name": "error", "attributes": pairs(details)}]}
        attributes["error"] = "true"
    return span(name, parent, attributes=attributes, **{"kind": INTERNAL, "flags": 0x101} | members)


def processor(name, parent, exchange="E-0", **members):
    return camel_span("EVENT_PROCESS", name, parent, exchange, {"component": name}, **members)


def endpoint(op, uri, parent=None, exchange="E-0", route=None, **members):
    scheme, _, path = uri.partition("://")
    attributes = {"camel.uri": uri, "component": f"camel-{scheme}"} | ({"camel.route.id": route} if route else {})
    return camel_span(f"EVENT_{op}", "POST" if scheme == "http" else path, parent, exchange, attributes, **members)


def test_a_camel_order_across_two_applications(shared_wadi, encoding, application):
    order = endpoint("RECEIVED", "http://shop:8090/orders", error="HTTP operation failed")
    check = processor("check-to", order)
    check_sent = endpoint("SENT", "direct://check-order", check)
    checking = endpoint("RECEIVED", "direct://check-order", check_sent)
    reserve = processor("reserve-to", order, after=3, error="HTTP operation failed")
    call = endpoint(
        "SENT", "http://warehouse:8091/reservations?httpMethod=POST", reserve, error="HTTP operation failed"
    )
    reservation = endpoint("RECEIVED", "http://warehouse:8091/reservations", call, "W-0", flags=0x301, error="no piano")
    split = processor("each-item-split", reservation, "W-0", error="no piano")
    picks = [processor("pick-to", split, "W-1"), processor("pick-to", split, "W-2", after=2, error="no piano")]
    storefront = [processor("if-empty-filter", checking), checking, check_sent, check, call, reserve, order]

    store(shared_wadi, [*picks, split, reservation], f"{application}-warehouse", encoding)
    store(shared_wadi, storefront, application, encoding)

    assert [
        (one["routeId"], one["exchangeId"], one["status"], one["errorMessage"])
        for one in found(shared_wadi, correlationId=order["traceId"], sort="oldest")
    ] == [
        ("http://shop:8090/orders", "E-0", "FAILED", "HTTP operation failed"),
        ("direct://check-order", "E-0", "COMPLETED", None),
        ("http://warehouse:8091/reservations", "W-0", "FAILED", "no piano"),
    ]
    steps = detail(shared_wadi, order)["processors"]
    assert outline(steps) == "check(direct://check-order) reserve!(http://warehouse:8091/reservations!)"
    assert (steps[0]["processorType"], steps[0]["children"][0]["processorType"]) == ("to", "send")
    assert not steps[0].get("attributes")
    assert outline(detail(shared_wadi, checking)["processors"]) == "if-empty"
    (each,) = detail(shared_wadi, reservation)["processors"]
    assert outline([each]) == "each-item!(pick pick!)"
    assert [pick["attributes"] for pick in each["children"]] == [{"exchangeId": "W-1"}, {"exchangeId": "W-2"}]


@pytest.mark.parametrize(
    ("op", "uri", "route", "expected"),
    [
        ("RECEIVED", "kafka://orders?brokers=a", "take-orders", "take-orders"),
        ("RECEIVED", "kafka://orders?brokers=a", None, "kafka://orders"),
        ("RECEIVED", "direct://check", "the-caller", "direct://check"),
        ("RECEIVED", "ftp://ann:hunter2@files/in", None, "ftp://ann:***@files/in"),
        ("SENT", "direct://check", None, "send direct://check"),
    ],
)
def test_the_name_of_a_camel_route(shared_wadi, op, uri, route, expected):
    root = endpoint(op, uri, route=route)

    store(shared_wadi, [root])

    assert detail(shared_wadi, root)["routeId"] == expected


def test_server_consumer_root_and_remotely_called_spans_are_executions(shared_wadi, encoding, application):
    root = span("nightly job")
    call = span("GET", root, kind=CLIENT)
    served = span("GET /stock", call, kind=SERVER)
    others = [span("query", served), span("orders process", call, kind=CONSUMER), span("remote", call, flags=0x300)]
    resource = {"service.name": application, "service.instance.id": "pod-7", "deployment.environment.name": "prod"}

    store(shared_wadi, [root, call, served, *others], encoding=encoding, resource=resource)

    executions = found(shared_wadi, application=application)
    assert sorted(one["routeId"] for one in executions) == ["GET /stock", "nightly job", "orders process", "remote"]
    assert {(one["environmentId"], one["instanceId"]) for one in executions} == {("prod", "pod-7")}
    assert [(step["processorId"], step["processorType"]) for step in detail(shared_wadi, root)["processors"]] == [
        ("GET", "client")
    ]
    assert outline(detail(shared_wadi, served)["processors"]) == "query"


def test_c12_defaults_apply_and_nothing_is_filed_under_1970(shared_wadi, encoding):
    root = span("order", endTimeUnixNano=None)
    startless, backwards = span("startless", root, lasts=3, startTimeUnixNano=None), span("backwards", root, lasts=-9)

    store(shared_wadi, [root, startless, backwards], encoding=encoding, resource={})

    execution = detail(shared_wadi, root)
    assert (execution["applicationId"], execution["environmentId"]) == ("default", "default")
    assert (execution["status"], execution["endTime"], execution["durationMs"]) == ("COMPLETED", None, None)
    assert [
        (step["processorType"], epoch_ms(step["startTime"]) - start_of(root), step["durationMs"])
        for step in execution["processors"]
    ] == [("internal", 1, 0), ("internal", 4, 0)]


def test_attributes_events_links_and_errors(shared_wadi, encoding):
    values = {"big": 2**63 - 1, "ratio": 0.1, "on": False, "raw": b"\xff\x00", "list": [1, "a", []], "map": {"k": 1.5}}
    members = failure("java.io.IOException", "disk full", "at Disk.write")
    members["events"].append({"name": "retry", "attributes": pairs({"attempt": 2})})
    link = {"traceId": "ab" * 16, "spanId": "cd" * 8}
    root = span("order", attributes=values, links=[link], **members)
    step = span("call", root, status={"code": 2, "message": "timed out"}, attributes={"error.type": "timeout"})

    store(shared_wadi, [root, step], encoding=encoding)

    execution = detail(shared_wadi, root)
    attributes = execution["attributes"]
    assert json.loads(attributes.pop("event.1")) == {"name": "retry", "attributes": {"attempt": 2}}
    assert json.loads(attributes.pop("link.1")) == link
    assert attributes == {
        "big": "9223372036854775807",
        "ratio": "0.1",
        "on": "false",
        "raw": "/wA=",
        "list": '[1,"a",[]]',
        "map": '{"k":1.5}',
    }
    assert [execution[name] for name in ("status", "errorType", "errorMessage", "errorStackTrace")] == [
        "FAILED",
        "java.io.IOException",
        "disk full",
        "at Disk.write",
    ]
    assert [execution["processors"][0][name] for name in ("errorType", "errorMessage")] == ["timeout", "timed out"]


def test_secrets_reach_neither_the_spool_nor_a_table(wadi, encoding):
    attributes = {
        "http.request.header.authorization": ["Bearer hunter2"],
        "url.full": "https://ann:hunter2@host/path?token=hunter2",
        "nested": {"password": "hunter2"},
    }
    root = span("GET /?token=hunter2", attributes=attributes, **failure("Denied", "bad password=hunter2"))
    event = {"name": "login", "attributes": pairs({"secret": "hunter2"})}
    orphan = span("orphan", span("absent"), attributes=attributes)

    store(wadi, [root, span("step", root, attributes=attributes, events=[event]), orphan], encoding=encoding)

    shown = json.dumps([detail(wadi, root), wadi.get(f"/executions/{orphan['traceId']}")])
    assert "hunter2" not in shown
    assert shown.count("https://ann:***@host/path?token=***") == 4
    assert not any(b"hunter2" in file.read_bytes() for file in (wadi.data_dir / "spool").iterdir())
