"""The cost of storing a plan: from its first byte until all is stored and merges are idle."""

import resource
import time
from dataclasses import dataclass

from bench.generator import Delivery, Plan, Sender, Sent
from bench.report import Figures
from bench.store import Processes, Store

QUIET_SECONDS = 5
QUIET_SHARE_OF_A_CORE = 0.05


@dataclass(frozen=True)
class Measurement:
    sent: Sent
    by_part: dict[str, float]  # CPU-seconds
    wall_seconds: float
    bytes_on_disk: int
    peak_memory_bytes: int
    parts_each_second: list[int]
    parts_at_rest: int

    @property
    def cpu_seconds(self) -> float:
        return sum(self.by_part.values())

    def figures(self) -> Figures:
        records = self.sent.records
        return {
            "records a CPU-second": records / self.cpu_seconds,
            "records a wall second": records / self.wall_seconds,
            "CPU-seconds": self.cpu_seconds,
            "bytes on disk a record": self.bytes_on_disk / records,
            "peak memory, MB": self.peak_memory_bytes / 1e6,
            "request p50, ms": self.sent.p50_ms,
            "request p99, ms": self.sent.p99_ms,
            "503 answers": self.sent.refusals,
            "last answer to all stored, s": round(max(0, self.wall_seconds - self.sent.seconds), 1),
            "parts at rest": self.parts_at_rest,
        }


def measure(store: Store, plan: Plan, delivery: Delivery, *, watch_parts: bool = False) -> Measurement:
    parts_each_second = []
    cpu_before, started = store.cpu_seconds_by_part(), time.monotonic()
    with Sender(plan, delivery) as sender:
        while watch_parts and not sender.ends_within(1):
            parts_each_second.append(store.parts())
        sent = sender.finish()
    store.wait_until_stored()
    wall_seconds = time.monotonic() - started
    by_part = {part: seconds - cpu_before[part] for part, seconds in cpu_seconds_by_part_at_rest(store).items()}
    # Read before the recount, whose queries are no part of the job.
    peak_memory = store.peak_memory_bytes()
    store.check_counts(sent)
    return Measurement(
        sent, by_part, wall_seconds, store.bytes_on_disk(), peak_memory, parts_each_second, store.parts()
    )


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds_at_rest(store: Processes, quiet_seconds: float = QUIET_SECONDS) -> float:
    return sum(cpu_seconds_by_part_at_rest(store, quiet_seconds).values())


def cpu_seconds_by_part_at_rest(store: Processes, quiet_seconds: float = QUIET_SECONDS) -> dict[str, float]:
    """Waits for a stretch with no change of parts and next to no CPU use, and returns the CPU time at its start."""
    deadline = time.monotonic() + 3600
    while time.monotonic() < deadline:
        before, parts = store.cpu_seconds_by_part(), store.parts()
        time.sleep(quiet_seconds)
        used = max(seconds - before[part] for part, seconds in store.cpu_seconds_by_part().items())
        if used < quiet_seconds * QUIET_SHARE_OF_A_CORE and store.parts() == parts:
            return before
    raise TimeoutError("the store was still busy an hour after the last record")
