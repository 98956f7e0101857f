"""Change events in the form that Debezium's JSON converter writes."""

import itertools
import json

TOAST = "__debezium_unavailable_value"
COMMITTED_MS = 1_772_600_767_000
DECIMAL = "org.apache.kafka.connect.data.Decimal"

_emitted_ms = itertools.count(COMMITTED_MS, 1000)


def field(name, kind, logical=None, *, optional=True, **more):
    """`logical` is a whole name, or one below io.debezium."""
    named = {"name": logical if logical.startswith("org.") else f"io.debezium.{logical}"} if logical else {}
    return {"type": kind, "optional": optional, **named, **more, "field": name}


def decimal(name, precision, scale):
    return field(name, "bytes", DECIMAL, parameters={"scale": str(scale), "connect.decimal.precision": str(precision)})


ID = field("id", "int32", optional=False)
ITEM = field("item", "string")


def wal(lsn, last_commit="same"):
    """PostgreSQL names the end of the commit before the change's own transaction, and none after a snapshot."""
    last_commit = lsn if last_commit == "same" else last_commit
    sequence = json.dumps([last_commit and str(last_commit), str(lsn)], separators=(",", ":"))
    return {"connector": "postgresql", "db": "shop", "schema": "public", "sequence": sequence, "lsn": lsn}


def binlog(file, pos, row=0, server_id=1, **more):
    position = {"server_id": server_id, "gtid": None, "file": f"binlog.{file}", "pos": pos, "row": row}
    return {"connector": "mysql", "db": "shop", **position, **more}


def sql_server(commit_lsn, change_lsn=None, serial=None):
    position = {"change_lsn": change_lsn, "commit_lsn": commit_lsn, "event_serial_no": serial}
    return {"connector": "sqlserver", "db": "shop", "schema": "dbo", **position}


def event(op, row, at, fields=None, *, before=None, **source):
    """`row` is the old row of a delete, else the new one. With `fields` the event carries its schema."""
    snapshot = "true" if op == "r" else None
    about = {"version": "3.6.1.Final", "name": "shop", "ts_ms": COMMITTED_MS, "snapshot": snapshot, "table": "orders"}
    payload = {
        "before": row if op == "d" else before,
        "after": None if op == "d" else row,
        "source": about | at | source,
        "transaction": None,
        "op": op,
        "ts_ms": next(_emitted_ms),
    }
    if fields is None:
        return payload
    image = {"type": "struct", "fields": list(fields), "optional": True, "name": "shop.Value"}
    origin = [field(name, "int64" if isinstance(value, int) else "string") for name, value in payload["source"].items()]
    members = [
        image | {"field": "before"},
        image | {"field": "after"},
        field("source", "struct", f"connector.{at['connector']}.Source", optional=False, fields=origin),
        field("op", "string", optional=False),
        field("ts_ms", "int64"),
    ]
    return with_schema(payload, members, "shop.Envelope")


def with_schema(payload, fields, name="shop.Key"):
    return {"schema": {"type": "struct", "fields": list(fields), "optional": False, "name": name}, "payload": payload}


def order(op, key, item, at, **more):
    """An event of a table (id, item), with its schema."""
    return event(op, {"id": key, "item": item}, at, [ID, ITEM], **more)


def orders(items):
    """The rows of that table, from {id: item}."""
    return [{"id": key, "item": item} for key, item in items.items()]


def text(message):
    return message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)


def lines(*messages):
    return "".join(f"{text(message)}\n" for message in messages)
