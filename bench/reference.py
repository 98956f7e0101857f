"""The baseline: ClickHouse alone stores the same JSON in the conventional way.

A row for each execution, a row for each step, and five per-minute views. It has no fsync, no search index and no
removal of repeats, so its figures flatter it.
"""

from dataclasses import dataclass
from pathlib import Path
from string import Template
from urllib.parse import urlencode

from bench.generator import Delivery, Sent
from bench.store import Store
from tests.harness.clickhouse import ClickHouseServer

STEP_COLUMNS = {
    "processorId": "String",
    "processorType": "LowCardinality(String)",
    "status": "LowCardinality(String)",
    "startTime": "DateTime64(3, 'UTC')",
    "durationMs": "Int64",
}

# Name to source table and key.
ROLLUPS = {
    "by_minute": ("executions", "minute"),
    "by_application": ("executions", "applicationId, minute"),
    "by_route": ("executions", "applicationId, routeId, minute"),
    "by_step_type": ("steps", "applicationId, processorType, minute"),
    "by_step": ("steps", "applicationId, routeId, processorId, minute"),
}

ROLLUP = """
    CREATE MATERIALIZED VIEW IF NOT EXISTS reference.{name} ENGINE = AggregatingMergeTree ORDER BY ({key}) AS
    SELECT {key}, countState() AS total, countIfState(status = 'FAILED') AS failed, sumState(durationMs) AS spent,
           maxState(durationMs) AS longest, quantileState(0.99)(durationMs) AS p99
    FROM (SELECT *, toStartOfMinute(startTime) AS minute FROM reference.{source})
    GROUP BY {key}
"""


@dataclass(frozen=True)
class Shape:
    """How a workload sends its steps."""

    step_columns: dict[str, str]
    levels: int

    def schema(self) -> list[str]:
        tables = Template(Path(__file__).with_name("reference.sql").read_text()).substitute(
            step_columns=self._declarations(),
            step_values=", ".join(f"step.{n} AS {name}" for n, name in enumerate(self.step_columns, start=1)),
            processors_type=self._array_type(self.levels),
            all_steps=self._flattened("processors", self.levels),
        )
        views = [ROLLUP.format(name=name, source=source, key=key) for name, (source, key) in ROLLUPS.items()]
        return [*tables.split(";"), *views]

    def _declarations(self) -> str:
        return ", ".join(f"{name} {column_type}" for name, column_type in self.step_columns.items())

    def _array_type(self, levels: int) -> str:
        children = f", children {self._array_type(levels - 1)}" if levels > 1 else ""
        return f"Array(Tuple({self._declarations()}{children}))"

    def _flattened(self, steps: str, levels: int) -> str:
        if levels == 1:
            return steps
        parent = f"parent{levels}"
        own = ", ".join(f"{parent}.{name}" for name in self.step_columns)
        below = self._flattened(f"{parent}.children", levels - 1)
        return f"arrayFlatten(arrayMap({parent} -> arrayPushFront({below}, ({own})), {steps}))"


SHAPES = {
    "shop": Shape({"seq": "UInt32"} | STEP_COLUMNS, levels=1),
    "freight": Shape(STEP_COLUMNS | {"outputBody": "String"}, levels=3),
}


class ReferenceStore(Store):
    def __init__(self, directory: Path, workload: str) -> None:
        self.server = ClickHouseServer(directory)
        self._shape = SHAPES[workload]
        super().__init__([self.server], self.server, "reference")

    def prepare(self) -> None:
        for statement in self._shape.schema():
            self.server.execute(statement)

    def delivery(self, per_request: int, connections: int) -> Delivery:
        parameters = {
            "query": "INSERT INTO reference.incoming FORMAT JSONEachRow",
            "date_time_input_format": "best_effort",
            "async_insert": 0,
        }
        return Delivery(self.server.port, f"/?{urlencode(parameters)}", per_request, connections)

    def wait_until_stored(self) -> None:
        """An insert is answered only when it is stored."""

    def check_counts(self, sent: Sent) -> None:
        finished = (sent.executions - sent.running, sent.duration_sum)
        self._expect(
            {
                "SELECT count(), sum(durationMs) FROM reference.executions FINAL WHERE status != 'RUNNING'": finished,
                # The views count RUNNING records and resends too.
                "SELECT countMerge(total) FROM reference.by_minute": (sent.records,),
                f"SELECT countMerge(total) >= {sent.steps} FROM reference.by_step": (1,),
                "SELECT countIf(startTime > now() + INTERVAL 1 DAY) FROM reference.steps": (0,),
            }
        )
