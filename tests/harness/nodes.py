"""Two Wadi nodes that share a Kafka broker and ClickHouse, and look like one server to a test."""

import itertools
import re
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from tests.harness.clickhouse import ClickHouseServer
from tests.harness.cluster import ClickHouseCluster
from tests.harness.kafka import Kafka
from tests.harness.wadi import Settings, Wadi


class SharedServices:
    """A back end whose fleets start a `NodePair` for each server."""

    def __init__(self, kafka: Kafka, clickhouse: ClickHouseServer | ClickHouseCluster) -> None:
        self.kafka = kafka
        self.clickhouse = clickhouse
        self.execute = clickhouse.execute
        self.settings = {
            **clickhouse.settings,
            "ingestion.log": "kafka",
            "ingestion.partitions": 2,
            "kafka.brokers": kafka.address,
            # A killed node keeps its partitions for this long.
            "kafka.properties.session.timeout.ms": 2500,
            "kafka.properties.heartbeat.interval.ms": 200,
        }


def assignments(node: Wadi) -> list[int]:
    """How many partitions of the log it was given, each time that it was given any."""
    return [int(count) for count in re.findall(rf"reading (\d+) partitions of {node.database}-log", node.log())]


class NodePair(Wadi):
    """Requests go to each of its `nodes` in turn. Starting, stopping and killing apply to both, and commands to one."""

    def __init__(
        self,
        directory: Path,
        settings: Settings | None = None,
        *,
        arguments: Iterable[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(directory, settings, arguments=arguments, environment=environment)
        self.nodes = [Wadi(directory), Wadi(directory / "second")]
        self._turns = itertools.cycle(self.nodes)

    @property
    def url(self) -> str:
        return next(self._turns).url

    @url.setter
    def url(self, _: str) -> None:
        """Each node has its own."""

    def launch(self) -> Self:
        for node in self.nodes:
            node.settings, node.arguments, node.environment = dict(self.settings), self.arguments, self.environment
            node.launch()
        return self

    @property
    def running(self) -> bool:
        return all(node.running for node in self.nodes)

    def wait_until_serving(self) -> Self:
        for node in self.nodes:
            node.wait_until_serving()
        return self

    def stop(self, timeout: float = 60) -> int:
        for node in self.nodes:
            node._started().terminate()
        return max((node._started().wait(timeout) for node in self.nodes), key=abs)

    def kill(self) -> None:
        for node in self.nodes:
            node.kill()

    def log(self) -> str:
        return "\n--- the second node\n".join(node.log() for node in self.nodes)

    def _started(self) -> "subprocess.Popen[bytes]":
        return self.nodes[0]._started()
