"""A real Kafka broker in KRaft mode, on loopback, from the Maven artifacts that `make test` fetches."""

import base64
import socket
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from tests.harness.build import REPOSITORY
from tests.harness.process import Service, free_port
from tests.harness.records import unique

JARS = REPOSITORY / "build/kafka"
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


class Kafka(Service):
    """Keeps its ports and its data through restarts. With `tls_properties` it also listens for SASL over TLS."""

    def __init__(
        self, directory: Path, tls_properties: Mapping[str, object] | None = None, jvm: Iterable[str] = QUICK_START
    ) -> None:
        super().__init__(directory / "kafka.log")
        self.directory = directory
        self.port, self._controller_port = free_port(), free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.secure_address = f"127.0.0.1:{free_port()}"
        self._tls_properties = tls_properties or {}
        self._jvm = list(jvm)

    def start(self) -> Self:
        if not any(JARS.glob("kafka_*.jar")):
            raise FileNotFoundError(f"{JARS} holds no Kafka: run `make setup-tests`")
        java = ["java", "-Xmx1g", *self._jvm, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", f"{JARS}/*"]
        config = self.directory / "server.properties"
        if not config.exists():
            self.directory.mkdir(parents=True, exist_ok=True)
            config.write_text("".join(f"{name}={value}\n" for name, value in self._properties().items()))
            cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            self._spawn([*java, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", f"--config={config}"])
            if self._started().wait() != 0:
                raise RuntimeError(f"Kafka's storage could not be formatted:\n{self.log()[-3000:]}")
        self._spawn([*java, "kafka.Kafka", str(config)])
        self._wait_for_start(self._listens)
        return self

    def create_topic(self, partitions: int = 1, name: str | None = None) -> str:
        topic, admin = name or unique("topic-"), AdminClient(self._client())
        admin.create_topics([NewTopic(topic, partitions, 1)])[topic].result(120)
        return topic

    def producer(self, more: Mapping[str, object] | None = None) -> Producer:
        return Producer({**self._client(), "enable.idempotence": True, "linger.ms": 20, **(more or {})})

    def produce(self, topic: str, values: Iterable[bytes | None], partitions: int = 1, first: int = 0) -> None:
        """Deals the values to partitions in turn, and returns once the broker has them all."""
        failures: list[object] = []
        producer = self.producer(
            {"delivery.report.only.error": True, "on_delivery": lambda error, _: failures.append(error)}
        )
        for number, value in enumerate(values):
            producer.produce(topic, value, partition=first + number % partitions)
            if number % 50_000 == 49_999:
                producer.flush(120)
        if producer.flush(120) or failures:
            raise RuntimeError(f"not every message was delivered: {failures[:1]}")

    def committed(self, group: str, topic: str, partitions: int = 1) -> int:
        """The sum of the group's offsets."""
        consumer = Consumer({**self._client(), "group.id": group})
        try:
            offsets = consumer.committed([TopicPartition(topic, number) for number in range(partitions)], 60)
            return sum(max(0, partition.offset) for partition in offsets)
        finally:
            consumer.close()

    def _client(self) -> dict[str, Any]:
        return {"bootstrap.servers": self.address, "log_level": 0}

    def _properties(self) -> dict[str, object]:
        secure = f",SASL_SSL://{self.secure_address}" if self._tls_properties else ""
        return {
            "process.roles": "broker,controller",
            "node.id": 1,
            "log.dirs": self.directory / "data",
            "listeners": f"PLAINTEXT://{self.address},CONTROLLER://127.0.0.1:{self._controller_port}{secure}",
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@127.0.0.1:{self._controller_port}",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            **self._tls_properties,
        }

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
