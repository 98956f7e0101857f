"""Real ClickHouse servers that form a cluster."""

from pathlib import Path
from typing import Self

from tests.harness.clickhouse import ClickHouseServer
from tests.harness.rows import Queryable

# A second loopback address that ClickHouse takes for its own.
HOST = "127.0.1.1"


class ClickHouseCluster(Queryable):
    """Each of `servers` can be killed and started by itself. Queries go to the first.

    With `zookeeper_port`, the shards are declared as replicated. Such tables can be created, but stay read-only.
    """

    name = "shards"

    def __init__(
        self, directory: Path, *, shards: int = 2, replicas: int = 1, zookeeper_port: int | None = None
    ) -> None:
        self.servers = [ClickHouseServer(directory / f"server-{number}") for number in range(shards * replicas)]
        by_shard = [self.servers[first : first + replicas] for first in range(0, len(self.servers), replicas)]
        layout = "".join(_shard(members, replicated=zookeeper_port is not None) for members in by_shard)
        config = f"<remote_servers><{self.name}>{layout}</{self.name}></remote_servers>"
        if zookeeper_port is not None:
            config += f"<zookeeper><node><host>127.0.0.1</host><port>{zookeeper_port}</port></node></zookeeper>"
        for server in self.servers:
            server.extra_config = config
            server.relay = f"{HOST}:{server.tcp_port}"

    def __enter__(self) -> Self:
        try:
            for server in self.servers:
                server.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for server in self.servers:
            server.kill()

    @property
    def url(self) -> str:
        """Every server's, between commas."""
        return ",".join(server.url for server in self.servers)

    @property
    def settings(self) -> dict[str, object]:
        """What makes a Wadi use it."""
        return {"clickhouse.url": self.url, "clickhouse.cluster": self.name}

    def query(self, query: str, output_format: str) -> bytes:
        return self.servers[0].query(query, output_format)

    def execute(self, statement: str) -> None:
        """On every server."""
        for server in self.servers:
            server.execute(statement)


def _shard(members: list[ClickHouseServer], *, replicated: bool) -> str:
    replicas = "".join(f"<replica><host>{HOST}</host><port>{one.tcp_port}</port></replica>" for one in members)
    return f"<shard><internal_replication>{str(replicated).lower()}</internal_replication>{replicas}</shard>"
