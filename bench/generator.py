"""Runs wadi-load, the generator in bench/load."""

import json
import subprocess
from dataclasses import dataclass, replace

from tests.harness.build import built
from tests.harness.records import SECOND, Record, now_ms


@dataclass(frozen=True)
class Plan:
    """The same plan always gives the same records."""

    workload: str
    executions: int
    seed: int
    first_ms: int
    span_ms: int

    @staticmethod
    def ending_now(workload: str, executions: int, seed: int, span_ms: int) -> "Plan":
        return Plan(workload, executions, seed, now_ms() - span_ms, span_ms)

    @property
    def end_ms(self) -> int:
        return self.first_ms + self.span_ms


@dataclass(frozen=True)
class Delivery:
    port: int
    target: str
    per_request: int
    connections: int


@dataclass(frozen=True)
class Sent:
    """What a store that counts each execution once must hold, and how the sending went."""

    executions: int
    failed: int
    running: int
    steps: int
    duration_sum: int
    records: int
    bytes: int
    requests: int
    refusals: int
    seconds: float
    p50_ms: float
    p95_ms: float
    p99_ms: float
    max_ms: float


class Sender:
    """Posts a plan from a process of its own, as fast as it is accepted or at `rate` executions a second."""

    def __init__(self, plan: Plan, delivery: Delivery, rate: int = 0) -> None:
        command = _command(
            plan,
            port=delivery.port,
            target=delivery.target,
            per_request=delivery.per_request,
            connections=delivery.connections,
            rate=rate,
        )
        self._process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)

    def __enter__(self) -> "Sender":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def ends_within(self, seconds: float) -> bool:
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return True

    def finish(self) -> Sent:
        _, summary = self._process.communicate()
        if self._process.returncode != 0:
            raise RuntimeError(summary or f"wadi-load ended with {self._process.returncode}")
        return Sent(**json.loads(summary))

    def stop(self) -> Sent:
        self._process.terminate()
        return self.finish()


def live_traffic(like: Plan, delivery: Delivery, rate: int) -> Sender:
    """Executions that the plan does not have, which start as they are sent, until stopped or for an hour."""
    seconds = 3600
    plan = replace(like, executions=rate * seconds, seed=like.seed + 1, first_ms=now_ms(), span_ms=seconds * SECOND)
    return Sender(plan, delivery, rate)


def sample(plan: Plan, count: int) -> list[Record]:
    """Up to `count` finished executions from all over the plan."""
    command = _command(plan, every=max(1, plan.executions // count))
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    finished = {record["executionId"]: record for record in map(json.loads, lines) if record["status"] != "RUNNING"}
    return list(finished.values())[:count]


def _command(plan: Plan, **more: object) -> list[str]:
    options = vars(plan) | more
    return [str(built("bin/wadi-load")), *(f"--{name.replace('_', '-')}={value}" for name, value in options.items())]
