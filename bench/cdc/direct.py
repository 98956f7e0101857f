"""PostgreSQL replicated directly, against MaterializedPostgreSQL, Debezium with Kafka, and pg_recvlogical."""

import os
import statistics
import tempfile
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path

from bench.cdc.copy import POSTGRES_SETTINGS, Copy, Cost, print_latency
from bench.cdc.replicas import Ceiling, Debezium, MaterializedPostgres, Replica, Setting, WadiReplica
from bench.cdc.table import Table
from bench.report import Figures, number, print_table, progress, ratio
from tests.harness.cdc import Mirror
from tests.harness.connect import Connect
from tests.harness.kafka import Kafka
from tests.harness.postgres import Postgres, PostgresSource
from tests.harness.wadi import Wadi

PARTS = ("copy", "stream", "latency", "transaction")
PEERS = ("MaterializedPostgreSQL", "Debezium", "pg_recvlogical")


def cpu_seconds_with_children(postgres: Postgres) -> float:
    """Of those that have ended too."""
    children = Path(f"/proc/{postgres.pid}/task/{postgres.pid}/children").read_text().split()
    ticks = 0
    for pid in (*children, postgres.pid):
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


class Results:
    """Of one phase, by side."""

    def __init__(self, postgres: Postgres, count: int, unit: str) -> None:
        self._postgres, self._count, self._unit = postgres, count, unit
        self._runs: dict[str, list[Figures]] = defaultdict(list)

    def take(self, name: str, measure: Callable[[], Cost | None]) -> None:
        spent = cpu_seconds_with_children(self._postgres)
        if cost := measure():
            source_cpu = {"PostgreSQL's CPU-seconds": cpu_seconds_with_children(self._postgres) - spent}
            self._runs[name].append(cost.figures(self._count, self._unit) | source_cpu)
            progress(
                f"{name}: {self._count:,} {self._unit} in {cost.wall_seconds:.1f} s, {cost.cpu_seconds:.1f} of CPU"
            )

    def print(self, title: str) -> None:
        def median(runs: Sequence[Figures], figure: str) -> float | None:
            return statistics.median(run[figure] for run in runs) if figure in runs[0] else None

        header, rows = ["figure"], {figure: [figure] for figure in self._runs["Wadi"][0]}
        for name, runs in self._runs.items():
            header += [f"{name} ({len(runs)})", *([] if name == "Wadi" else ["ratio"])]
            for figure, row in rows.items():
                value = median(runs, figure)
                row += [number(value), *([] if name == "Wadi" else [ratio(median(self._runs["Wadi"], figure), value)])]
        print_table(f"{title}; the median of as many runs as in brackets", header, list(rows.values()))


def copy_and_stream(options: Namespace, setting: Setting) -> None:
    """All runs take their copies first, so that the changes are made once."""
    source, table = setting.source, setting.table

    @cache
    def connect() -> Connect:
        kafka = setting.cleanup.enter_context(Kafka(setting.directory / "kafka", jvm=()))
        return setting.cleanup.enter_context(Connect(setting.directory / "connect", kafka, jvm=()))

    sides: Mapping[str, Callable[[], Replica]] = {
        "Wadi": lambda: WadiReplica(setting, dict(options.set)),
        "MaterializedPostgreSQL": lambda: MaterializedPostgres(setting),
        "Debezium": lambda: Debezium(setting, connect()),
        "pg_recvlogical": lambda: Ceiling(setting),
    }
    names = ["Wadi", *([] if options.skip_baseline else options.peers)]
    turns = [name for n in range(options.runs) for name in names if name != "Debezium" or n < options.debezium_runs]

    table.create(source)
    source.execute(table.insert(1, table.rows))
    source.execute(f"VACUUM (FREEZE, ANALYZE) {table.name}")
    expected, results = table.checksum(source), Results(source.server, table.rows, "rows")
    replicas = []
    for name in turns:
        replicas.append(sides[name]())
        results.take(name, partial(replicas[-1].copy, expected))
    results.print(f"Initial copy: {table.rows:,} rows of {table.name}")
    if "stream" not in options.parts:
        return

    table.change(source, options.per_transaction)
    expected, results = table.checksum(source), Results(source.server, table.rows + 1, "changes")
    for name, replica in zip(turns, replicas, strict=True):
        results.take(name, partial(replica.stream, expected))
    results.print(f"Stream: {table.rows:,} changes of {table.name}, {options.per_transaction} a transaction")


def print_large_transaction(wadi: Wadi, source: PostgresSource, table: Table) -> None:
    table.create(source)
    source.execute(table.insert(0, 0))
    copy = Copy(wadi, Mirror(wadi, source).write().database, table)
    with wadi:
        copy.wait_for_row(0)
        source.execute(table.insert(1, table.rows))
        copy.wait_for_row(table.rows)
        peak_memory = copy.cost_until(table.rows, table.checksum(source)).figures(table.rows, "rows")["peak memory, MB"]
    title = f"One transaction of {table.rows:,} rows of {table.name}"
    print_table(title, ["figure", "Wadi"], [["peak memory, MB", number(peak_memory)]])


def run(options: Namespace) -> None:
    table = Table(options.workload, options.rows)
    with tempfile.TemporaryDirectory(prefix="wadi-bench-") as scratch:
        directory = Path(scratch)
        with Postgres(directory / "postgres", settings=POSTGRES_SETTINGS) as postgres:
            if {"copy", "stream"} & set(options.parts):
                with postgres.create_database() as source, ExitStack() as cleanup:
                    copy_and_stream(options, Setting(directory, source, table, cleanup))
            if "latency" in options.parts:
                with postgres.create_database() as source:
                    wadi = Wadi(directory / "latency", dict(options.set))
                    print_latency("Directly", wadi, source, table, options.commits)
            if "transaction" in options.parts:
                with postgres.create_database() as source:
                    wadi = Wadi(directory / "transaction", dict(options.set))
                    print_large_transaction(wadi, source, Table(options.workload, options.transaction_rows))
