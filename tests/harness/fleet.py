"""The Wadi servers of one test or module, which are all gone when it ends."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from tests.harness.clickhouse import ClickHouseServer
from tests.harness.cluster import ClickHouseCluster
from tests.harness.nodes import NodePair, SharedServices
from tests.harness.records import unique
from tests.harness.wadi import Settings, Wadi

QUICK_FLUSH = {"ingestion.flush-interval-ms": 20}
# Accepted records stay in the spool for longer than a test takes.
NO_FLUSH = {"ingestion.flush-interval-ms": 600_000}


class Fleet:
    """Its servers embed ClickHouse, or share the given one, each as a tenant of its own unless settings name one."""

    def __init__(
        self, directory: Path, clickhouse: ClickHouseServer | ClickHouseCluster | SharedServices | None = None
    ) -> None:
        self._directory = directory
        self._clickhouse = clickhouse
        self._servers: list[Wadi] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for server in self._servers:
            server.kill()
            # pytest shows this for failed tests only.
            print(f"--- {server.log_path}\n{server.log()[-3000:]}")

    def create(
        self,
        settings: Settings | None = None,
        *,
        arguments: Iterable[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> Wadi:
        """A server that is not started yet."""
        remote = {**self._clickhouse.settings, "tenant": unique("t")} if self._clickhouse else {}
        directory = self._directory / unique("wadi-")
        all_settings = {**QUICK_FLUSH, **remote, **(settings or {})}
        kind = NodePair if isinstance(self._clickhouse, SharedServices) else Wadi
        self._servers.append(kind(directory, all_settings, arguments=arguments, environment=environment))
        return self._servers[-1]

    def start(self, settings: Settings | None = None) -> Wadi:
        return self.create(settings).start()
