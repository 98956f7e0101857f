"""The cost of a record on two nodes, a Kafka broker and two shards, against one node on one ClickHouse server."""

from argparse import Namespace
from pathlib import Path

from bench.generator import Delivery, Plan
from bench.ingest import with_wadi
from bench.measure import measure
from bench.report import Figures
from bench.runs import compare
from bench.store import Processes, WadiStore
from tests.harness.cluster import ClickHouseCluster
from tests.harness.kafka import Kafka
from tests.harness.nodes import NodePair
from tests.harness.wadi import Settings


class NodesStore(WadiStore):
    """One node takes the requests, and both store."""

    def __init__(self, directory: Path, settings: Settings) -> None:
        self.kafka = Kafka(directory / "kafka", jvm=())
        self.cluster = ClickHouseCluster(directory / "cluster")
        shared = {**self.cluster.settings, "ingestion.log": "kafka", "kafka.brokers": self.kafka.address}
        self.wadi = self.pair = NodePair(directory, {**shared, **settings})
        Processes.__init__(self, [self.kafka, *self.cluster.servers, self.wadi], self.wadi, self.wadi.database)

    def delivery(self, per_request: int, connections: int) -> Delivery:
        return Delivery(self.pair.nodes[0].port, "/api/v1/data/executions", per_request, connections)

    def cpu_seconds_by_part(self) -> dict[str, float]:
        return {
            "Wadi": sum(node.cpu_seconds() for node in self.pair.nodes),
            "broker": self.kafka.cpu_seconds(),
            "ClickHouse": sum(server.cpu_seconds() for server in self.cluster.servers),
        }

    def bytes_in_topic(self) -> int:
        return sum(file.stat().st_size for file in self.kafka.directory.glob("data/wadi-log-*/*.log"))

    def _over_active_parts(self, aggregate: str) -> int:
        query = f"SELECT {aggregate} FROM system.parts WHERE active AND database = '_shard_{self._database}'"
        return sum(int(server.scalar(query)) for server in self.cluster.servers)


def run(options: Namespace) -> None:
    options.backend = "http"
    compare("Nodes", options, {"two nodes": with_nodes, "one node": with_wadi})


def with_nodes(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with NodesStore(directory, dict(options.set)) as store:
        result = measure(store, plan, store.delivery(options.per_request, options.connections))
        records = result.sent.records
        figures = result.figures() | {"bytes in the topic a record": store.bytes_in_topic() / records}
    del figures["peak memory, MB"]
    return figures | {f"CPU µs a record, {part}": 1e6 * seconds / records for part, seconds in result.by_part.items()}
