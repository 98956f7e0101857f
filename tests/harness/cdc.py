"""Connector files, the state of connectors, and the comparison of a copy with its source."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from tests.harness.build import REPOSITORY
from tests.harness.client import parse_json
from tests.harness.rows import Queryable, Row
from tests.harness.source import Source
from tests.harness.wadi import Wadi
from tests.harness.waiting import wait_until

EXAMPLES = REPOSITORY / "deploy/connectors"
PASSWORD_VARIABLE = "SHOP_PASSWORD"

Status = dict[str, Any]


def example(name: str) -> dict[str, Any]:
    return dict(json.loads((EXAMPLES / f"{name}.json").read_text()))


def quoted(name: str) -> str:
    """For ClickHouse."""
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def database_of(wadi: Wadi, name: str) -> str:
    tenant = wadi.settings.get("tenant", "default")
    return name if tenant == "default" else f"{name}_{tenant}"


class Connector:
    """A connector of one Wadi. Changes to `config` and `options` (the file's `wadi` member) apply at `write`."""

    def __init__(self, wadi: Wadi, name: str, config: Mapping[str, object], **options: object) -> None:
        self.wadi = wadi
        self.name = name
        self.config = dict(config)
        self.options = options
        self.path: Path = wadi.directory / "connectors" / f"{name}.json"

    def write(self) -> "Connector":
        """A key set to None is left out."""
        config = {key: value for key, value in self.config.items() if value is not None}
        self.path.parent.mkdir(exist_ok=True)
        draft = self.path.with_suffix(".draft")
        draft.write_text(
            json.dumps({"name": self.name, "config": config} | ({"wadi": self.options} if self.options else {}))
        )
        draft.rename(self.path)
        return self

    @property
    def database(self) -> str:
        return database_of(self.wadi, str(self.options.get("database", self.name)))

    def view(self, name: str) -> str:
        return f"{quoted(self.database)}.{quoted(name)}"

    def status(self) -> Status:
        """Empty while Wadi does not list it."""
        return next((entry for entry in self.wadi.get("/cdc/connectors") if entry["name"] == self.name), {})

    def table(self, name: str) -> Status:
        """By view or by source. Empty while Wadi does not list it."""
        return next(
            (entry for entry in self.status().get("tables", []) if name in (entry["view"], entry["source"])), {}
        )

    def post(self, action: str, **body: object) -> Any:
        return self.wadi.api.post(f"/cdc/connectors/{self.name}/{action}", body).expect(200, 202).json()

    def wait_for(self, probe: Callable[[], Any], what: str, timeout: float = 90) -> Any:
        """Like `wait_until`, but gives up when Wadi has ended, and adds the connector's status to a timeout."""

        def checked() -> Any:
            if not self.wadi.running:
                raise RuntimeError(f"Wadi ended before {what}:\n{self.wadi.log()[-3000:]}")
            return probe()

        try:
            return wait_until(checked, what, timeout, interval=0.1)
        except TimeoutError as error:
            error.add_note(json.dumps(self.status(), indent=1))
            raise

    def wait_for_state(self, *states: str) -> Status:
        return self._wait_for_state(self.status, self.name, states)

    def wait_for_table(self, name: str, *states: str) -> Status:
        return self._wait_for_state(lambda: self.table(name), name, states or ("live",))

    def wait_for_rows(self, view: str, expected: Iterable[Row], timeout: float = 90) -> None:
        """Until the view has just these columns and rows, in any order."""
        wanted = tally(expected)
        last = "the view is not listed"

        def equal() -> bool:
            nonlocal last
            if not self.table(view):
                return False
            try:
                found = tally(copied_rows(self.wadi, self.view(view)))
            except (AssertionError, ValueError) as error:  # The view is not there yet, or changed between two queries.
                last = str(error)
                return False
            last = f"missing: {sample(wanted - found)}\nextra: {sample(found - wanted)}"
            return found == wanted

        try:
            self.wait_for(equal, f"{view} to hold the expected rows", timeout)
        except TimeoutError as error:
            error.add_note(last)
            raise

    def _wait_for_state(self, read: Callable[[], Status], name: str, states: tuple[str, ...]) -> Status:
        def reached() -> Status | None:
            return status if (status := read()).get("state") in states else None

        return dict(self.wait_for(reached, f"{name} to be {' or '.join(states)}"))


class Mirror(Connector):
    """The shipped example file, pointed at a source. Wadi learns the password at its next start."""

    def __init__(
        self, wadi: Wadi, source: Source, config: Mapping[str, object] | None = None, **options: object
    ) -> None:
        whole = {**example(source.example)["config"], **source.connector_config(), **(config or {})}
        super().__init__(wadi, source.name, whole, **options)
        self.source = source
        wadi.environment[PASSWORD_VARIABLE] = source.password

    def wait_until_equal(self, view: str, query: str | None = None, timeout: float = 90) -> None:
        """Until the view equals the source's table of that name, or the query's result, value for value."""
        table = '"' + view.replace('"', '""') + '"'
        self.wait_for_rows(view, self.source.sql(query or f"SELECT * FROM {table}"), timeout)


def column_types(server: Queryable, view: str) -> dict[str, str]:
    meta = parse_json(server.query(f"SELECT * FROM {view} LIMIT 0", "JSON"))["meta"]
    return {column["name"]: column["type"] for column in meta}


def copied_rows(server: Queryable, view: str) -> list[Row]:
    """Exact Python values: each travels as the hex of its text, so that JSON rounds or repairs none."""
    types = column_types(server, view)
    columns = ", ".join(_as_hex(quoted(name), kind) for name, kind in types.items())
    lines = server.query(f"SELECT {columns} FROM {view}", "JSONCompactEachRow").splitlines()
    return [
        {name: _parse(value, kind) for (name, kind), value in zip(types.items(), json.loads(line), strict=True)}
        for line in lines
    ]


def tally(rows: Iterable[Row]) -> Counter[Any]:
    return Counter(tuple((name, _comparable(row[name])) for name in sorted(row)) for row in rows)


def sample(rows: Counter[Any]) -> str:
    return f"{rows.total()} rows, such as {str([dict(row) for row in list(rows)[:3]])[:4000]}"


def _as_hex(column: str, kind: str, depth: int = 0) -> str:
    if kind.startswith("Array("):
        element = f"_element{depth}"
        return f"arrayMap({element} -> {_as_hex(element, kind[6:], depth + 1)}, {column})"
    return f"hex(toString({column}))"


def _parse(value: Any, kind: str) -> Any:
    if value is None:
        return None
    if isinstance(value, list):
        return [_parse(element, kind) for element in value]
    raw = bytes.fromhex(value)
    family = re.sub(r"Array\(|Nullable\(|LowCardinality\(", "", kind)
    for prefix, parse in _PARSERS.items():
        if family.startswith(prefix):
            return parse(raw.decode())
    return _comparable(raw)


def _duration(text: str) -> timedelta:
    hours, minutes, seconds = text.lstrip("-").split(":")
    length = timedelta(hours=int(hours), minutes=int(minutes), microseconds=int(Decimal(seconds) * 1_000_000))
    return -length if text.startswith("-") else length


def _instant(text: str) -> datetime | str:
    """Python's years start at 1, and its instants have microseconds."""
    return text if text.startswith("0000") or text[26:].strip("0") else datetime.fromisoformat(text)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "Int": int,
    "UInt": int,
    "Float": float,
    "Decimal": Decimal,
    "Bool": lambda text: text == "true",
    "Date": _instant,
    "Time": _duration,
}


def _comparable(value: Any) -> Any:
    """One form for what the drivers and ClickHouse give for the same value."""
    match value:
        case bytes():
            return value.decode(errors="surrogateescape")
        case list():
            return tuple(map(_comparable, value))
        case float() if value != value:
            return "NaN"
        case datetime():
            return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
        case date():
            return datetime.combine(value, time())
        case time():
            local = _duration(value.replace(tzinfo=None).isoformat())
            return (local - (value.utcoffset() or timedelta())) % timedelta(days=1)
    return value
