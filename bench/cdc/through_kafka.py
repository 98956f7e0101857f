"""Debezium's events from Kafka against ClickHouse's Kafka table engine, and commit to visible through Debezium."""

import tempfile
from argparse import Namespace
from pathlib import Path

from bench.cdc.copy import POSTGRES_SETTINGS, Copy, Cost, print_latency, start_up_cpu_seconds
from bench.cdc.events import Topic
from bench.cdc.table import Checksum, Table
from bench.report import Figures, number, print_comparison, progress
from tests.harness.cdc import PASSWORD_VARIABLE, Connector, example
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.connect import Connect
from tests.harness.kafka import Kafka
from tests.harness.postgres import Postgres
from tests.harness.records import unique
from tests.harness.wadi import Wadi

PARTS = ("schemas", "no-schemas", "latency")


def baseline_statements(topic: Topic, brokers: str) -> list[str]:
    """Each message is parsed once, into a tuple. The last statement starts the reading."""
    name, columns = topic.table.name, topic.columns
    stored = ", ".join(f"{c.name} {c.nullable(c.type.clickhouse)}" for c in columns)
    after = ", ".join(f"{c.name} {c.nullable(c.type.extracted)}" for c in columns)
    event = f"Tuple(op String, before Tuple(id Int64), after Tuple({after}), source Tuple(lsn UInt64))"
    values = ", ".join(f"{c.type.converted.format(f'event.after.{c.name}')} AS {c.name}" for c in columns[1:])
    return [
        "CREATE DATABASE shop",
        f"""CREATE TABLE shop.{name} ({stored}, version UInt64, deleted UInt8)
            ENGINE = ReplacingMergeTree(version, deleted) ORDER BY id""",
        f"""CREATE TABLE shop.topic (message String)
            ENGINE = Kafka('{brokers}', '{topic.name}', '{unique("clickhouse-")}', 'RawBLOB')""",
        f"""CREATE MATERIALIZED VIEW shop.pump TO shop.{name} AS
            WITH JSONExtract(message, {"'payload', " if topic.with_schemas else ""}'{event}') AS event
            SELECT if(event.op = 'd', event.before.id, event.after.id) AS id, {values},
                   event.source.lsn AS version, event.op = 'd' AS deleted
            FROM shop.topic WHERE notEmpty(message)""",
    ]


def compare(options: Namespace, directory: Path, kafka: Kafka, topic: Topic, expected: Checksum) -> None:
    table = topic.table

    def with_wadi(scratch: Path) -> Cost:
        settings = {"kafka.brokers": kafka.address, **dict(options.set)}
        wadi = Wadi(scratch, settings, environment={PASSWORD_VARIABLE: "unused"})
        start_up = start_up_cpu_seconds(wadi)
        connector = Connector(wadi, "shop", example("postgres")["config"] | {"topic.prefix": topic.prefix})
        if not topic.with_schemas:
            connector.config |= {f"{part}.converter.schemas.enable": "false" for part in ("key", "value")}
            connector.config["decimal.handling.mode"] = "string"
            types = {f"public.{table.name}.{c.name}": c.nullable(c.type.clickhouse) for c in topic.columns}
            connector.options["columns"] = types
        connector.write()
        spent = start_up + kafka.cpu_seconds()
        with wadi:
            return Copy(wadi, "shop", table).cost_until(table.last_id, expected, spent, [kafka])

    def with_clickhouse(scratch: Path) -> Cost:
        with ClickHouseServer(scratch) as server:
            spent = server.cpu_seconds() + kafka.cpu_seconds()
            for statement in baseline_statements(topic, kafka.address):
                server.execute(statement)
            return Copy(server, "shop", table, "FINAL").cost_until(table.last_id, expected, spent, [kafka])

    sides = {"Wadi": with_wadi, "Kafka engine": with_clickhouse}
    runs: dict[str, list[Figures]] = {name: [] for name in sides}
    for run_number in range(1, options.runs + 1):
        for name in list(sides)[: 1 if options.skip_baseline else 2]:
            with tempfile.TemporaryDirectory(dir=directory) as scratch:
                runs[name].append(sides[name](Path(scratch)).figures(topic.events, "events"))
            progress(f"run {run_number}, {name}: {number(runs[name][-1]['events a CPU-second'])} events a CPU-second")
    form = "With schemas" if topic.with_schemas else "Without schemas"
    print_comparison(f"{form}: {topic.events:,} events of {table.name}, median of {options.runs}", runs)


def run(options: Namespace) -> None:
    table = Table(options.workload, options.events // 2)
    topics = [Topic(table, part == "schemas") for part in options.parts if part != "latency"]
    with tempfile.TemporaryDirectory(prefix="wadi-bench-") as scratch:
        directory = Path(scratch)
        with (
            Postgres(directory / "postgres", settings=POSTGRES_SETTINGS) as postgres,
            Kafka(directory / "kafka", jvm=()) as kafka,
        ):
            source = postgres.create_database()
            expected = table.checksum(source, table.rows_after_changes()) if topics else ()
            for topic in topics:
                progress(f"filling {topic.name}")
                topic.fill(kafka, source)
                compare(options, directory, kafka, topic, expected)
            if "latency" in options.parts:
                with Connect(directory / "connect", kafka, jvm=()) as connect:
                    settings = {"kafka.brokers": kafka.address, "kafka.connect-url": connect.url, **dict(options.set)}
                    wadi = Wadi(directory / "latency", settings)
                    print_latency("Through Debezium", wadi, source, table, options.commits)
