"""Debian's ZooKeeper, on loopback."""

import socket
from pathlib import Path
from typing import Self

from tests.harness.kafka import QUICK_START
from tests.harness.process import Service, free_port

JARS = ["zookeeper", "zookeeper-jute", "slf4j-api", "slf4j-simple", "metrics-core", "snappy-java"]


class ZooKeeper(Service):
    def __init__(self, directory: Path) -> None:
        super().__init__(directory / "zookeeper.log")
        self.directory = directory
        self.port = free_port()

    def start(self) -> Self:
        self.directory.mkdir(parents=True, exist_ok=True)
        config = self.directory / "zoo.cfg"
        config.write_text(
            f"dataDir={self.directory}/data\nclientPortAddress=127.0.0.1\nclientPort={self.port}\n"
            "admin.enableServer=false\npreAllocSize=1024\n"
        )
        classes = ":".join(f"/usr/share/java/{name}.jar" for name in JARS)
        java = ["java", "-Xmx256m", *QUICK_START, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", classes]
        self._spawn([*java, "org.apache.zookeeper.server.ZooKeeperServerMain", str(config)])
        self._wait_for_start(self._serves)
        return self

    def _serves(self) -> bool:
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=2) as connection:
                connection.sendall(b"srvr")
                return b"Zookeeper version" in connection.recv(4096)
        except OSError:
            return False
