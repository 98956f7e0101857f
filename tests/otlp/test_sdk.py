"""OpenTelemetry's own Python SDK and exporters, as an application would use them."""

from contextlib import suppress

from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.trace import SpanKind

from tests.otlp.exports import found, outline


def test_traces_logs_and_metrics(wadi, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", wadi.url)
    wadi.token, sender = wadi.create_token("admin"), wadi.create_token("agent", "--application", "billing")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", f"Authorization=Bearer%20{sender}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    resource = Resource.create({"service.name": "billing", "service.instance.id": "pod-1"})
    traces, logs = TracerProvider(resource=resource), LoggerProvider(resource=resource)
    traces.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(compression=Compression.Gzip)))
    logs.add_log_record_processor(SimpleLogRecordProcessor(OTLPLogExporter()))
    metrics = MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter())], resource)
    tracer = traces.get_tracer("billing")

    with suppress(ValueError), tracer.start_as_current_span("POST /invoices", kind=SpanKind.SERVER):
        with tracer.start_as_current_span("load"):
            logs.get_logger("billing").emit(body="loading")
        wadi.wait_until_stored()
        with tracer.start_as_current_span("charge"):
            raise ValueError("no card")
    metrics.get_meter("billing").create_counter("invoices").add(3)
    for provider in (traces, logs, metrics):
        provider.shutdown()
    wadi.wait_until_stored()

    (execution,) = found(wadi, application="billing")
    assert [execution[name] for name in ("routeId", "errorType", "errorMessage")] == [
        "POST /invoices",
        "ValueError",
        "no card",
    ]
    path = f"/executions/{execution['executionId']}"
    assert outline(wadi.get(path)["processors"]) == "load charge!"
    assert [line["message"] for line in wadi.get(f"{path}/logs")["data"]] == ["loading"]
    assert wadi.tuples("SELECT instance_id, metric_value FROM agent_metrics WHERE metric_name = 'invoices'") == [
        ("pod-1", 3)
    ]
