"""Call records from a CSV file and from Kafka against ClickHouse alone, and a subscriber's history against a scan."""

import random
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bench.call_records import CHECKSUM, RAW_COLUMNS, Workload, normalised
from bench.measure import children_cpu_seconds, cpu_seconds_at_rest
from bench.report import Figures, number, print_comparison, progress
from bench.store import Processes
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.client import Client
from tests.harness.commands import output_of
from tests.harness.kafka import Kafka
from tests.harness.process import Service
from tests.harness.records import unique
from tests.harness.wadi import Wadi, run_wadi
from tests.harness.waiting import wait_until

PARTS = ("file", "kafka", "history")
PARTITIONS = 4
HOUR_SECONDS = 3600
HISTORY_QUESTIONS = 21


class Bench:
    def __init__(self, options: Namespace, directory: Path) -> None:
        self.options = options
        self.directory = directory
        self.workload = Workload(options.workload, options.records, options.subscribers, int(time.time()))
        self.csv = directory / "calls.csv"
        self.checksums: set[tuple[int, ...]] = set()

    @contextmanager
    def wadi(self, settings: dict[str, str] | None = None) -> Iterator[Wadi]:
        with tempfile.TemporaryDirectory(dir=self.directory) as scratch:
            wadi = Wadi(Path(scratch), {"cdr.region": "DE", **dict(self.options.set)})
            output_of(wadi.cli("init"))
            wadi.settings |= settings or {}
            with wadi:
                yield wadi

    @contextmanager
    def clickhouse(self) -> Iterator[ClickHouseServer]:
        """With Wadi's table, so that both sides sort, index, sync and merge the same."""
        files = f"<user_files_path>{self.directory}/</user_files_path>"
        with (
            tempfile.TemporaryDirectory(dir=self.directory) as scratch,
            ClickHouseServer(Path(scratch), extra_config=files) as server,
        ):
            server.http = Client(server.url, timeout=HOUR_SECONDS)
            output_of(run_wadi("init", "--clickhouse", server.url, cwd=Path(scratch)))
            yield server

    def measure(
        self, store: Wadi | ClickHouseServer, others: Sequence[Service], load: Callable[[], object], spent: float = 0
    ) -> Figures:
        processes = Processes([store, *others], store, "telecom")
        cpu_before, started = processes.cpu_seconds() + children_cpu_seconds(), time.monotonic()
        load()
        wall_seconds = time.monotonic() - started
        cpu_seconds = cpu_seconds_at_rest(processes) + children_cpu_seconds() - cpu_before + spent
        peak_memory = store.peak_memory_bytes()
        self.checksums.update(store.tuples(CHECKSUM))
        if [count for count, _ in self.checksums] != [self.workload.records]:
            raise AssertionError(f"of {self.workload.records} records, the runs stored {self.checksums}")
        return {
            "records a CPU-second": self.workload.records / cpu_seconds,
            "records a wall second": self.workload.records / wall_seconds,
            "bytes on disk a record": processes.bytes_on_disk() / self.workload.records,
            "peak memory of the server, MB": peak_memory / 1e6,
        }

    def compare(self, title: str, sides: dict[str, Callable[[], Figures]]) -> None:
        runs: dict[str, list[Figures]] = {name: [] for name in sides}
        for run_number in range(1, self.options.runs + 1):
            for name in list(sides)[: 1 if self.options.skip_baseline else 2]:
                runs[name].append(sides[name]())
                progress(
                    f"run {run_number}, {name}: {number(runs[name][-1]['records a CPU-second'])} records a CPU-second"
                )
        print_comparison(f"{title}: {self.size()}, median of {self.options.runs}", runs)

    def size(self) -> str:
        return f"{self.workload.records:,} {self.workload.shape} records of {self.workload.subscribers:,} subscribers"

    def write_csv(self) -> None:
        with self.clickhouse() as server:
            server.execute(f"INSERT INTO FUNCTION file('{self.csv}', CSVWithNames) {self.workload.select()}")

    def import_csv(self, wadi: Wadi) -> None:
        output_of(run_wadi("cdr", "import", self.csv, "--server", wadi.url, cwd=self.directory, timeout=HOUR_SECONDS))

    def from_file(self) -> None:
        def with_wadi() -> Figures:
            with self.wadi() as wadi:
                return self.measure(wadi, [], lambda: self.import_csv(wadi))

        def with_clickhouse() -> Figures:
            source = f"file('{self.csv}', CSVWithNames, $${RAW_COLUMNS}$$)"
            with self.clickhouse() as server:
                return self.measure(
                    server, [], lambda: server.execute(f"INSERT INTO telecom.cdr_records {normalised(source)}")
                )

        self.compare("From CSV", {"Wadi": with_wadi, "file()": with_clickhouse})

    def from_kafka(self, kafka: Kafka) -> None:
        topic = kafka.create_topic(PARTITIONS)

        def attach(server: ClickHouseServer, group: str) -> None:
            engine = f"Kafka('{kafka.address}', '{topic}', '{group}', 'JSONEachRow')"
            server.execute(f"CREATE TABLE telecom.topic ({RAW_COLUMNS}) ENGINE = {engine}")

        def await_commit(group: str) -> None:
            def is_done() -> bool:
                return kafka.committed(group, topic, PARTITIONS) >= self.workload.records

            wait_until(is_done, "the topic to be stored", HOUR_SECONDS, interval=0.5)

        def with_wadi() -> Figures:
            group = unique("wadi-")
            with self.wadi(
                {"cdr.topic": topic, "kafka.brokers": kafka.address, "kafka.properties.group.id": group}
            ) as wadi:
                # It reads from its first moment, so its start-up is counted too.
                return self.measure(wadi, [kafka], lambda: await_commit(group), wadi.cpu_seconds())

        def with_clickhouse() -> Figures:
            group = unique("clickhouse-")

            def load() -> None:
                server.execute(
                    f"CREATE MATERIALIZED VIEW telecom.pump TO telecom.cdr_records AS {normalised('telecom.topic')}"
                )
                await_commit(group)

            with self.clickhouse() as server:
                attach(server, group)
                return self.measure(server, [kafka], load)

        with self.clickhouse() as generator:
            attach(generator, "generator")
            generator.execute(f"INSERT INTO telecom.topic {self.workload.select()}")
        self.compare("From Kafka", {"Wadi": with_wadi, "Kafka engine": with_clickhouse})

    def history(self) -> None:
        """No number is asked twice, so no cache has its answer. The scan does not look for replays."""
        chosen = random.Random(1).sample(range(self.workload.subscribers), HISTORY_QUESTIONS)

        def by_index(party: str) -> list[str]:
            return [row["rawId"] for row in wadi.get(f"/cdr/subscribers/{party}", limit=500)["data"]]

        def by_scan(party: str) -> list[str]:
            query = f"""SELECT * FROM telecom.cdr_records
                WHERE identity(msisdn) = '{party}' OR identity(called_number) = '{party}'
                ORDER BY session_start_time DESC, cdr_id DESC LIMIT 500"""
            return [row["raw_id"] for row in wadi.sql(query)]

        def ask_all(ask: Callable[[str], list[str]]) -> tuple[list[Figures], list[list[str]]]:
            times, answers, cpu_before = [], [], wadi.cpu_seconds()
            for subscriber in chosen:
                started = time.perf_counter()
                answers.append(ask(self.workload.number_of(subscriber)))
                times.append((time.perf_counter() - started) * 1000)
            cpu_ms = (wadi.cpu_seconds() - cpu_before) * 1000 / len(chosen)
            return [{"ms": ms, "mean CPU, ms": cpu_ms} for ms in times], answers

        with self.wadi() as wadi:
            self.measure(wadi, [], lambda: self.import_csv(wadi))
            (indexed, found), (scanned, expected) = ask_all(by_index), ask_all(by_scan)
        if found != expected:
            raise AssertionError("the histories are not what a scan finds")
        print_comparison(f"History: {self.size()}, median of {HISTORY_QUESTIONS}", {"scan": scanned, "Wadi": indexed})


def run(options: Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="wadi-bench-") as directory:
        bench = Bench(options, Path(directory))
        if {"file", "history"} & set(options.parts):
            bench.write_csv()
        if "file" in options.parts:
            bench.from_file()
        if "history" in options.parts:
            bench.history()
        if "kafka" in options.parts:
            with Kafka(bench.directory / "kafka", jvm=()) as kafka:
                bench.from_kafka(kafka)
