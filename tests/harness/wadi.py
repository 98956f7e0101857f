"""The Wadi server and its command line, used as a user would."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from tests.harness.build import built
from tests.harness.client import Client
from tests.harness.commands import failure_of, output_of
from tests.harness.process import Service
from tests.harness.records import Record, json_lines
from tests.harness.rows import Queryable

PROTOCOL_HEADER = {"X-Cameleer-Protocol-Version": "1"}

Settings = Mapping[str, object]


def bearer(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


def child_environment(extra: Mapping[str, str] | None) -> dict[str, str]:
    """The caller's own WADI_ variables must not configure the program under test."""
    return {name: value for name, value in os.environ.items() if not name.startswith("WADI_")} | dict(extra or {})


def run_wadi(
    *arguments: object, cwd: Path, environment: Mapping[str, str] | None = None, stdin: str = "", timeout: float = 60
) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [str(word) for word in (built("bin/wadi"), *arguments)],
        cwd=cwd,
        env=child_environment(environment),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
    )


class Wadi(Service, Queryable):
    """`wadi serve` on a port of its own choice. Changes to the public members apply at the next start."""

    def __init__(
        self,
        directory: Path,
        settings: Settings | None = None,
        *,
        arguments: Iterable[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(directory / "wadi.log")
        directory.mkdir(parents=True, exist_ok=True)
        self.directory = directory
        self.data_dir = directory / "data"
        self.settings = dict(settings or {})
        self.arguments = list(arguments)
        self.environment = dict(environment or {})
        self.launcher: list[str] = []  # A command that executes the server in its own process, such as `env`.
        self.program = built("bin/wadi")  # What serves.
        self.listen = "127.0.0.1:0"
        self.token: str | None = None  # What `api` sends.
        self.url = ""

    @property
    def database(self) -> str:
        """The Camel feed's database in ClickHouse."""
        name, tenant = self.settings.get("clickhouse.database", "wadi"), self.settings.get("tenant", "default")
        return f"{name}" if tenant == "default" else f"{name}_{tenant}"

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    @property
    def api(self) -> Client:
        """Paths are relative to /api/v1, and requests carry the protocol header."""
        return Client(
            f"{self.url}/api/v1", PROTOCOL_HEADER | bearer(self.token), ca_file=self.settings.get("server.tls-cert")
        )

    @property
    def http(self) -> Client:
        """Paths are relative to the root, and requests carry no extra header."""
        return Client(self.url, ca_file=self.settings.get("server.tls-cert"))

    def start(self) -> Self:
        return self.launch().wait_until_serving()

    def launch(self) -> Self:
        """Starts the process and returns at once."""
        (self.data_dir / "server-url").unlink(missing_ok=True)
        command = [str(self.program), "serve", "--listen", self.listen, *self._options(), *self.arguments]
        self._spawn([*self.launcher, *command], child_environment(self.environment))
        return self

    def wait_until_serving(self) -> Self:
        url_file = self.data_dir / "server-url"
        self._wait_for_start(lambda: url_file.exists() and url_file.read_text())
        self.url = url_file.read_text().strip().rstrip("/").replace("//0.0.0.0:", "//127.0.0.1:")
        return self

    def restart(self) -> Self:
        if (code := self.stop()) != 0:
            raise AssertionError(f"SIGTERM ended Wadi with {code}:\n{self.log()[-3000:]}")
        return self.start()

    def cli(self, *arguments: object, stdin: str = "") -> "subprocess.CompletedProcess[str]":
        """Runs a command on this server's data directory with its settings, whether it is serving or not."""
        return run_wadi(*arguments, *self._options(), cwd=self.directory, environment=self.environment, stdin=stdin)

    def create_token(self, role: str, *options: str) -> str:
        return output_of(self.cli("token", "create", "--role", role, *options)).strip()

    def refusal_to_start(self) -> str:
        """The message of a server that must not start."""
        return failure_of(self.cli("serve", "--listen", self.listen, *self.arguments))

    def get(self, path: str, params: Mapping[str, Any] | None = None, **more_params: Any) -> Any:
        """The JSON of a request that must succeed."""
        return self.api.get(path, {**(params or {}), **more_params}).expect(200).json()

    def query(self, query: str, output_format: str) -> bytes:
        return self.api.post("/sql", {"query": query, "format": output_format}).expect(200).body

    def send(self, *records: Record, feed: str = "executions") -> None:
        """Posts records that must all be accepted."""
        answer = self.api.post(f"/data/{feed}", json_lines(records)).expect(202).json()
        if answer["accepted"] != len(records) or answer["rejected"]:
            raise AssertionError(f"of {len(records)} records: {str(answer)[:1500]}")

    def store(self, *records: Record, feed: str = "executions") -> None:
        self.send(*records, feed=feed)
        self.wait_until_stored()

    def counters(self, feed: str = "executions") -> dict[str, Any]:
        """received, stored, duplicate, rejected, waiting and lagMs."""
        return next(dict(entry) for entry in self.get("/status")["feeds"] if entry["name"] == feed)

    def wait_until_stored(self, timeout: float = 90) -> None:
        def nothing_waits() -> bool:
            return all(feed["waiting"] == 0 for feed in self.get("/status")["feeds"])

        try:
            self._wait_while_running(nothing_waits, "all records to be stored", timeout)
        except TimeoutError as error:
            error.add_note(f"{self.get('/status')}\n{self.log()[-3000:]}")
            raise

    def _options(self) -> list[str]:
        settings = [word for key, value in self.settings.items() for word in ("--set", f"{key}={value}")]
        return ["--data-dir", str(self.data_dir), *settings]
