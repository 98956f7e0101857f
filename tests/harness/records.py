"""Builders for valid records. Keyword arguments are JSON members; one set to None is left out."""

import json
import time
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

Record = dict[str, Any]

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def minutes_ago(minutes: int) -> int:
    """The start of that minute."""
    return (now_ms() // MINUTE - minutes) * MINUTE


def iso(epoch_ms: int) -> str:
    return (EPOCH + timedelta(milliseconds=epoch_ms)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def epoch_ms(instant: str | datetime) -> int:
    parsed = datetime.fromisoformat(instant) if isinstance(instant, str) else instant
    return (parsed - EPOCH) // timedelta(milliseconds=1)


def window(first_ms: int, end_ms: int) -> dict[str, str]:
    """`from` is a Python keyword, so it cannot be passed by name."""
    return {"from": iso(first_ms), "to": iso(end_ms)}


def unique(prefix: str) -> str:
    """A name that no other test on a shared server uses. Also valid as a tenant."""
    return f"{prefix}{uuid.uuid4().hex[:12]}"


def json_lines(records: Iterable[Record]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def execution(**members: Any) -> Record:
    defaults = {
        "executionId": unique("execution-"),
        "applicationId": "shop",
        "instanceId": "node-1",
        "routeId": "orders",
        "status": "COMPLETED",
        "startTime": now_ms() - MINUTE,
        "durationMs": 25,
    }
    return _present(defaults | members)


def failed_execution(**members: Any) -> Record:
    defaults = {"status": "FAILED", "errorType": "java.net.ConnectException", "errorMessage": "Connection refused"}
    return execution(**(defaults | members))


def running(finished: Record) -> Record:
    """What an agent reports of that execution before it ends."""
    results = {"durationMs", "endTime", "processors", "outputBody", "errorType", "errorMessage", "errorStackTrace"}
    return {name: value for name, value in finished.items() if name not in results} | {"status": "RUNNING"}


def step(processor_id: str, **members: Any) -> Record:
    defaults = {"processorId": processor_id, "processorType": "bean", "status": "COMPLETED", "durationMs": 5}
    return _present(defaults | members)


def diagram(**members: Any) -> Record:
    defaults = {
        "applicationId": "shop",
        "instanceId": "node-1",
        "routeId": "orders",
        "nodes": [
            {"id": "from1", "type": "from", "label": "orders", "endpointUri": "direct:orders"},
            {"id": "bean1", "type": "bean", "label": "validate"},
        ],
        "edges": [{"source": "from1", "target": "bean1", "edgeType": "FLOW"}],
    }
    return _present(defaults | members)


def metric(**members: Any) -> Record:
    defaults = {
        "applicationId": "shop",
        "instanceId": "node-1",
        "metricName": "jvm.memory.used",
        "metricValue": 1.0,
        "collectedAt": now_ms() - MINUTE,
    }
    return _present(defaults | members)


def log_entry(**members: Any) -> Record:
    defaults = {
        "applicationId": "shop",
        "instanceId": "node-1",
        "timestamp": now_ms() - MINUTE,
        "level": "INFO",
        "loggerName": "com.example.Orders",
        "message": unique("message "),
    }
    return _present(defaults | members)


def _present(record: Record) -> Record:
    return {name: value for name, value in record.items() if value is not None}
