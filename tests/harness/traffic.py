"""Seeded random executions, and the records that an unreliable agent would send for them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from tests.harness.records import MINUTE, Record, execution, now_ms, running, step

STEP_TYPES = ["bean", "to", "log"]
FAILURES: list[Record] = [
    {"errorType": "java.net.ConnectException", "errorMessage": "Connection refused"},
    {"errorType": "java.net.ConnectException", "errorMessage": "No route to host"},
    {"errorType": "org.apache.camel.ValidationException", "errorMessage": "Missing field 'city'"},
    {"errorMessage": "Zeitüberschreitung " * 20},
]


@dataclass
class Traffic:
    """Executions that start from `first_ms` up to `end_ms`."""

    chance: random.Random
    first_ms: int
    end_ms: int
    environments: Sequence[str] = ("production", "staging")
    applications: Sequence[str] = ("billing", "shop")
    routes: Sequence[str] = ("invoices", "orders", "refunds")

    def records(self, executions: int) -> list[Record]:
        """In any order: some executions are announced as RUNNING, some never finish, some are sent twice."""
        records = []
        for _ in range(executions):
            finished = self.finished_execution()
            reports = self.chance.choices(
                [[finished], [running(finished), finished], [running(finished)]], weights=[70, 25, 5]
            )[0]
            records += reports + [report for report in reports if self.chance.random() < 0.1]
        self.chance.shuffle(records)
        return records

    def finished_execution(self) -> Record:
        chance = self.chance
        start = chance.randrange(self.first_ms, self.end_ms)
        steps = [self._step(start) for _ in range(chance.randrange(5))]
        failure = {"status": "FAILED", **chance.choice(FAILURES)} if chance.random() < 0.2 else {}
        if steps:
            steps[-1].update(failure)
        if len(steps) > 2 and chance.random() < 0.5:
            steps = [steps[0] | {"children": steps[1:-1]}, steps[-1]]
        return execution(
            executionId=f"{chance.getrandbits(96):024x}",
            environmentId=chance.choice(self.environments),
            applicationId=chance.choice(self.applications),
            routeId=chance.choice(self.routes),
            startTime=start,
            durationMs=int(chance.lognormvariate(5, 1.5)),
            processors=steps,
            **failure,
        )

    def _step(self, start: int) -> Record:
        step_type = self.chance.choice(STEP_TYPES)
        name, duration = f"{step_type}{self.chance.randrange(2)}", int(self.chance.lognormvariate(3, 1.5))
        return step(name, processorType=step_type, startTime=start, durationMs=duration)


def recent_records(executions: int, seed: int = 1, span_ms: int = 5 * MINUTE) -> list[Record]:
    return Traffic(random.Random(seed), now_ms() - span_ms, now_ms()).records(executions)
