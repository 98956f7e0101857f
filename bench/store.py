"""What the benchmarks need from a store, and Wadi as one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from bench.generator import Delivery, Sent
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.process import Service
from tests.harness.rows import Queryable
from tests.harness.wadi import Settings, Wadi


class Processes:
    """The processes that fill one database, and what they use."""

    def __init__(self, services: list[Service], queries: Queryable, database: str) -> None:
        self.services = services
        self.queries = queries
        self._database = database

    def cpu_seconds(self) -> float:
        return sum(service.cpu_seconds() for service in self.services)

    def cpu_seconds_by_part(self) -> dict[str, float]:
        return {"all": self.cpu_seconds()}

    def peak_memory_bytes(self) -> int:
        return sum(service.peak_memory_bytes() for service in self.services)

    def parts(self) -> int:
        return self._over_active_parts("count()")

    def bytes_on_disk(self) -> int:
        return self._over_active_parts("sum(bytes_on_disk)")

    def _over_active_parts(self, aggregate: str) -> int:
        query = f"SELECT {aggregate} FROM system.parts WHERE active AND database = '{self._database}'"
        return int(self.queries.scalar(query))


class Store(Processes, ABC):
    """Its processes run for the length of a `with` block."""

    def __enter__(self) -> Self:
        with ExitStack() as started:
            for service in self.services:
                started.enter_context(service)
            self.prepare()
            self._running = started.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @abstractmethod
    def prepare(self) -> None:
        """Returns once the schema exists."""

    @abstractmethod
    def delivery(self, per_request: int, connections: int) -> Delivery: ...

    @abstractmethod
    def wait_until_stored(self) -> None: ...

    @abstractmethod
    def check_counts(self, sent: Sent) -> None:
        """Raises unless the store holds exactly what was sent."""

    def _expect(self, results: Mapping[str, tuple[int, ...]]) -> None:
        for query, expected in results.items():
            if (found := self.queries.tuples(query)) != [expected]:
                raise AssertionError(f"{query} gave {found}, but {expected} was sent")


class WadiStore(Store):
    feed = "executions"

    def __init__(self, directory: Path, backend: str, settings: Settings) -> None:
        servers = [ClickHouseServer(directory / "server")] if backend == "http" else []
        self.wadi = Wadi(directory, {"clickhouse.url": servers[0].url, **settings} if servers else settings)
        super().__init__([*servers, self.wadi], self.wadi, self.wadi.database)

    def prepare(self) -> None:
        self.wadi.get("/health")

    def delivery(self, per_request: int, connections: int) -> Delivery:
        return Delivery(self.wadi.port, "/api/v1/data/executions", per_request, connections)

    def wait_until_stored(self) -> None:
        self.wadi.wait_until_stored(timeout=600)

    def check_counts(self, sent: Sent) -> None:
        executions = (sent.executions, sent.failed, sent.running, sent.duration_sum)
        recount = "count(), countIf(status = 'FAILED'), countIf(status = 'RUNNING'), sum(duration_ms)"
        sums = "sum(total_count), sum(failed_count), sum(running_count), sum(duration_sum)"
        self._expect(
            {
                f"SELECT {recount} FROM executions": executions,
                f"SELECT {sums} FROM stats_1m_all": executions,
                f"SELECT {sums} FROM stats_1m_app": executions,
                f"SELECT {sums} FROM stats_1m_route": executions,
                "SELECT count() FROM processor_executions": (sent.steps,),
                "SELECT sum(total_count) FROM stats_1m_processor": (sent.steps,),
                "SELECT sum(total_count) FROM stats_1m_processor_detail": (sent.steps,),
            }
        )
        counters = self.wadi.counters(self.feed)
        if not sent.records == counters["received"] == counters["stored"] + counters["duplicate"]:
            raise AssertionError(f"{sent.records} records were sent, but the counters are {counters}")
