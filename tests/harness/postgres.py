"""A real PostgreSQL server on loopback: 15 from Debian, or 18 from build/databases."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.rows import dict_row
from psycopg.types.string import TextLoader

from tests.harness.build import REPOSITORY
from tests.harness.process import Service, free_port
from tests.harness.rows import Row
from tests.harness.source import Source

PROGRAMS = {15: Path("/usr/lib/postgresql/15/bin"), 18: REPOSITORY / "build/databases/postgres-18/bin"}
OWNER = "postgres"
# PostgreSQL refuses to run as root. The capability lets `nobody` reach root's checkout and temporary directories.
AS_NOBODY = [
    *("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "--securebits=+no_setuid_fixup"),
    *("--inh-caps=+dac_override", "--ambient-caps=+dac_override"),
]
ACCESS = f"""
host all {OWNER} 127.0.0.1/32 trust
host all all 127.0.0.1/32 scram-sha-256
"""


class Postgres(Service):
    """Keeps its port and its data through restarts. Changes to `settings` apply at the next start."""

    def __init__(self, directory: Path, version: int = 15, settings: Mapping[str, object] | None = None) -> None:
        super().__init__(directory / "postgres.log")
        self.directory = directory
        self.data_dir = directory / "data"
        self.programs = PROGRAMS[version]
        self.port = free_port()
        self.settings: dict[str, object] = {
            "wal_level": "logical",
            "max_replication_slots": 50,
            "max_wal_senders": 50,
            "timezone": "Asia/Kolkata",
            "fsync": "off",
            "jit": "off",
            **(settings or {}),
        }
        self._as_user = AS_NOBODY if os.geteuid() == 0 else []

    def start(self) -> Self:
        if not (self.programs / "postgres").exists():
            raise FileNotFoundError(f"{self.programs} holds no PostgreSQL: run `make setup-tests`")
        self.initialise()
        settings = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": "", **self.settings}
        options = [f"--{name}={value}" for name, value in settings.items()]
        self._spawn([*self._as_user, str(self.programs / "postgres"), "-D", str(self.data_dir), *options])
        self._wait_for_start(self._answers)
        return self

    def initialise(self) -> None:
        """Makes the data directory, if there is none."""
        if not self.data_dir.exists():
            self.directory.mkdir(parents=True, exist_ok=True)
            options = f"--username={OWNER} --encoding=UTF8 --locale=C --auth=reject --no-sync"
            self._run(self.programs / "initdb", self.data_dir, *options.split())
            (self.data_dir / "pg_hba.conf").write_text(ACCESS)

    def require_tls(self) -> Path:
        """From the next start, users other than the owner need TLS. Returns the certificate, made for 127.0.0.1."""
        self.initialise()
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=postgres"
        files = ["-keyout", self.data_dir / "server.key", "-out", self.data_dir / "server.crt"]
        self._run("openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1", *files)
        (self.data_dir / "pg_hba.conf").write_text(ACCESS.replace("host all all", "hostssl all all"))
        self.settings["ssl"] = "on"
        return self.data_dir / "server.crt"

    def stop(self, timeout: float = 60) -> int:
        """A fast shutdown: SIGTERM would wait for the clients to leave."""
        self._started().send_signal(signal.SIGINT)
        return self._started().wait(timeout)

    def kill(self) -> None:
        """An immediate shutdown, which the next start treats as a crash. kill -9 would leave the children behind."""
        if self.running:
            self._started().send_signal(signal.SIGQUIT)
            self._started().wait()

    def connect(self, database: str = "postgres") -> psycopg.Connection[Row]:
        """As the owner, in autocommit mode."""
        return psycopg.connect(
            f"host=127.0.0.1 port={self.port} user={OWNER} dbname={database} sslmode=disable gssencmode=disable",
            options="-c timezone=UTC -c intervalstyle=iso_8601",
            autocommit=True,
            row_factory=dict_row,
        )

    def create_database(self) -> "PostgresSource":
        """With a publication `wadi` of all tables. As a context manager it is dropped on exit, with its slots."""
        source = PostgresSource(self)
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {source.name}")
        source.execute(f"""
            CREATE ROLE {source.user} LOGIN REPLICATION PASSWORD '{source.password}';
            ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {source.user};
            ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO {source.user};
            CREATE PUBLICATION wadi FOR ALL TABLES WITH (publish_via_partition_root = true)
        """)
        return source

    def _run(self, *command: object) -> None:
        words = [*self._as_user, *map(str, command)]
        result = subprocess.run(words, cwd=self.directory, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RuntimeError(f"{command[0]} exited with {result.returncode}:\n{result.stderr}")

    def _answers(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True


class BitsLoader(Loader):
    def load(self, data: Buffer) -> int | str:
        bits = bytes(data).decode()
        return int(bits, 2) if len(bits) <= 64 else bits


class PostgresSource(Source):
    example = "postgres"

    def __init__(self, server: Postgres) -> None:
        super().__init__(server.port)
        self.server = server
        self.slot = self.name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.server.running:
            with self.server.connect() as connection:
                # A replication client that is left would keep the database alive.
                connection.execute(f"ALTER DATABASE {self.name} ALLOW_CONNECTIONS false")
                connection.execute(
                    "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s", [self.name]
                )
                connection.execute(f"DROP DATABASE {self.name} WITH (FORCE)")

    def connect(self) -> psycopg.Connection[Row]:
        """A session of its own, for transactions that overlap."""
        return self.server.connect(self.name)

    def execute(self, statements: str, params: Sequence[Any] | None = None) -> None:
        with self.connect() as connection:
            connection.execute(statements, params)

    def sql(self, query: str, params: Sequence[Any] | None = None) -> list[Row]:
        with self.connect() as connection:
            for name in ("json", "jsonb", "interval", "inet", "cidr", "uuid", "int4range"):
                connection.adapters.register_loader(name, TextLoader)
            connection.adapters.register_loader("bit", BitsLoader)
            return connection.execute(query, params).fetchall()

    def slot_state(self) -> Row | None:
        """Its row of pg_replication_slots."""
        return next(iter(self.sql("SELECT * FROM pg_replication_slots WHERE slot_name = %s", [self.slot])), None)

    def pgbench(self, *arguments: object) -> list[str]:
        """The command line."""
        server = ["--host=127.0.0.1", f"--port={self.port}", f"--username={OWNER}"]
        return [str(self.server.programs / "pgbench"), *server, *map(str, arguments), self.name]

    def connector_config(self) -> dict[str, str]:
        return {**super().connector_config(), "database.dbname": self.name, "slot.name": self.slot}
