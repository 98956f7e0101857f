"""What each statistic must be, by a plain recount of executions. Each function returns an answer's expected JSON."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import pytest

from tests.harness.records import MINUTE, Record

Key = TypeVar("Key", bound=Hashable)


class Percentile:
    """Equals any value within 2% of the percentile, under any usual rule for choosing its rank."""

    def __init__(self, durations: list[int], share: float) -> None:
        ordered, count = sorted(durations), len(durations)
        self._low = ordered[math.floor(share * (count - 1))] * 0.98
        self._high = ordered[min(count - 1, math.ceil(share * count))] * 1.02

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | float) and self._low <= other <= self._high

    def __repr__(self) -> str:
        return f"<{self._low:g} to {self._high:g}>"


class NoValue:
    """Equals what an answer may give for the average or percentile of nothing."""

    def __eq__(self, other: object) -> bool:
        return other in (None, 0)

    def __repr__(self) -> str:
        return "<null or 0>"


def grouped(records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def between(records: Iterable[Record], first_ms: int, end_ms: int) -> list[Record]:
    """The window is widened to whole minutes."""
    first, end = first_ms // MINUTE * MINUTE, -(-end_ms // MINUTE) * MINUTE
    return [record for record in records if first <= record["startTime"] < end]


def with_status(records: list[Record], status: str) -> list[Record]:
    return [record for record in records if record["status"] == status]


def durations(records: list[Record]) -> list[int]:
    return [record["durationMs"] for record in records if record["status"] != "RUNNING"]


def average(records: list[Record]) -> Any:
    values = durations(records)
    return pytest.approx(sum(values) / len(values), abs=0.06) if values else NoValue()


def percentile(records: list[Record], share: float) -> Any:
    return Percentile(values, share) if (values := durations(records)) else NoValue()


def counts(records: list[Record]) -> Record:
    return {"totalCount": len(records), "failedCount": len(with_status(records, "FAILED"))}


def latencies(records: list[Record]) -> Record:
    return counts(records) | {"avgDurationMs": average(records), "p99DurationMs": percentile(records, 0.99)}


def bucket(records: list[Record]) -> Record:
    return latencies(records) | {"activeCount": len(with_status(records, "RUNNING"))}


def sla(records: list[Record], threshold_ms: int) -> Record:
    return {"compliant": sum(value <= threshold_ms for value in durations(records)), "total": len(durations(records))}


def error_type(record: Record) -> str:
    return str(record.get("errorType") or record["errorMessage"][:200])


def totals(records: list[Record], day_before: list[Record], threshold_ms: int) -> Record:
    compliant, finished = sla(records, threshold_ms).values()
    return counts(records) | {
        "activeCount": len(with_status(records, "RUNNING")),
        "avgDurationMs": average(records),
        "maxDurationMs": max(durations(records), default=NoValue()),
        "p50LatencyMs": percentile(records, 0.5),
        "p95LatencyMs": percentile(records, 0.95),
        "p99LatencyMs": percentile(records, 0.99),
        "prevTotalCount": len(day_before),
        "prevFailedCount": len(with_status(day_before, "FAILED")),
        "prevAvgDurationMs": average(day_before),
        "prevP99LatencyMs": percentile(day_before, 0.99),
        "activeErrorTypes": len(grouped(with_status(records, "FAILED"), error_type)),
        "slaCompliance": pytest.approx(100 * compliant / finished, abs=0.06) if finished else None,
    }


def local_start(record: Record, zone: str) -> datetime:
    return datetime.fromtimestamp(record["startTime"] // 1000, ZoneInfo(zone))


def punchcard(records: list[Record], zone: str) -> dict[tuple[int, int], Record]:
    """Weekday, with Sunday as 0, and hour to counts. Empty cells are left out."""
    cells = grouped(
        records, lambda record: (local_start(record, zone).isoweekday() % 7, local_start(record, zone).hour)
    )
    return {cell: counts(members) for cell, members in cells.items()}
