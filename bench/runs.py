"""Repeats a measurement and its baseline in turn, on the same records and each on an empty directory."""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Mapping
from pathlib import Path

from bench.generator import Plan
from bench.report import Figures, number, print_comparison, progress
from tests.harness.records import SECOND

Side = Callable[[Namespace, Plan, Path], Figures]


def compare(benchmark: str, options: Namespace, sides: Mapping[str, Side]) -> None:
    """`sides` holds the subject, then the baseline."""
    runs: dict[str, list[Figures]] = {name: [] for name in sides}
    for run in range(1, options.runs + 1):
        plan = Plan.ending_now(options.workload, options.executions, options.seed, options.span_seconds * SECOND)
        for name in list(sides)[: 1 if options.skip_baseline else 2]:
            with tempfile.TemporaryDirectory(prefix="wadi-bench-") as directory:
                runs[name].append(sides[name](options, plan, Path(directory)))
            progress(f"run {run}, {name}: {number(runs[name][-1]['records a CPU-second'])} records a CPU-second")
    size = f"{options.executions:,} {options.workload} executions"
    print_comparison(f"{benchmark}: {size}, {options.backend} back end, median of {options.runs}", runs)
