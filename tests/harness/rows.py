"""Queries with Python values as results, the same for Wadi and for ClickHouse."""

import re
from typing import Any

from tests.harness.client import parse_json

Row = dict[str, Any]

# ClickHouse can be set to quote these in JSON.
WIDE_INTEGER = re.compile(r"(\w+\((\w+, )?)*U?Int(64|128|256)\)*")


class Queryable:
    def query(self, query: str, output_format: str) -> bytes:
        """ClickHouse's output in the given format. Raises when the query fails."""
        raise NotImplementedError

    def sql(self, query: str) -> list[Row]:
        result = parse_json(self.query(query, "JSON"))
        wide = {column["name"] for column in result["meta"] if WIDE_INTEGER.fullmatch(column["type"])}
        return [
            {name: int(value) if name in wide and value is not None else value for name, value in row.items()}
            for row in result["data"]
        ]

    def tuples(self, query: str) -> list[tuple[Any, ...]]:
        return [tuple(row.values()) for row in self.sql(query)]

    def column(self, query: str) -> list[Any]:
        return [value for (value,) in self.tuples(query)]

    def scalar(self, query: str) -> Any:
        (value,) = self.column(query)
        return value
