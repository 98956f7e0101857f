"""Batched requests, against ClickHouse storing the same JSON by itself."""

import time
from argparse import Namespace
from pathlib import Path

from bench.generator import Plan, live_traffic
from bench.measure import measure
from bench.reference import ReferenceStore
from bench.report import Figures
from bench.runs import compare
from bench.store import WadiStore
from tests.harness.records import execution, now_ms
from tests.harness.wadi import Wadi
from tests.harness.waiting import wait_until

PROBES = 5
RATE_DURING_PROBES = 10_000


def run(options: Namespace) -> None:
    compare("Ingest", options, {"Wadi": with_wadi, "reference": with_reference})


def with_wadi(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with WadiStore(directory, options.backend, dict(options.set)) as store:
        delivery = store.delivery(options.per_request, options.connections)
        figures = measure(store, plan, delivery).figures()
        spool_bytes = sum(file.stat().st_size for file in (store.wadi.data_dir / "spool").iterdir())
        with live_traffic(plan, delivery, RATE_DURING_PROBES) as traffic:
            slowest = max(seconds_until_searchable(store.wadi) for _ in range(PROBES))
            traffic.stop()
    return figures | {"spool at rest, MB": spool_bytes / 1e6, "until searchable, s": slowest}


def with_reference(options: Namespace, plan: Plan, directory: Path) -> Figures:
    with ReferenceStore(directory, plan.workload) as store:
        return measure(store, plan, store.delivery(options.per_insert, connections=1)).figures()


def seconds_until_searchable(wadi: Wadi) -> float:
    """Each probe follows the flush that showed the one before it, which is the worst moment to arrive."""
    record = execution(startTime=now_ms())
    path = f"/executions/{record['executionId']}"
    started = time.monotonic()
    wadi.send(record)
    wait_until(lambda: wadi.api.get(path).expect(200, 404).status == 200, "the probe to be found", interval=0.05)
    return time.monotonic() - started
