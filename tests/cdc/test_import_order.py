"""Which change wins: log positions decide, whatever the order of arrival and the clocks."""

import random

import pytest

from tests.cdc.events import (
    COMMITTED_MS,
    ID,
    ITEM,
    TOAST,
    binlog,
    event,
    field,
    lines,
    order,
    orders,
    sql_server,
    wal,
)
from tests.cdc.imports import Import, account
from tests.harness.commands import failure_of, output_of

POSITIONS = {
    "postgres": lambda step: wal(1000 + 100 * step),
    "mysql": lambda step: binlog("000003", 1000 + 100 * step),
    "sql server": lambda step: sql_server(f"00000027:{step:08x}:0005", f"00000027:{step:08x}:0003", 1),
}
in_every_log = pytest.mark.parametrize("at", POSITIONS.values(), ids=POSITIONS)


@in_every_log
def test_a_row_inserted_again_outlives_a_replay_of_its_delete(table, at):
    table.apply(order("c", 1, "first", at(1)), order("d", 1, "first", at(2)), order("c", 1, "again", at(3)))
    table.apply(order("c", 1, "first", at(1)), order("d", 1, "first", at(2)))

    assert table.rows() == orders({1: "again"})


@in_every_log
def test_a_replay_does_not_bring_a_deleted_row_back(table, at):
    table.apply(order("c", 1, "gone", at(1)), order("c", 2, "kept", at(2)), order("d", 1, "gone", at(3)))
    table.apply(order("c", 1, "gone", at(1)))

    assert table.rows() == orders({2: "kept"})


def test_a_clock_that_goes_back_changes_nothing(table):
    table.apply(order("c", 1, "old", wal(100)), order("u", 1, "new", wal(200), ts_ms=COMMITTED_MS - 3_600_000))

    assert table.rows() == orders({1: "new"})


def test_the_last_change_of_a_transaction_wins(table):
    table.apply(
        order("c", 1, "a", wal(110, 100)),
        order("u", 1, "b", wal(120, 100)),
        order("d", 1, None, wal(130, 100)),
        order("c", 2, "a", wal(140, 100)),
        order("d", 2, None, wal(150, 100)),
        order("c", 2, "b", wal(160, 100)),
        order("u", 2, "c", wal(170, 100)),
    )

    assert table.rows() == orders({2: "c"})


@pytest.mark.parametrize("resumed_at", [0, 1])
def test_rows_at_one_lsn_all_arrive_with_a_break_after_the_first(table, resumed_at):
    copied = [order("c", key, "copied", wal(100)) for key in (1, 2, 3)]
    table.apply(copied[0])
    table.apply(*copied[resumed_at:])

    assert table.rows() == orders({1: "copied", 2: "copied", 3: "copied"})


def test_a_transaction_that_wrote_first_and_committed_last_arrives(table):
    table.apply(order("c", 2, "b", wal(200, 50)))
    table.apply(order("c", 1, "a", wal(100, 300)))

    assert table.rows() == orders({1: "a", 2: "b"})


@pytest.mark.parametrize("last_commit", [None, 400])
def test_a_change_that_began_before_the_snapshot_wins(table, last_commit):
    table.apply(order("r", 1, "snapshot", wal(500, None), snapshot="last"))
    table.apply(order("u", 1, "changed", wal(450, last_commit)))

    assert table.rows() == orders({1: "changed"})


def test_an_incremental_snapshot_row_keeps_its_place_in_the_stream(table):
    table.apply(
        order("c", 1, "before", binlog("000001", 100)),
        order("c", 3, "untouched", binlog("000001", 150)),
        order("r", 1, "read", binlog("000001", 200), snapshot="incremental"),
        order("r", 2, "read", binlog("000001", 200), snapshot="incremental"),
        order("u", 2, "after", binlog("000001", 300)),
    )

    assert table.rows() == orders({1: "read", 2: "after", 3: "untouched"})


def test_an_incremental_snapshot_row_without_a_position_keeps_its_place(table):
    nowhere = wal(0) | {"lsn": None, "sequence": '["100","100"]'}
    table.apply(
        order("c", 1, "before", wal(100)),
        order("r", 1, "read", nowhere, snapshot="incremental"),
        order("r", 2, "read", nowhere, snapshot="incremental"),
        order("u", 2, "after", wal(300)),
    )

    assert table.rows() == orders({1: "read", 2: "after"})


def test_binlog_positions_are_ordered_by_file_number_position_and_row(table):
    changes = [
        order("c", 1, "old file", binlog("999999", 900_000)),
        order("u", 1, "new file", binlog("1000000", 4)),
        order("u", 1, "row 9", binlog("1000000", 120, row=9)),
        order("u", 1, "row 10", binlog("1000000", 120, row=10)),
    ]
    table.apply(*changes)
    table.apply(*changes[:3])

    assert table.rows() == orders({1: "row 10"})


def test_sql_server_is_ordered_by_commit_change_and_serial_number(table):
    commit, later_commit = "fffffffe:ffffffff:fffe", "ffffffff:00000000:0001"
    changes = [
        order("c", 1, "inserted", sql_server(commit, "fffffffe:ffffffff:0001", 1)),
        order("u", 1, "once", sql_server(commit, "fffffffe:ffffffff:0002", 2)),
        order("u", 1, "twice", sql_server(commit, "fffffffe:ffffffff:0003", 2)),
        order("c", 2, "inserted", sql_server(commit, "fffffffe:ffffffff:0004", 1)),
        order("d", 2, "inserted", sql_server(later_commit, "00000001:00000000:0001", 1)),
        order("c", 2, "second serial", sql_server(later_commit, "00000001:00000000:0001", 2)),
    ]
    table.apply(*changes)
    table.apply(*changes[:2])
    table.apply(*changes[3:5])

    assert table.rows() == orders({1: "twice", 2: "second serial"})


def test_changes_win_after_a_failover_to_lower_binlog_positions(table):
    def on_the_new_server(pos):
        return binlog("000002", pos, server_id=2, ts_ms=COMMITTED_MS + 60_000)

    table.apply(*(order("c", key, "old server", binlog("000900", 5000 + key)) for key in (1, 2, 3)))
    table.apply(order("u", 1, "new server", on_the_new_server(200)))
    table.apply(order("d", 2, "old server", on_the_new_server(300)))

    assert table.rows() == orders({1: "new server", 3: "old server"})


def test_an_unchanged_large_value_survives_a_restart(fleet, tmp_path, seed):
    table, essay = Import(fleet.start(), tmp_path), random.Random(seed).randbytes(15_000).hex()
    fields = [ID, ITEM, field("quantity", "int32")]
    table.apply(event("c", {"id": 1, "item": essay, "quantity": 1}, wal(100), fields))
    table.wadi.restart()
    table.apply(*(event("u", {"id": 1, "item": TOAST, "quantity": n}, wal(100 * n), fields) for n in (2, 3)))

    assert table.rows() == [{"id": 1, "item": essay, "quantity": 3}]


def test_the_placeholder_of_each_type_is_recognised(table):
    def array(name, kind, logical=None):
        return field(name, "array", items=field("element", kind, logical))

    columns = [
        (field("raw", "bytes"), "YWJj", "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=="),
        (field("doc", "string", "data.Json"), "[1]", TOAST),
        (array("texts", "string"), ["a"], [TOAST]),
        (array("numbers", "int32"), [1], list(TOAST.encode())),
        (array("uids", "string", "data.Uuid"), [], ["b68a35a7-17ad-35b3-af2a-ae46edb4545a"]),
    ]
    fields = [ID, ITEM, *(about for about, _, _ in columns)]
    table.apply(
        event("c", {"id": 1, "item": "old"} | {about["field"]: real for about, real, _ in columns}, wal(100), fields),
        event("u", {"id": 1, "item": "new"} | {about["field"]: mark for about, _, mark in columns}, wal(200), fields),
    )

    kept = {"raw": "abc", "doc": "[1]", "texts": ["a"], "numbers": [1], "uids": []}
    assert table.rows() == [{"id": 1, "item": "new", **kept}]


def test_a_placeholder_is_not_stored_when_the_old_value_is_unknown(table):
    table.load(lines(order("c", 1, "known", wal(100)), order("u", 2, TOAST, wal(200))))

    items = [row["item"] for row in table.rows()]
    assert "known" in items
    assert TOAST not in items


@in_every_log
def test_a_key_change_is_a_delete_and_an_insert_at_one_position(table, at):
    table.apply(order("c", 1, "tea", at(1)), order("d", 1, "tea", at(2)), "null", order("c", 2, "tea", at(2)))

    assert table.rows() == orders({2: "tea"})


def test_a_key_change_in_one_update_leaves_only_the_new_key(table):
    table.apply(order("c", 1, "tea", wal(100)), order("u", 2, "tea", wal(200), before={"id": 1, "item": "tea"}))

    assert table.rows() == orders({2: "tea"})


def test_rows_that_share_part_of_a_key_stay_apart(table):
    keys = [("a", "bc"), ("ab", "c"), ("a", "BC"), ("a", "")]
    changes = [event("c", {"x": x, "y": y}, wal(100 + n)) for n, (x, y) in enumerate(keys)]
    table.apply(*changes, event("d", {"x": "a", "y": "bc"}, wal(200)), key="x,y")

    assert [(row["x"], row["y"]) for row in table.rows()] == sorted(keys[1:])


def test_a_key_that_the_events_lack_is_refused_by_name(table):
    result = table.load(lines(order("c", 1, "tea", wal(100)), order("c", 2, "rice", wal(200))), key="order_number")

    assert result.returncode == 1
    assert "order_number" in result.stderr


def test_the_key_must_be_given(table):
    table.path.write_text(lines(order("c", 1, "tea", wal(100))))

    assert "--key" in failure_of(table.wadi.cli("cdc", "import", table.path, "--table", f"shop.{table.name}"))


@pytest.mark.parametrize("at", [POSITIONS["postgres"], POSITIONS["mysql"]], ids=["postgres", "mysql"])
def test_a_truncate_holds_through_replays(table, at):
    changes = [order("c", 1, "before", at(1)), event("t", None, at(2), [ID, ITEM]), order("c", 2, "after", at(3))]
    for replayed in (3, 1, 2, 3):
        table.apply(*changes[:replayed])

        assert table.rows() == orders({2: "after"})


def test_an_import_needs_no_running_server(fleet, tmp_path):
    table = Import(fleet.create(), tmp_path)

    assert account(table.load(lines(order("c", 1, "tea", wal(100))))) == (1, 1, 0, 0)
    assert "tea" in output_of(table.wadi.cli("sql", f"SELECT item FROM {table.view}"))


def test_a_replay_of_the_first_transaction_after_a_snapshot_loses(table):
    first = order("c", 1, "old", wal(200, None))
    table.apply(first, order("u", 1, "new", wal(300, 250)), order("c", 2, "began earlier", wal(100, 350)), first)

    assert table.rows() == orders({1: "new", 2: "began earlier"})
