"""A plain recount of sent records, which the tables and all five rollups must equal.

Records must name their application and give `startTime` in epoch milliseconds, as the builders do.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from tests.harness.records import MINUTE, Record
from tests.harness.rows import Queryable, Row

ROLLUP_KEYS = {
    "stats_1m_all": [],
    "stats_1m_app": ["environment", "application_id"],
    "stats_1m_route": ["environment", "application_id", "route_id"],
    "stats_1m_processor": ["environment", "application_id", "processor_type"],
    "stats_1m_processor_detail": ["environment", "application_id", "route_id", "processor_id"],
}

Tuples = list[tuple[Any, ...]]


def distinct_executions(records: Iterable[Record]) -> list[Record]:
    """Each execution's first finished record, or its RUNNING record when it has none."""
    standing: dict[tuple[Any, ...], Record] = {}
    for record in records:
        identity = (record.get("environmentId"), record["applicationId"], record["executionId"], record["startTime"])
        if identity not in standing or standing[identity]["status"] == "RUNNING":
            standing[identity] = record
    return list(standing.values())


def all_steps(parent: Record) -> Iterator[Record]:
    for step in parent.get("processors") or parent.get("children") or []:
        yield step
        yield from all_steps(step)


def assert_matches_recount(store: Queryable, records: Iterable[Record]) -> None:
    executions, steps = _rows(distinct_executions(records))
    if not executions:
        raise AssertionError("there is nothing to recount")

    expected: dict[str, Tuples] = {}
    columns = ["execution_id", "environment", "application_id", "route_id", "status", "duration_ms"]
    selected = ", ".join([*columns[:-1], "ifNull(duration_ms, 0)"])
    expected[f"SELECT {selected} FROM executions"] = _select(executions, columns)
    columns = ["execution_id", "processor_id", "processor_type", "status", "duration_ms"]
    expected[f"SELECT {', '.join(columns)} FROM processor_executions"] = _select(steps, columns)
    for table, keys in ROLLUP_KEYS.items():
        of_steps = "processor" in table
        expected[_rollup_query(table, keys, of_steps)] = _rollup(steps if of_steps else executions, keys)

    problems = [_difference(query, rows, store.tuples(query)) for query, rows in expected.items()]
    if any(problems):
        raise AssertionError("\n".join(filter(None, problems)))


def _rows(records: list[Record]) -> tuple[list[Row], list[Row]]:
    def outcome(source: Record) -> Row:
        return {"status": source["status"], "duration_ms": source.get("durationMs", 0)}

    executions, steps = [], []
    for record in records:
        row = {
            "execution_id": record["executionId"],
            "environment": record.get("environmentId", "default"),
            "application_id": record["applicationId"],
            "route_id": record["routeId"],
            "minute": record["startTime"] // MINUTE * 60,
        }
        executions.append(row | outcome(record))
        for step in all_steps(record):
            names = {"processor_id": step["processorId"], "processor_type": step["processorType"]}
            steps.append(row | names | outcome(step))
    return executions, steps


def _select(rows: list[Row], columns: list[str]) -> Tuples:
    return [tuple(row[column] for column in columns) for row in rows]


def _rollup_query(table: str, keys: list[str], of_steps: bool) -> str:
    group = ", ".join(["toUnixTimestamp(minute)", *keys])
    running = "0" if of_steps else "sum(running_count)"
    sums = f"sum(total_count), sum(failed_count), {running} AS running, sum(duration_sum), max(duration_max)"
    return f"SELECT {group}, {sums} FROM {table} GROUP BY {group}"


def _rollup(rows: list[Row], keys: list[str]) -> Tuples:
    groups: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
    for key, row in zip(_select(rows, ["minute", *keys]), rows, strict=True):
        groups[key].append(row)
    result = []
    for key, members in groups.items():
        statuses, durations = Counter(row["status"] for row in members), [row["duration_ms"] for row in members]
        result.append((*key, len(members), statuses["FAILED"], statuses["RUNNING"], sum(durations), max(durations)))
    return result


def _difference(query: str, expected: Tuples, found: Tuples) -> str:
    missing = sorted((Counter(expected) - Counter(found)).elements(), key=str)
    surplus = sorted((Counter(found) - Counter(expected)).elements(), key=str)
    if not missing and not surplus:
        return ""
    return f"{query}\n  {len(missing)} missing: {missing[:3]}\n  {len(surplus)} too many: {surplus[:3]}"
