"""A real Kafka Connect worker with Debezium, in distributed mode on loopback."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from tests.harness.build import REPOSITORY
from tests.harness.client import CONNECTION_ERRORS, Client
from tests.harness.kafka import QUICK_START, Kafka
from tests.harness.process import Service, free_port
from tests.harness.records import unique

JARS = REPOSITORY / "build/connect"
JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter"


class Connect(Service):
    """Keeps its port through restarts. Its connectors and their offsets are in Kafka."""

    def __init__(
        self,
        directory: Path,
        kafka: Kafka,
        properties: Mapping[str, object] | None = None,
        jvm: Iterable[str] = QUICK_START,
    ) -> None:
        super().__init__(directory / "connect.log")
        self.directory = directory
        self.kafka = kafka
        self.url = f"http://127.0.0.1:{free_port()}"
        self.http = Client(self.url)
        self._group = unique("connect-")
        self._more_properties = properties or {}
        self._jvm = list(jvm)

    def start(self) -> Self:
        if not any(JARS.glob("connect-runtime-*.jar")):
            raise FileNotFoundError(f"{JARS} holds no Kafka Connect: run `make setup-tests`")
        self.directory.mkdir(parents=True, exist_ok=True)
        config = self.directory / "worker.properties"
        config.write_text("".join(f"{name}={value}\n" for name, value in self._properties().items()))
        java = ["java", "-Xmx1g", *self._jvm, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", f"{JARS}/*"]
        self._spawn([*java, "org.apache.kafka.connect.cli.ConnectDistributed", str(config)])
        self._wait_for_start(self._healthy)
        return self

    def connectors(self) -> list[str]:
        return list(self.http.get("/connectors").expect(200).json())

    def config(self, name: str) -> dict[str, str]:
        return dict(self.http.get(f"/connectors/{name}/config").expect(200).json())

    def status(self, name: str) -> dict[str, Any]:
        return dict(self.http.get(f"/connectors/{name}/status").expect(200).json())

    def register(self, name: str, config: Mapping[str, object]) -> None:
        self.http.request("PUT", f"/connectors/{name}/config", body=dict(config)).expect(200, 201)

    def delete_connectors(self) -> None:
        for name in self.connectors():
            self.http.request("DELETE", f"/connectors/{name}").expect(204, 404)

    def _healthy(self) -> bool:
        try:
            return self.http.get("/health").status == 200
        except CONNECTION_ERRORS:
            return False

    def _properties(self) -> dict[str, object]:
        stores = ("config", "offset", "status")
        return {
            "bootstrap.servers": self.kafka.address,
            "listeners": self.url,
            "group.id": self._group,
            "key.converter": JSON_CONVERTER,
            "value.converter": JSON_CONVERTER,
            **{f"{store}.storage.topic": f"{self._group}-{store}" for store in stores},
            **{f"{store}.storage.replication.factor": 1 for store in stores},
            "offset.storage.partitions": 1,
            "status.storage.partitions": 1,
            # Scanning the class path by reflection would take most of the start.
            "plugin.discovery": "service_load",
            # By default a killed worker's connectors wait five minutes for it to come back.
            "scheduled.rebalance.max.delay.ms": 0,
            "session.timeout.ms": 6000,
            "heartbeat.interval.ms": 1000,
            "offset.flush.interval.ms": 2000,
            **self._more_properties,
        }
