"""Real MySQL and MariaDB servers on loopback: MySQL from build/databases, MariaDB from Debian."""

import os
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pymysql
from pymysql.constants import CLIENT, FIELD_TYPE
from pymysql.converters import conversions
from pymysql.cursors import DictCursor

from tests.harness.build import REPOSITORY
from tests.harness.process import Service, free_port
from tests.harness.rows import Row
from tests.harness.source import Source

AS_USER = ["--user=root"] if os.geteuid() == 0 else []
CONVERSIONS: dict[Any, Any] = {**conversions, FIELD_TYPE.BIT: int.from_bytes}


class MySql(Service):
    """Keeps its port and its data through restarts. Changes to `settings` apply at the next start."""

    example = "mysql"
    program = REPOSITORY / "build/databases/mysql/bin/mysqld"

    def __init__(self, directory: Path, settings: Mapping[str, object] | None = None) -> None:
        super().__init__(directory / f"{self.example}.log")
        self.data_dir = directory / "data"
        self.port = free_port()
        self.settings: dict[str, object] = {
            "server-id": 1,
            "log-bin": "binlog",
            "binlog-format": "ROW",
            "character-set-server": "utf8mb4",
            # The offset of Asia/Kolkata, whose name a server knows only once its time zone tables are loaded.
            "default-time-zone": "+05:30",
            "sync-binlog": 0,
            "innodb-flush-log-at-trx-commit": 2,
            "innodb-use-native-aio": "OFF",
            "performance-schema": "OFF",
            "loose-mysqlx": "OFF",
            **(settings or {}),
        }

    def start(self) -> Self:
        if not self.program.exists():
            raise FileNotFoundError(f"{self.program} is missing: run `make setup-tests`")
        common = ["--no-defaults", *AS_USER, f"--datadir={self.data_dir}"]
        if not self.data_dir.exists():
            self._spawn(self._initialisation(common))
            if self._started().wait() != 0:
                raise RuntimeError(f"{self.data_dir} could not be initialised:\n{self.log()[-3000:]}")
        # The socket's path is relative to the data directory, as a whole one may be too long.
        settings = {"bind-address": "127.0.0.1", "port": self.port, "socket": "server.sock", **self.settings}
        self._spawn([str(self.program), *common, *(f"--{name}={value}" for name, value in settings.items())])
        self._wait_for_start(self._answers)
        return self

    def connect(self, database: str | None = None) -> "pymysql.Connection[DictCursor]":
        """As root, in autocommit mode. Double quotes hold names, as in PostgreSQL, and zero dates are allowed."""
        return pymysql.connect(
            host="127.0.0.1",
            port=self.port,
            user="root",
            database=database,
            autocommit=True,
            ssl_disabled=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
            cursorclass=DictCursor,
            init_command="SET time_zone = '+00:00', sql_mode = 'ANSI_QUOTES,STRICT_TRANS_TABLES'",
            conv=CONVERSIONS,
        )

    def create_database(self) -> "MySqlSource":
        source = MySqlSource(self)
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {source.name}")
        source.execute(f"""
            CREATE USER {source.user} IDENTIFIED BY '{source.password}';
            GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO {source.user};
            GRANT SELECT ON {source.name}.* TO {source.user}
        """)
        return source

    def _initialisation(self, common: list[str]) -> list[str]:
        return [str(self.program), *common, "--initialize-insecure", "--innodb-use-native-aio=OFF"]

    def _answers(self) -> bool:
        try:
            self.connect().close()
        except pymysql.OperationalError:
            return False
        return True


class MariaDb(MySql):
    example = "mariadb"
    program = Path("/usr/sbin/mariadbd")

    def _initialisation(self, common: list[str]) -> list[str]:
        return ["mariadb-install-db", *common, "--force", "--skip-test-db", "--auth-root-authentication-method=normal"]


class MySqlSource(Source):
    def __init__(self, server: MySql) -> None:
        super().__init__(server.port)
        self.server = server
        self.example = server.example
        self._replica_id = random.SystemRandom().randrange(2, 2**31)

    def connect(self) -> "pymysql.Connection[DictCursor]":
        """A session of its own, for transactions that overlap."""
        return self.server.connect(self.name)

    def execute(self, statements: str, params: Sequence[Any] | None = None) -> None:
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(statements, params)
            while cursor.nextset():
                pass

    def sql(self, query: str, params: Sequence[Any] | None = None) -> list[Row]:
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(query, params)
            return list(cursor.fetchall())

    def connector_config(self) -> dict[str, str]:
        own = {"database.include.list": self.name, "database.server.id": str(self._replica_id)}
        return {**super().connector_config(), **own}
