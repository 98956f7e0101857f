"""`wadi cdc import` into one table."""

import json

from tests.cdc.events import lines
from tests.harness.cdc import column_types, copied_rows, database_of, quoted
from tests.harness.commands import output_of
from tests.harness.records import unique


def account(result):
    assert result.stdout, result.stderr
    return tuple(json.loads(result.stdout)[name] for name in ("read", "applied", "skipped", "rejected"))


class Import:
    def __init__(self, wadi, directory):
        self.wadi = wadi
        self.path = directory / "events.jsonl"
        self.name = unique("orders")

    @property
    def view(self):
        return f"{quoted(database_of(self.wadi, 'shop'))}.{quoted(self.name)}"

    def command(self, file, *options, key="id", stdin=""):
        arguments = (file, "--table", f"shop.{self.name}", "--key", key, "--json", *options)
        return self.wadi.cli("cdc", "import", *arguments, stdin=stdin)

    def load(self, content, *options, key="id"):
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.command(self.path, *options, key=key)

    def apply(self, *messages, options=(), key="id"):
        """None may be rejected."""
        result = self.load(lines(*messages), *options, key=key)
        output_of(result)
        read, applied, skipped, rejected = account(result)
        assert (read, applied + skipped, rejected) == (len(messages), len(messages), 0), result.stderr

    def rows(self):
        """In the order of their columns' values."""
        return sorted(copied_rows(self.wadi, self.view), key=lambda row: [str(value) for value in row.values()])

    def types(self):
        return column_types(self.wadi, self.view)
