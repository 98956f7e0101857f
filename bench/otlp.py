"""Executions as OTLP spans, against the OpenTelemetry Collector with its ClickHouse exporter."""

import json
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Self

from bench.generator import Delivery, Plan, Sent
from bench.measure import measure
from bench.report import Figures
from bench.runs import compare
from bench.store import Store, WadiStore
from tests.harness.build import built
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.client import CONNECTION_ERRORS, Client
from tests.harness.process import Service, free_port
from tests.harness.waiting import wait_until

TARGET = "/v1/traces"
DATABASE = "otel"


def run(options: Namespace) -> None:
    compare("OTLP (a record is a span)", options, {"Wadi": with_wadi, "Collector": with_collector})


def with_wadi(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with WadiSpanStore(directory, options.backend, dict(options.set)) as store:
        return measure(store, plan, store.delivery(options.per_request, options.connections)).figures()


def with_collector(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with CollectorStore(directory, options.per_insert) as store:
        return measure(store, plan, store.delivery(options.per_request, options.connections)).figures()


class WadiSpanStore(WadiStore):
    feed = "spans"

    def delivery(self, per_request: int, connections: int) -> Delivery:
        return Delivery(self.wadi.port, TARGET, per_request, connections)


class Collector(Service):
    """Set up as the exporter's README advises: the native protocol, with batching in the sending queue."""

    def __init__(self, directory: Path, clickhouse: ClickHouseServer, per_insert: int) -> None:
        super().__init__(directory / "collector.log")
        self.port = free_port()
        self._metrics_port = free_port()
        self._config_path = directory / "collector.yaml"
        self._exporter = {
            "endpoint": f"tcp://127.0.0.1:{clickhouse.tcp_port}",
            "database": DATABASE,
            "async_insert": False,
            "timeout": "120s",
            "sending_queue": {
                "num_consumers": 2,
                "block_on_overflow": True,
                "batch": {"min_size": per_insert, "flush_timeout": "5s"},
            },
        }

    def start(self) -> Self:
        prometheus = {"host": "127.0.0.1", "port": self._metrics_port}
        config = {
            "receivers": {"otlp": {"protocols": {"http": {"endpoint": f"127.0.0.1:{self.port}"}}}},
            "exporters": {"clickhouse": self._exporter},
            "service": {
                "telemetry": {"metrics": {"readers": [{"pull": {"exporter": {"prometheus": prometheus}}}]}},
                "pipelines": {"traces": {"receivers": ["otlp"], "exporters": ["clickhouse"]}},
            },
        }
        self._config_path.write_text(json.dumps(config))
        self._spawn([str(built("bin/collector")), f"--config=file:{self._config_path}"])
        self._wait_for_start(self._answers)
        return self

    def has_exported_all(self) -> bool:
        lines = Client(f"http://127.0.0.1:{self._metrics_port}").get("/metrics").text.splitlines()

        def total(name: str) -> float:
            return sum(float(line.split()[-1]) for line in lines if line.startswith(name))

        return total("otelcol_exporter_sent_spans") == total("otelcol_receiver_accepted_spans") > 0

    def _answers(self) -> bool:
        with suppress(*CONNECTION_ERRORS):
            return Client(f"http://127.0.0.1:{self.port}").post(TARGET, {}).status == 200
        return False


class CollectorStore(Store):
    def __init__(self, directory: Path, per_insert: int) -> None:
        clickhouse = ClickHouseServer(directory / "server")
        self._collector = Collector(directory, clickhouse, per_insert)
        super().__init__([clickhouse, self._collector], clickhouse, DATABASE)

    def prepare(self) -> None:
        self._expect({f"SELECT count() FROM {DATABASE}.otel_traces": (0,)})

    def delivery(self, per_request: int, connections: int) -> Delivery:
        return Delivery(self._collector.port, TARGET, per_request, connections)

    def wait_until_stored(self) -> None:
        wait_until(self._collector.has_exported_all, "the Collector's queue to empty", timeout=600, interval=0.5)

    def check_counts(self, sent: Sent) -> None:
        recount = f"SELECT count(), countIf(ParentSpanId = '') FROM {DATABASE}.otel_traces"
        self._expect({recount: (sent.records, sent.executions)})
