"""OTLP requests, written once as OTLP/JSON. The official message classes turn them into protobuf, and read replies."""

import base64
import json
import secrets

from google.protobuf import json_format
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2 as logs
from opentelemetry.proto.collector.metrics.v1 import metrics_service_pb2 as metrics
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as traces

from tests.harness.records import MINUTE, now_ms

PROTOBUF, JSON = "application/x-protobuf", "application/json"
INTERNAL, SERVER, CLIENT, PRODUCER, CONSUMER = range(1, 6)
SIGNALS = {
    "traces": ("Spans", "spans", traces.ExportTraceServiceRequest, traces.ExportTraceServiceResponse),
    "logs": ("Logs", "logRecords", logs.ExportLogsServiceRequest, logs.ExportLogsServiceResponse),
    "metrics": ("Metrics", "metrics", metrics.ExportMetricsServiceRequest, metrics.ExportMetricsServiceResponse),
}


def nanos(epoch_ms):
    return str(epoch_ms * 1_000_000)


def any_value(value):
    match value:
        case bool():
            return {"boolValue": value}
        case int():
            return {"intValue": str(value)}
        case float():
            return {"doubleValue": value}
        case bytes():
            return {"bytesValue": base64.b64encode(value).decode()}
        case list():
            return {"arrayValue": {"values": [any_value(element) for element in value]}}
        case dict():
            return {"kvlistValue": {"values": pairs(value)}}
    return {"stringValue": value}


def pairs(attributes):
    return [{"key": name, "value": any_value(value)} for name, value in attributes.items()]


def start_of(span):
    return int(span["startTimeUnixNano"]) // 1_000_000


def span(name, parent=None, *, after=1, lasts=5, start=None, attributes=None, **members):
    """It starts `after` milliseconds after its parent. A member set to None is left out."""
    start = start or (start_of(parent) + after if parent else now_ms() - MINUTE)
    defaults = {
        "traceId": parent["traceId"] if parent else secrets.token_hex(16),
        "spanId": secrets.token_hex(8),
        "parentSpanId": parent and parent["spanId"],
        "name": name,
        "startTimeUnixNano": nanos(start),
        "endTimeUnixNano": nanos(start + lasts),
        "attributes": pairs(attributes or {}),
    }
    return {member: value for member, value in (defaults | members).items() if value is not None}


def failure(kind, message, stack_trace=""):
    """Members for a span."""
    details = {"exception.type": kind, "exception.message": message, "exception.stacktrace": stack_trace}
    return {"status": {"code": 2}, "events": [{"name": "exception", "attributes": pairs(details)}]}


def request_of(items, application="shop", signal="traces", resource=None):
    plural, member = SIGNALS[signal][:2]
    attributes = {"service.name": application, "service.instance.id": "node-1"} if resource is None else resource
    scope = {"scope": {"name": "shop.library"}, member: list(items)}
    return {f"resource{plural}": [{"resource": {"attributes": pairs(attributes)}, f"scope{plural}": [scope]}]}


def with_base64_ids(value):
    if isinstance(value, list):
        return [with_base64_ids(element) for element in value]
    if not isinstance(value, dict):
        return value
    return {
        name: base64.b64encode(bytes.fromhex(member)).decode() if name.endswith("Id") else with_base64_ids(member)
        for name, member in value.items()
    }


def encode(request, encoding, signal="traces"):
    if encoding == JSON:
        return json.dumps(request).encode()
    return json_format.ParseDict(with_base64_ids(request), SIGNALS[signal][2]()).SerializeToString()


def post(wadi, body, encoding, signal="traces", headers=None):
    return wadi.http.post(f"/v1/{signal}", body, headers={"Content-Type": encoding, **(headers or {})})


def parse(reply, encoding, message):
    assert reply.headers["Content-Type"] == encoding
    return json_format.Parse(reply.body, message()) if encoding == JSON else message.FromString(reply.body)


def refusal(reply, encoding, status):
    """The message of an error's Status."""
    return parse(reply.expect(status), encoding, Status).message


def export(wadi, items, application="shop", encoding=PROTOBUF, signal="traces", resource=None):
    """Sends a request that must get 200, and gives the reply as a message."""
    body = encode(request_of(items, application, signal, resource), encoding, signal)
    return parse(post(wadi, body, encoding, signal).expect(200), encoding, SIGNALS[signal][3])


def send(wadi, *arguments, **options):
    reply = export(wadi, *arguments, **options)
    assert not reply.HasField("partial_success"), reply


def store(wadi, *arguments, **options):
    send(wadi, *arguments, **options)
    wadi.wait_until_stored()


def execution_id(root):
    return f"{root['traceId']}-{root['spanId']}"


def detail(wadi, root, **params):
    return wadi.get(f"/executions/{execution_id(root)}", params)


def found(wadi, **filters):
    return wadi.get("/search/executions", filters)["data"]


def outline(steps):
    """A tree of steps as text: `a(b c!) d`, where c failed."""
    return " ".join(
        step["processorId"]
        + ("!" if step["status"] == "FAILED" else "")
        + (f"({outline(step['children'])})" if step["children"] else "")
        for step in steps
    )
