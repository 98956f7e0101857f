"""A real ClickHouse server in a process of its own."""

import os
import sys
from pathlib import Path
from typing import Self

from tests.harness.build import built
from tests.harness.client import CONNECTION_ERRORS, Client
from tests.harness.process import Service, free_port
from tests.harness.rows import Queryable

CONFIG = """<clickhouse>
    <listen_host>127.0.0.1</listen_host>
    <http_port>{port}</http_port>
    <tcp_port>{tcp_port}</tcp_port>
    <timezone>{timezone}</timezone>
    <mark_cache_size>268435456</mark_cache_size>
    {extra}
</clickhouse>
"""


class ClickHouseServer(Service, Queryable):
    """Keeps its ports and its data through restarts. `extra_config` is XML for the server's configuration."""

    def __init__(self, directory: Path, *, timezone: str = "UTC", extra_config: str = "") -> None:
        super().__init__(directory / "clickhouse.log")
        self.directory = directory
        self.port = free_port()
        self.tcp_port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = Client(self.url)
        self._timezone = timezone
        self.extra_config = extra_config
        self.relay = ""  # Where other servers reach `tcp_port`: see clickhouse_main.py.

    @property
    def settings(self) -> dict[str, object]:
        """What makes a Wadi use it."""
        return {"clickhouse.url": self.url}

    def start(self) -> Self:
        self.directory.mkdir(parents=True, exist_ok=True)
        config = self.directory / "config.xml"
        config.write_text(
            CONFIG.format(port=self.port, tcp_port=self.tcp_port, timezone=self._timezone, extra=self.extra_config)
        )
        program = [sys.executable, "-I", str(Path(__file__).with_name("clickhouse_main.py"))]
        options = [f"--path={self.directory / 'data'}", f"--config-file={config}"]
        self._spawn(
            [*program, str(built("lib/libchdb.so")), *options], os.environ | {"TZ": self._timezone, "RELAY": self.relay}
        )
        self._wait_for_start(self._answers)
        return self

    def query(self, query: str, output_format: str) -> bytes:
        params = {"default_format": output_format}
        return self.http.request("POST", "/", params=params, body=query.encode()).expect(200).body

    def execute(self, statement: str) -> None:
        self.query(statement, "Null")

    def _answers(self) -> bool:
        try:
            return self.http.get("/ping").status == 200
        except CONNECTION_ERRORS:
            return False
