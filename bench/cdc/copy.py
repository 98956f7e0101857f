"""A copy of the table in ClickHouse: what filling it costs, and how soon a commit shows in it."""

import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from bench.cdc.table import Checksum, Table
from bench.measure import cpu_seconds_at_rest
from bench.report import Figures, number, print_table
from bench.store import Processes
from tests.harness.cdc import Mirror
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.commands import output_of
from tests.harness.postgres import PostgresSource
from tests.harness.process import Service
from tests.harness.wadi import Wadi

POSTGRES_SETTINGS = {
    "timezone": "UTC",
    "shared_buffers": "1GB",
    "max_wal_size": "20GB",
    "checkpoint_timeout": "1h",
    "autovacuum": "off",
}
PATIENCE_SECONDS = 1800
QUIET_SECONDS = 2
COMMITS_A_SECOND = 20
TICKS_A_SECOND = 25
SMALLEST_WRITE = 8192


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_memory_bytes: int | None = None

    def figures(self, count: int, unit: str) -> Figures:
        speeds = {f"{unit} a CPU-second": count / self.cpu_seconds, f"{unit} a wall second": count / self.wall_seconds}
        return speeds | ({"peak memory, MB": self.peak_memory_bytes / 1e6} if self.peak_memory_bytes else {})


@dataclass(frozen=True)
class Copy:
    store: Wadi | ClickHouseServer
    database: str
    table: Table
    # What follows the table's name in a query for its current rows.
    modifier: str = ""

    @property
    def view(self) -> str:
        return f"{self.database}.{self.table.name} {self.modifier}"

    def wait_for_row(self, key: int) -> None:
        problem = "it has other rows"
        written = looked_at = 0
        for tick in range(1, PATIENCE_SECONDS * TICKS_A_SECOND):
            time.sleep(1 / TICKS_A_SECOND)
            # A query costs as much as thousands of rows, so it waits until a write has ended.
            before, written = written, self.store.written_bytes()
            is_overdue = tick % (5 * TICKS_A_SECOND) == 0
            if not is_overdue and (written != before or written - looked_at < SMALLEST_WRITE):
                continue
            try:
                if self.store.column(f"SELECT id FROM {self.view} WHERE id = {key}"):
                    return
            except AssertionError as error:  # The table is not there yet.
                problem = str(error)
            looked_at = self.store.written_bytes()
            if is_overdue:
                self._raise_if_stuck()
        raise RuntimeError(f"{self.view} never got the row {key}: {problem}\n{self.store.log()[-3000:]}")

    def cost_until(self, key: int, expected: Checksum, spent: float = 0, others: Sequence[Service] = ()) -> Cost:
        """From now until that row is there and merges are idle, less the CPU time `spent` before. Checks the copy."""
        started = time.monotonic()
        self.wait_for_row(key)
        wall_seconds = time.monotonic() - started
        cpu_seconds = cpu_seconds_at_rest(Processes([self.store, *others], self.store, self.database), QUIET_SECONDS)
        cost = Cost(cpu_seconds - spent, wall_seconds, self.store.peak_memory_bytes())
        self.table.check(self.store, self.view, expected)
        return cost

    def _raise_if_stuck(self) -> None:
        for connector in self.store.get("/cdc/connectors") if isinstance(self.store, Wadi) else ():
            if {"failed", "stopped", "halted"} & {part["state"] for part in (connector, *connector["tables"])}:
                raise RuntimeError(f"the connector does not go on: {connector}")


def start_up_cpu_seconds(wadi: Wadi) -> float:
    """Of a start with no connector. One with a connector works from its first moment, so its start cannot be timed."""
    output_of(wadi.cli("init"))
    with wadi:
        wadi.scalar("SELECT 1")
        spent = wadi.cpu_seconds()
        wadi.stop()
    return spent


def print_latency(title: str, wadi: Wadi, source: PostgresSource, table: Table, commits: int) -> None:
    """`wadi` is not started yet, and `source` is empty."""
    table.create(source)
    source.execute(table.insert(1, 1))
    copy = Copy(wadi, Mirror(wadi, source).write().database, table)
    keys = range(3, commits + 3)

    def commit_all() -> list[float]:
        times = []
        with source.connect() as connection:
            for key in keys:
                connection.execute(table.insert(key, key))
                times.append(time.monotonic())
                time.sleep(1 / COMMITS_A_SECOND)
        return times

    with wadi, ThreadPoolExecutor(1) as writer:
        copy.wait_for_row(1)
        source.execute(table.insert(2, 2))
        copy.wait_for_row(2)
        committed = writer.submit(commit_all)
        seen: list[float] = []
        deadline = time.monotonic() + commits / COMMITS_A_SECOND * 2 + 60
        while len(seen) < commits and time.monotonic() < deadline:
            visible = wadi.scalar(f"SELECT count() FROM {copy.view} WHERE id >= {keys.start}")
            seen += [time.monotonic()] * (visible - len(seen))
            time.sleep(0.01)
        delays = [(shown - at) * 1000 for at, shown in zip(committed.result(), seen, strict=False)]
        table.check(wadi, copy.view, table.checksum(source))
    figures = statistics.median(delays), statistics.quantiles(delays, n=20, method="inclusive")[-1], max(delays)
    print_table(
        f"{title}: {commits} commits of one row of {table.name}, {COMMITS_A_SECOND} a second",
        ["figure", "median", "p95", "slowest"],
        [["commit to visible, ms", *map(number, figures)]],
    )
