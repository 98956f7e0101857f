"""Reads what Wadi holds about the shop through the HTTP API, in the terms of `orders.py`."""

from collections import Counter, defaultdict
from typing import Any

from tests.camel_e2e.orders import Order, Run
from tests.harness.wadi import Wadi
from tests.harness.waiting import wait_until

Execution = dict[str, Any]


def wait_for_runs_of(wadi: Wadi, orders: list[Order]) -> None:
    count = sum(len(order.runs()) for order in orders)
    query = "SELECT count() FROM executions WHERE status IN ('COMPLETED', 'FAILED')"
    wait_until(lambda: wadi.scalar(query) >= count, f"{count} executions", interval=0.2)


def executions(wadi: Wadi, **filters: str) -> list[Execution]:
    """Every matching execution, with its steps."""
    page = wadi.get("/search/executions", limit=500, **filters)
    assert page["nextCursor"] is None
    return [wadi.get(f"/executions/{summary['executionId']}") for summary in page["data"]]


def outline(steps: list[dict[str, Any]]) -> str:
    """What both modes report: only the agent has when and otherwise, and only OpenTelemetry has send."""
    words = []
    for step in steps:
        inner = outline(step["children"])
        if step["processorType"] in {"when", "otherwise"}:
            words.append(inner)
        elif step["processorType"] != "send":
            mark = {"COMPLETED": "", "FAILED": "!"}[step["status"]]
            words.append(step["processorId"] + mark + (f"({inner})" if inner else ""))
    return " ".join(words)


def reported_journeys(stored: list[Execution]) -> Counter[tuple[Run, ...]]:
    """The runs of each correlation id."""
    runs = defaultdict(list)
    for execution in stored:
        runs[execution["correlationId"]].append(
            Run(execution["routeId"], execution["status"], outline(execution["processors"]))
        )
    return Counter(tuple(sorted(journey)) for journey in runs.values())


def expected_journeys(orders: list[Order]) -> Counter[tuple[Run, ...]]:
    return Counter(tuple(sorted(order.runs())) for order in orders)
