"""Log records and data points."""

from tests.harness.records import MINUTE, epoch_ms, now_ms
from tests.otlp.exports import any_value, execution_id, export, nanos, pairs, span, store


def logs_of(wadi, application):
    return wadi.get("/logs", application=application)["data"][::-1]


def test_a_log_record_is_mapped_masked_and_found_with_its_execution(shared_wadi, encoding, application):
    root = span("order")
    attributes = {"thread.name": "main", "exception.stacktrace": "at Shop.pay", "api_key": "hunter2", "order": 4711}
    record = {
        "timeUnixNano": root["startTimeUnixNano"],
        "severityNumber": 14,
        "severityText": "Warning",
        "body": any_value("paying with token=hunter2"),
        "attributes": pairs(attributes),
        "traceId": root["traceId"].upper(),
        "spanId": root["spanId"],
    }

    store(shared_wadi, [root], application)
    store(shared_wadi, [record], application, encoding, "logs")

    (line,) = shared_wadi.get(f"/executions/{execution_id(root)}/logs")["data"]
    assert [line[name] for name in ("level", "message", "loggerName", "threadName", "stackTrace", "traceId")] == [
        "WARN",
        "paying with token=***",
        "shop.library",
        "main",
        "at Shop.pay",
        root["traceId"],
    ]
    assert line["mdc"] == {"api_key": "***", "order": "4711", "span_id": root["spanId"]}


def test_c12_a_log_takes_its_observed_time_or_else_that_of_its_receipt(shared_wadi, encoding, application):
    began = now_ms()
    records = [{"observedTimeUnixNano": nanos(began - MINUTE), "body": any_value({"a": 1})}, {"severityText": "note"}]

    store(shared_wadi, records, application, encoding, "logs")

    observed, timeless = logs_of(shared_wadi, application)
    assert (epoch_ms(observed["timestamp"]), observed["level"], observed["message"]) == (
        began - MINUTE,
        "INFO",
        '{"a":1}',
    )
    assert began <= epoch_ms(timeless["timestamp"]) <= now_ms()
    assert timeless["level"] == "NOTE"


def test_like_logs_in_one_millisecond_are_all_kept_and_a_resend_adds_none(shared_wadi, encoding, application):
    time = int(nanos(now_ms()))
    first, second = ({"timeUnixNano": str(time + later), "body": any_value("tick")} for later in (0, 1))

    for records in ([first, first], [second], [first, first], [second]):
        store(shared_wadi, records, application, encoding, "logs")

    assert len(logs_of(shared_wadi, application)) == 3


def test_a_bad_log_record_is_counted_in_the_reply(shared_wadi, encoding, application):
    reply = export(shared_wadi, [{"timeUnixNano": "1"}, {"body": any_value("good")}], application, encoding, "logs")

    assert reply.partial_success.rejected_log_records == 1


def test_gauges_and_sums_are_stored_once_and_other_kinds_rejected(shared_wadi, encoding, application):
    at = {"timeUnixNano": nanos(now_ms() - MINUTE)}
    metrics = [
        {"name": "heap", "gauge": {"dataPoints": [at | {"asDouble": 0.5, "attributes": pairs({"pool": "eden"})}]}},
        {"name": "orders", "sum": {"dataPoints": [at | {"asInt": "-7"}, at | {"asInt": str(2**53 + 1)}]}},
        {"name": "unknown", "gauge": {"dataPoints": [at | {"flags": 1}]}},
        {"name": "zero", "gauge": {"dataPoints": [at | {"asInt": "0"}, at | {"asDouble": "Infinity"}]}},
        {"name": "latency", "histogram": {"dataPoints": [at | {"count": "3"}, at]}},
        {"name": "sizes", "exponentialHistogram": {"dataPoints": [at]}},
        {"name": "old", "summary": {"dataPoints": [at]}},
    ]

    for _ in range(2):
        assert export(shared_wadi, metrics, application, encoding, "metrics").partial_success.rejected_data_points == 6
        shared_wadi.wait_until_stored()

    owned = f"WHERE application_id = '{application}'"
    assert shared_wadi.tuples(f"SELECT metric_name, metric_value, tags FROM agent_metrics {owned} ORDER BY 1") == [
        ("heap", 0.5, {"pool": "eden"}),
        ("orders", -7, {}),
        ("unknown", None, {}),
        ("zero", 0, {}),
    ]
    reasons = shared_wadi.column(f"SELECT reason FROM rejects {owned}")
    assert "the histogram 'latency' is not stored; only gauges and sums are" in reasons
