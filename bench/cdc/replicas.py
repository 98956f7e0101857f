"""The ways to replicate one PostgreSQL table. Each takes its initial copy, waits, and later works off the changes."""

import os
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from confluent_kafka import Consumer, TopicPartition

from bench.cdc.copy import PATIENCE_SECONDS, Copy, Cost, start_up_cpu_seconds
from bench.cdc.table import Checksum, Table
from bench.measure import children_cpu_seconds
from tests.harness.cdc import Mirror, example
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.connect import Connect
from tests.harness.postgres import OWNER, PostgresSource
from tests.harness.records import unique
from tests.harness.wadi import Settings, Wadi
from tests.harness.waiting import wait_until


@dataclass(frozen=True)
class Setting:
    directory: Path
    source: PostgresSource
    table: Table
    # Ends the replicas' processes, whatever happens.
    cleanup: ExitStack


class Replica(ABC):
    def __init__(self, setting: Setting) -> None:
        self.source, self.table, self.cleanup = setting.source, setting.table, setting.cleanup
        self.slot = unique("slot")
        self.directory = setting.directory / self.slot

    @abstractmethod
    def copy(self, expected: Checksum) -> Cost | None:
        """Afterwards it reads nothing until `stream`."""

    @abstractmethod
    def stream(self, expected: Checksum) -> Cost: ...


class WadiReplica(Replica):
    def __init__(self, setting: Setting, settings: Settings) -> None:
        super().__init__(setting)
        self._wadi = Wadi(self.directory, settings)
        self._start_up = start_up_cpu_seconds(self._wadi)
        mirror = Mirror(self._wadi, self.source, {"slot.name": self.slot}).write()
        self._copy = Copy(self._wadi, mirror.database, self.table)

    def copy(self, expected: Checksum) -> Cost:
        return self._run_until(self.table.rows, expected)

    def stream(self, expected: Checksum) -> Cost:
        return self._run_until(self.table.last_id, expected)

    def _run_until(self, key: int, expected: Checksum) -> Cost:
        with self._wadi:
            cost = self._copy.cost_until(key, expected, self._start_up)
            self._wadi.stop()
        return cost


class MaterializedPostgres(Replica):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._server = self.cleanup.enter_context(ClickHouseServer(self.directory))
        self._copy = Copy(self._server, "shop", self.table)
        self._pause = self.cleanup.enter_context(ExitStack())

    def copy(self, expected: Checksum) -> Cost:
        spent = self._server.cpu_seconds()
        # Its publication's name follows from the database's, so each run replaces it with an equal one.
        statement = f"""
            CREATE DATABASE shop
            ENGINE = MaterializedPostgreSQL('127.0.0.1:{self.source.port}', '{self.source.name}', '{OWNER}', '')
            SETTINGS materialized_postgresql_tables_list = '{self.table.name}',
                     materialized_postgresql_use_unique_replication_consumer_identifier = 1"""
        settings = {"allow_experimental_database_materialized_postgresql": 1}
        self._server.http.request("POST", "/", params=settings, body=statement.encode()).expect(200)
        cost = self._copy.cost_until(self.table.rows, expected, spent)
        self._pause.enter_context(self._server.paused())
        return cost

    def stream(self, expected: Checksum) -> Cost:
        spent = self._server.cpu_seconds()
        self._pause.close()
        cost = self._copy.cost_until(self.table.last_id, expected, spent)
        self._server.kill()
        return cost


class Debezium(Replica):
    """As far as the topic. Nothing reads that, so its length is checked in place of a copy."""

    def __init__(self, setting: Setting, connect: Connect) -> None:
        super().__init__(setting)
        self._connect = connect
        self._services = connect, connect.kafka
        self._topic = connect.kafka.create_topic(name=f"{self.slot}.public.{self.table.name}")

    def copy(self, expected: Checksum) -> Cost:
        own = {"slot.name": self.slot, "topic.prefix": self.slot, "database.password": self.source.password}
        self._connect.register(self.slot, example("postgres")["config"] | self.source.connector_config() | own)
        return self._cost_until(self.table.rows)

    def stream(self, expected: Checksum) -> Cost:
        self._command("resume")
        tombstones = (self.table.rows + 1) // 10
        return self._cost_until(2 * self.table.rows + 1 + tombstones)

    def _cost_until(self, messages: int) -> Cost:
        """From the opening of its slot, which leaves out the time that Connect takes to start a task."""
        slot = f"SELECT 1 FROM pg_replication_slots WHERE slot_name = '{self.slot}' AND active"
        consumer = Consumer({"bootstrap.servers": self._connect.kafka.address, "group.id": self.slot, "log_level": 0})
        self.cleanup.callback(consumer.close)

        def length() -> int:
            return int(consumer.get_watermark_offsets(TopicPartition(self._topic, 0), 60)[1])

        before = length()
        wait_until(lambda: self.source.sql(slot) or length() > before, "Debezium to start", 120, interval=0.05)
        spent, started = self._cpu_seconds(), time.monotonic()
        wait_until(lambda: length() >= messages, "Debezium's events", PATIENCE_SECONDS, interval=0.1)
        memory = sum(service.peak_memory_bytes() for service in self._services)
        cost = Cost(self._cpu_seconds() - spent, time.monotonic() - started, memory)
        self._command("stop")
        wait_until(lambda: not self._connect.status(self.slot)["tasks"] and not self.source.sql(slot), "its stop")
        if length() != messages:
            raise AssertionError(f"Debezium wrote {length()} messages for {messages}")
        return cost

    def _cpu_seconds(self) -> float:
        return sum(service.cpu_seconds() for service in self._services)

    def _command(self, name: str) -> None:
        self._connect.http.request("PUT", f"/connectors/{self.slot}/{name}").expect(202, 204)


class Ceiling(Replica):
    """pg_recvlogical, writing to nowhere."""

    def copy(self, expected: Checksum) -> None:
        self.source.execute(f"SELECT pg_create_logical_replication_slot('{self.slot}', 'pgoutput')")

    def stream(self, expected: Checksum) -> Cost:
        source = self.source
        # A commit of its own, so that the log reaches the end position.
        end = source.scalar("SELECT pg_logical_emit_message(true, 'bench', '')::text")
        command = [
            *(str(source.server.programs / "pg_recvlogical"), "--start", "--no-loop", f"--slot={self.slot}"),
            *("--host=127.0.0.1", f"--port={source.port}", f"--username={OWNER}", f"--dbname={source.name}"),
            *("--option=proto_version=1", "--option=publication_names=wadi", f"--endpos={end}"),
            *(f"--file={os.devnull}", "--fsync-interval=0"),
        ]
        spent, started = children_cpu_seconds(), time.monotonic()
        subprocess.run(command, check=True, timeout=PATIENCE_SECONDS)
        return Cost(children_cpu_seconds() - spent, time.monotonic() - started)
