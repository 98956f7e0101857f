"""Loaded data directories that are kept from one run of the query benchmark to the next."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.generator import Plan
from bench.measure import measure
from bench.report import number, progress
from bench.store import Store
from tests.harness.records import DAY

StoreFactory = Callable[[Path], Store]


class Library:
    """The stores that hold one plan. The first run fixes the plan, and with it the end of its time span."""

    def __init__(self, root: Path, workload: str, executions: int, seed: int, days: int) -> None:
        self._directory = root.resolve() / f"{workload}-{executions}-over-{days}-days-seed-{seed}"
        self._directory.mkdir(parents=True, exist_ok=True)
        plan_file = self._directory / "plan.json"
        if not plan_file.exists():
            plan_file.write_text(json.dumps(vars(Plan.ending_now(workload, executions, seed, days * DAY))))
        self.plan = Plan(**json.loads(plan_file.read_text()))

    def discard(self, name: str) -> None:
        self._marker(name).unlink(missing_ok=True)
        shutil.rmtree(self._directory / name, ignore_errors=True)

    def load_once(self, name: str, factory: StoreFactory, per_request: int, connections: int) -> None:
        if self._marker(name).exists():
            return
        self.discard(name)
        progress(f"loading {self._directory / name}")
        with factory(self._directory / name) as store:
            figures = measure(store, self.plan, store.delivery(per_request, connections)).figures()
        progress("; ".join(f"{figure}: {number(value)}" for figure, value in figures.items()))
        self._marker(name).touch()

    @contextmanager
    def working_copy(self, name: str) -> Iterator[Path]:
        """What a run adds is gone afterwards, so every run starts from the same data."""
        with tempfile.TemporaryDirectory(dir=self._directory, prefix="copy-") as scratch:
            yield shutil.copytree(self._directory / name, Path(scratch, name), symlinks=True, copy_function=_clone)

    def _marker(self, name: str) -> Path:
        return self._directory / f"{name}.loaded"


def _clone(source: str, target: str) -> None:
    """A part's column files never change, so a hard link is as good as a copy."""
    if source.endswith(".bin"):
        os.link(source, target)
    else:
        shutil.copy2(source, target)
