"""python -m bench ingest|small|query|otlp|cdr|cdc-kafka|cdc-direct|nodes"""

import argparse
from pathlib import Path

from bench import cdr, ingest, nodes, otlp, query, small
from bench.cdc import columns, direct, through_kafka
from bench.questions import QUESTIONS
from bench.reference import SHAPES


def setting(text: str) -> tuple[str, str]:
    key, value = text.split("=", 1)
    return key, value


def add_common_options(parser: argparse.ArgumentParser, executions: int) -> None:
    parser.add_argument("--executions", type=int, default=executions, help="distinct executions")
    parser.add_argument("--workload", choices=list(SHAPES), default="shop", help="the shape of the records")
    parser.add_argument("--seed", type=int, default=1, help="of the generator")
    parser.add_argument("--backend", choices=["embedded", "http"], default="embedded", help="Wadi's ClickHouse")
    add_tuning_options(parser)


def add_tuning_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", type=setting, action="append", default=[], metavar="KEY=VALUE", help="a Wadi setting")
    parser.add_argument("--skip-baseline", action="store_true", help="measure Wadi alone, for tuning")


def add_run_options(parser: argparse.ArgumentParser, connections: int) -> None:
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--connections", type=int, default=connections, help="that send to Wadi")
    parser.add_argument("--span-seconds", type=int, default=60, help="start times cover this long, up to now")


def add_cdc_options(parser: argparse.ArgumentParser, parts: tuple[str, ...]) -> None:
    parser.add_argument("--workload", choices=list(columns.SHAPES), default="orders", help="the shape of the rows")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts, help="what to measure")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--commits", type=int, default=200, help="whose latency is measured")
    add_tuning_options(parser)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description="Measures Wadi against a baseline.")
    commands = parser.add_subparsers(required=True)
    with_defaults = argparse.ArgumentDefaultsHelpFormatter

    command = commands.add_parser("ingest", help=ingest.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=ingest.run)
    add_common_options(command, executions=2_000_000)
    add_run_options(command, connections=4)
    command.add_argument("--per-request", type=int, default=500, help="records in a request to Wadi")
    command.add_argument("--per-insert", type=int, default=5000, help="records in an insert of the baseline")

    command = commands.add_parser("small", help=small.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=small.run)
    add_common_options(command, executions=500_000)
    add_run_options(command, connections=256)

    command = commands.add_parser("query", help=query.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=query.run)
    add_common_options(command, executions=10_000_000)
    command.add_argument("--days", type=int, default=30, help="start times cover this many")
    command.add_argument("--runs", type=int, default=20, help="times that each question is asked")
    command.add_argument("--questions", nargs="+", choices=list(QUESTIONS), metavar="NAME", help=", ".join(QUESTIONS))
    command.add_argument("--phases", nargs="+", choices=query.PHASES, default=query.PHASES, help="when to ask")
    command.add_argument("--rate", type=int, default=10_000, help="executions a second in the busy phase")
    command.add_argument("--data-dir", type=Path, default=Path("build/bench"), help="keeps loaded data for later runs")
    command.add_argument("--reload", action="store_true", help="load Wadi's data again, as after a change of schema")

    command = commands.add_parser("otlp", help=otlp.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=otlp.run)
    add_common_options(command, executions=200_000)
    add_run_options(command, connections=4)
    command.add_argument("--per-request", type=int, default=512, help="spans in a request")
    command.add_argument("--per-insert", type=int, default=100_000, help="spans in an insert of the Collector")

    command = commands.add_parser("cdr", help=cdr.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=cdr.run)
    command.add_argument("--records", type=int, default=10_000_000, help="distinct call records")
    command.add_argument("--subscribers", type=int, default=1_000_000, help="who make and take the calls")
    command.add_argument("--workload", choices=["mobile", "archive"], default="mobile", help="the shape of the records")
    command.add_argument("--parts", nargs="+", choices=cdr.PARTS, default=cdr.PARTS, help="what to measure")
    command.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    add_tuning_options(command)

    command = commands.add_parser("cdc-kafka", help=through_kafka.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=through_kafka.run)
    command.add_argument("--events", type=int, default=2_000_000, help="half are first rows, and half their changes")
    add_cdc_options(command, through_kafka.PARTS)

    command = commands.add_parser("cdc-direct", help=direct.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=direct.run)
    command.add_argument("--rows", type=int, default=1_000_000, help="in the initial copy, and changes after it")
    command.add_argument("--per-transaction", type=int, default=100, help="changes in a transaction of the stream")
    command.add_argument("--transaction-rows", type=int, default=5_000_000, help="in the one large transaction")
    command.add_argument("--peers", nargs="+", choices=direct.PEERS, default=direct.PEERS, help="the baselines")
    command.add_argument("--debezium-runs", type=int, default=3, help="at most this many of the slowest baseline")
    add_cdc_options(command, direct.PARTS)

    command = commands.add_parser("nodes", help=nodes.__doc__, formatter_class=with_defaults)
    command.set_defaults(run=nodes.run)
    add_common_options(command, executions=2_000_000)
    add_run_options(command, connections=4)
    command.add_argument("--per-request", type=int, default=500, help="records in a request")

    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
