"""The questions of the query benchmark, each as a request to Wadi and as SQL on the reference design's tables.

The SQL has no FINAL and reads rollups that count repeats: it gives a worse answer for less work.
"""

import re
from dataclasses import dataclass
from typing import Any

from bench.generator import Plan
from tests.harness.records import DAY, MINUTE, Record, epoch_ms, iso

Values = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """`path` is a Python format string and `sql` has ClickHouse parameters, both over `values_for`."""

    path: str
    sql: tuple[str, ...]
    finds_the_execution: bool = False


def values_for(plan: Plan, record: Record, repetition: int) -> Values:
    """Every repetition has another execution and other windows, so that no cache holds its answer."""
    end = (plan.end_ms // MINUTE + 1 - repetition) * MINUTE
    key, value = next(iter(record["attributes"].items()))
    word = re.findall(r"\d{8,}", record["inputBody"])[0]
    started = record["startTime"]
    return {
        "id": record["executionId"],
        "started": iso(started if isinstance(started, int) else epoch_ms(started)),
        "correlation": record["correlationId"],
        "application": record["applicationId"],
        "route": record["routeId"],
        "key": key,
        "value": value,
        "word": word,
        "fragment": word[1:],
        # Some workloads report executions days late.
        "first": iso(plan.first_ms - 3 * DAY),
        "end": iso(end),
        "day": iso(end - DAY),
        "week": iso(end - 7 * DAY),
        "month": iso(end - 30 * DAY),
    }


def instant(name: str) -> str:
    return f"parseDateTime64BestEffort({{{name}:String}}, 3, 'UTC')"


def within(column: str, since: str, days_earlier: int = 0) -> str:
    shift = f" - INTERVAL {days_earlier} DAY" if days_earlier else ""
    return f"{column} >= {instant(since)}{shift} AND {column} < {instant('end')}{shift}"


def page(filters: str, condition: str, *, finds_the_execution: bool = True) -> Question:
    sql = f"""
        SELECT executionId, correlationId, applicationId, instanceId, routeId, status, startTime, durationMs,
               errorType, errorMessage, attributes
        FROM executions WHERE startTime >= {instant("first")} AND ({condition}) ORDER BY startTime DESC LIMIT 50"""
    return Question(f"/search/executions?timeFrom={{first}}{filters}", (sql,), finds_the_execution)


# What Wadi's `word` and `text` filters look through.
WORDS = ["inputBody", "errorType", "errorMessage", "errorStackTrace"]
WORDS += [f"arrayStringConcat(mapValues({name}), ' ')" for name in ("inputHeaders", "attributes")]
TEXTS = [*WORDS, "executionId", "exchangeId", "correlationId", "arrayStringConcat(mapKeys(inputHeaders), ' ')"]


def anywhere(texts: list[str], match: str) -> str:
    return " OR ".join(match.replace("TEXT", text) for text in texts)


SUMS = """countMerge(total), countIfMerge(failed), sumMerge(spent) / countMerge(total), maxMerge(longest),
          quantileMerge(0.99)(p99)"""
THIS_APPLICATION = "applicationId = {application:String}"
THIS_ROUTE = THIS_APPLICATION + " AND routeId = {route:String}"
ERROR_TYPE = "if(errorType != '', errorType, substringUTF8(errorMessage, 1, 200))"
COMPLIANT = "countIf(status != 'RUNNING' AND durationMs <= 300), countIf(status != 'RUNNING')"


def totals(since: str, filters: str = "", rollup: str = "by_minute", scope: str = "1") -> Question:
    sums = f"SELECT {SUMS} FROM {rollup} WHERE {scope} AND "
    return Question(
        f"/search/stats?from={{{since}}}&to={{end}}{filters}",
        (
            sums + within("minute", since),
            sums + within("minute", since, days_earlier=1),
            f"SELECT countMerge(total) FROM {rollup} WHERE {scope} AND minute >= today()",
            f"""SELECT {COMPLIANT}, countIf(status = 'RUNNING'), uniqExactIf({ERROR_TYPE}, status = 'FAILED')
                FROM executions WHERE {scope} AND {within("startTime", since)}""",
        ),
    )


def figure(path: str, since: str, select: str, source: str, group: str, scope: str = "1") -> Question:
    window = within("startTime" if source == "executions" else "minute", since)
    sql = f"SELECT {group}, {select} FROM {source} WHERE {scope} AND {window} GROUP BY {group}"
    return Question(f"{path}{'&' if '?' in path else '?'}from={{{since}}}&to={{end}}", (sql,))


HOURLY = "toStartOfHour(minute)"
ROUTE_FILTERS = "application={application}&routeId={route}"
VELOCITIES = ", ".join(f"countIf(startTime >= {instant('end')} - INTERVAL {n} MINUTE)" for n in (5, 10))

QUESTIONS = {
    "id": Question(
        "/executions/{id}",
        (
            "SELECT * FROM executions WHERE executionId = {id:String}",
            f"""SELECT * FROM steps WHERE executionId = {{id:String}}
                AND startTime BETWEEN {instant("started")} AND {instant("started")} + INTERVAL 10 MINUTE""",
        ),
        finds_the_execution=True,
    ),
    "correlation": page("&correlationId={correlation}", "correlationId = {correlation:String}"),
    "attribute": page("&attr={key}:{value}", "attributes[{key:String}] = {value:String}"),
    "word": page("&word={word}", anywhere(WORDS, "hasTokenCaseInsensitive(TEXT, {word:String})")),
    "substring": page("&text={fragment}", anywhere(TEXTS, "positionCaseInsensitive(TEXT, {fragment:String}) > 0")),
    "substring-in-body": page("&textInBody={fragment}", "positionCaseInsensitive(inputBody, {fragment:String}) > 0"),
    "newest": page("&timeTo={end}", f"startTime < {instant('end')}", finds_the_execution=False),
    "newest-failed": page(
        "&timeTo={end}&status=FAILED&application={application}",
        f"startTime < {instant('end')} AND status = 'FAILED' AND {THIS_APPLICATION}",
        finds_the_execution=False,
    ),
    "totals": totals("day"),
    "totals-month": totals("month"),
    "totals-route": totals("week", f"&{ROUTE_FILTERS}", "by_route", THIS_ROUTE),
    "series": figure("/search/stats/timeseries?buckets=24", "day", SUMS, "by_minute", HOURLY),
    "series-by-app": figure(
        "/search/stats/timeseries/by-app?buckets=24", "day", SUMS, "by_application", f"applicationId, {HOURLY}"
    ),
    "series-by-route": figure(
        "/search/stats/timeseries/by-route?buckets=24&application={application}",
        "day",
        SUMS,
        "by_route",
        f"routeId, {HOURLY}",
        THIS_APPLICATION,
    ),
    "sla": figure("/search/stats/sla?groupBy=application", "day", COMPLIANT, "executions", "applicationId"),
    "punchcard": figure(
        "/search/stats/punchcard",
        "week",
        "countMerge(total), countIfMerge(failed)",
        "by_minute",
        "toDayOfWeek(minute) % 7, toHour(minute)",
    ),
    "top-errors": figure(
        "/search/errors/top",
        "day",
        f"count(), {VELOCITIES}, max(startTime)",
        "executions",
        f"{ERROR_TYPE}, routeId",
        "status = 'FAILED'",
    ),
    "steps": figure(
        f"/routes/metrics/processors?groupBy=id&{ROUTE_FILTERS}", "week", SUMS, "by_step", "processorId", THIS_ROUTE
    ),
}
