"""One record a request over many connections, against Wadi's own batched rate."""

from argparse import Namespace
from pathlib import Path

from bench.generator import Plan
from bench.measure import measure
from bench.report import Figures
from bench.runs import compare
from bench.store import WadiStore


def run(options: Namespace) -> None:
    compare("Small requests", options, {"1 a request": one_by_one, "500 a request": batched})


def one_by_one(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with WadiStore(directory, options.backend, dict(options.set)) as store:
        measurement = measure(store, plan, store.delivery(1, options.connections), watch_parts=True)
    parts = measurement.parts_each_second
    return measurement.figures() | {
        "most parts, first half": max(parts[: len(parts) // 2], default=0),
        "most parts, second half": max(parts[len(parts) // 2 :], default=0),
    }


def batched(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with WadiStore(directory, options.backend, dict(options.set)) as store:
        return measure(store, plan, store.delivery(500, connections=4)).figures()
