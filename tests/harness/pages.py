"""Follows cursors."""

from collections.abc import Iterator, Mapping
from typing import Any

from tests.harness.records import Record
from tests.harness.wadi import Wadi


def pages(wadi: Wadi, path: str, params: Mapping[str, Any]) -> Iterator[list[Record]]:
    cursor, seen = None, set()
    while True:
        page = wadi.get(path, params, cursor=cursor)
        yield page["data"]
        if not (cursor := page.get("nextCursor")):
            return
        if cursor in seen:
            raise AssertionError(f"{path} gave the cursor {cursor} twice")
        seen.add(cursor)


def all_rows(wadi: Wadi, path: str, params: Mapping[str, Any]) -> list[Record]:
    return [row for page in pages(wadi, path, params) for row in page]


def search_ids(wadi: Wadi, **filters: Any) -> list[str]:
    return [row["executionId"] for row in all_rows(wadi, "/search/executions", filters)]
