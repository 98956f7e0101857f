"""A table's history as the events of Debezium's PostgreSQL connector, made faster than Debezium would."""

import json
import time
from collections.abc import Iterator, Sequence

from bench.cdc.columns import Column, Schema, logical
from bench.cdc.table import Table
from tests.harness.kafka import Kafka
from tests.harness.postgres import PostgresSource

FIRST_LSN = 30_000_000
LSN_STEP = 184
EVENTS_PER_TRANSACTION = 100


def field(name: str, schema: Schema | str, optional: bool = True) -> Schema:
    described: Schema = {"type": schema} if isinstance(schema, str) else schema
    # The members stand in Kafka Connect's order.
    head = {member: described[member] for member in ("type", "fields") if member in described}
    return head | {"optional": optional} | described | {"optional": optional, "field": name}


def struct(name: str, fields: Sequence[Schema], **more: object) -> Schema:
    return {"type": "struct", "fields": fields, "optional": False, "name": name, **more}


SNAPSHOT = logical("string", "io.debezium.data.Enum") | {
    "parameters": {"allowed": "true,first,first_in_data_collection,last_in_data_collection,last,false,incremental"},
    "default": "false",
}
SOURCE = struct(
    "io.debezium.connector.postgresql.Source",
    [
        *(field(name, "string", optional=False) for name in ("version", "connector", "name")),
        field("ts_ms", "int64", optional=False),
        field("snapshot", SNAPSHOT),
        field("db", "string", optional=False),
        field("sequence", "string"),
        *(field(name, "int64") for name in ("ts_us", "ts_ns")),
        *(field(name, "string", optional=False) for name in ("schema", "table")),
        *(field(name, "int64") for name in ("txId", "lsn", "xmin")),
        field("origin", "string"),
        field("origin_lsn", "int64"),
    ],
    version=1,
)
TRANSACTION = struct(
    "event.block",
    [field("id", "string", False), *(field(name, "int64", False) for name in ("total_order", "data_collection_order"))],
    version=1,
)


class Topic:
    def __init__(self, table: Table, with_schemas: bool) -> None:
        self.table = table
        self.with_schemas = with_schemas
        self.prefix = "typed" if with_schemas else "plain"
        self.name = f"{self.prefix}.public.{table.name}"
        self.columns: list[Column] = [c if with_schemas else c.without_schema() for c in table.columns]
        self.events = 2 * table.rows + 1

    def fill(self, kafka: Kafka, source: PostgresSource) -> None:
        kafka.create_topic(name=self.name)
        producer = kafka.producer({"batch.size": 1_000_000})
        for key, value in self._messages(source):
            while True:
                try:
                    producer.produce(self.name, value, key)
                    break
                except BufferError:
                    producer.poll(0.02)
        if producer.flush(600):
            raise TimeoutError("Kafka did not take every event")

    def _rows(self, source: PostgresSource) -> Iterator[tuple[str, ...]]:
        """The operation, the key, and the row as JSON."""
        table = self.table
        members = ", ".join(f"{c.type.event.format(c.name)} AS {c.name}" for c in self.columns)
        stages = table.new_keys(1, table.rows), table.changed_keys(1, table.rows)
        with source.connect() as connection:
            for keys in (*stages, table.new_keys(table.last_id, table.last_id)):
                query = f"""SELECT op, rows.id, to_json(event)
                    FROM ({table.values(keys, ", op")}) AS rows, LATERAL (SELECT {members}) AS event"""
                with connection.cursor().copy(f"COPY ({query}) TO STDOUT") as copy:
                    yield from copy.rows()

    def _messages(self, source: PostgresSource) -> Iterator[tuple[str, str | None]]:
        key_head, value_head, tail = self._wrapping()
        now = int(time.time() * 1000)
        for number, (op, key, row) in enumerate(self._rows(source)):
            lsn, transaction = FIRST_LSN + number * LSN_STEP, number // EVENTS_PER_TRANSACTION
            last_commit, ms = FIRST_LSN + transaction * EVENTS_PER_TRANSACTION * LSN_STEP - 8, now + transaction
            before, after = (row, "null") if op == "d" else ("null", row)
            wrapped_key = f'{key_head}{{"id":{key}}}{tail}'
            value = (
                f'{value_head}{{"before":{before},"after":{after},"source":{{"version":"3.6.1.Final",'
                f'"connector":"postgresql","name":"{self.prefix}","ts_ms":{ms},"snapshot":null,"db":"shop",'
                f'"sequence":"[\\"{last_commit}\\",\\"{lsn}\\"]","ts_us":{ms}417,"ts_ns":{ms}417000,"schema":"public",'
                f'"table":"{self.table.name}","txId":{transaction + 800},"lsn":{lsn},"xmin":null,'
                f'"origin":null,"origin_lsn":null}},"transaction":null,'
                f'"op":"{op}","ts_ms":{ms},"ts_us":{ms}902,"ts_ns":{ms}902113}}{tail}'
            )
            yield wrapped_key, value
            if op == "d":
                yield wrapped_key, None

    def _wrapping(self) -> tuple[str, str, str]:
        """What precedes a key's payload, what precedes a value's, and what follows both."""
        if not self.with_schemas:
            return "", "", ""
        columns = [field(c.name, c.type.schema, c.optional) for c in self.columns]
        row = struct(f"{self.name}.Value", columns)
        envelope = [
            *(field(name, row) for name in ("before", "after")),
            field("source", SOURCE, optional=False),
            field("transaction", TRANSACTION),
            field("op", "string", optional=False),
            *(field(name, "int64") for name in ("ts_ms", "ts_us", "ts_ns")),
        ]
        key, value = (
            f'{{"schema":{json.dumps(schema, separators=(",", ":"))},"payload":'
            for schema in (
                struct(f"{self.name}.Key", columns[:1]),
                struct(f"{self.name}.Envelope", envelope, version=2),
            )
        )
        return key, value, "}"
