"""What the source databases have in common."""

from collections.abc import Sequence
from typing import Any

from tests.harness.records import unique
from tests.harness.rows import Row


class Source:
    """A database of one test's own, and a user that may only read and replicate it. Statements run as the owner."""

    example = ""  # The name of its file in deploy/connectors.

    def __init__(self, port: int) -> None:
        self.port = port
        self.name = unique("db")
        self.user = unique("reader")
        self.password = unique("secret")

    def execute(self, statements: str, params: Sequence[Any] | None = None) -> None:
        """Without `params`, several statements may be given. They commit at once."""
        raise NotImplementedError

    def sql(self, query: str, params: Sequence[Any] | None = None) -> list[Row]:
        """Values come in the forms that the copy is to hold, such as JSON as its text and bits as a number."""
        raise NotImplementedError

    def scalar(self, query: str, params: Sequence[Any] | None = None) -> Any:
        (row,) = self.sql(query, params)
        (value,) = row.values()
        return value

    def connector_config(self) -> dict[str, str]:
        """The keys that a user changes in the example file."""
        return {
            "database.hostname": "127.0.0.1",
            "database.port": str(self.port),
            "database.user": self.user,
            "topic.prefix": self.name,
        }
