"""`wadi cdc import`: the forms of events, files as people save them, and real files."""

import gzip
import json
import re
from decimal import Decimal

import pytest
import zstandard

from tests.cdc.events import ID, ITEM, event, field, lines, order, orders, text, wal, with_schema
from tests.cdc.imports import account
from tests.harness.build import REPOSITORY
from tests.harness.commands import failure_of

SAMPLES = REPOSITORY.parent / "shared/samples/debezium"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"{SAMPLES} is absent")

CHANGES = [("c", 1, "tea"), ("c", 2, "a^b|c\td"), ("c", 3, "salt"), ("u", 1, "thé 🙂"), ("d", 3, "salt")]
RESULT = orders({1: "thé 🙂", 2: "a^b|c\td"})
PLAIN = lines(*(order(*change, wal(100 + step)) for step, change in enumerate(CHANGES)))


def flattened(op, row, _):
    return row | {"__deleted": "true" if op == "d" else "false"}


FORMS = {
    "schema": lambda op, row, at: event(op, row, at, [ID, ITEM]),
    "no schema": event,
    "null schema": lambda op, row, at: {"schema": None, "payload": event(op, row, at)},
    "schema last": lambda op, row, at: dict(reversed(event(op, row, at, [ID, ITEM]).items())),
    "members in another order": lambda op, row, at: dict(reversed(event(op, row, at).items())),
    "flattened with __op": lambda op, row, at: row | {"__op": op, "__table": "orders", "__lsn": at["lsn"]},
    "flattened with __deleted": flattened,
    "flattened with a schema": lambda *change: with_schema(
        flattened(*change), [ID, ITEM, field("__deleted", "string")], "shop.Value"
    ),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_event_is_understood(table, form):
    table.apply(*(form(op, {"id": key, "item": item}, wal(100 + n)) for n, (op, key, item) in enumerate(CHANGES)))

    assert table.rows() == RESULT


@pytest.mark.parametrize("separator", ["\t", "^", "|"])
@pytest.mark.parametrize("wrap", [lambda key: key, lambda key: with_schema(key, [ID])], ids=["bare", "with schema"])
def test_lines_may_start_with_the_message_key(table, separator, wrap):
    def keyed(key, value):
        return text(wrap({"id": key})) + separator + text(value)

    changes = [keyed(key, order(op, key, item, wal(100 + n))) for n, (op, key, item) in enumerate(CHANGES[:4])]
    table.apply(*changes, keyed(3, event("d", None, wal(200), [ID, ITEM])), keyed(3, "null"))

    assert table.rows() == RESULT


def test_tombstones_are_skipped(table):
    assert account(table.load(PLAIN + lines("null", {"schema": None, "payload": None}))) == (7, 5, 2, 0)
    assert table.rows() == RESULT


SAVED_AS = {
    "bom and crlf": lambda content: "\ufeff" + content.replace("\n", "\r\n"),
    "blank lines": lambda content: content.replace("\n", "\n\n  \n"),
    "no last line end": str.rstrip,
    "escaped": lambda content: lines(*(json.dumps(json.loads(line)) for line in content.splitlines())),
    "gzip": lambda content: gzip.compress(content[:900].encode()) + gzip.compress(content[900:].encode()),
    "zstd": lambda content: zstandard.compress(content.encode()),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_is_read_however_it_was_saved(table, save):
    assert account(table.load(save(PLAIN))) == (5, 5, 0, 0)
    assert table.rows() == RESULT


def test_standard_input_is_read(table):
    assert account(table.command("-", stdin=PLAIN)) == (5, 5, 0, 0)
    assert table.rows() == RESULT


def test_a_file_imported_twice_gives_the_same_rows(table):
    table.load(PLAIN)

    assert account(table.load(PLAIN))[::3] == (5, 0)
    assert table.rows() == RESULT


def test_a_large_file_arrives_whole(table):
    table.apply(*(event("c", {"id": key, "item": "x" * 100}, wal(100 + key)) for key in range(30_000)))

    assert table.wadi.tuples(f"SELECT count(), uniqExact(id) FROM {table.view}") == [(30_000, 30_000)]


def test_bad_lines_are_listed_and_kept_and_the_rest_is_applied(table):
    bad = [f'{{"cut off": "{table.name}', [table.name], order("?", 9, table.name, wal(900))]
    result = table.load(PLAIN + lines(*bad))

    assert (result.returncode, account(result)) == (0, (8, 5, 0, 3))
    assert {"6", "7", "8"} <= set(re.findall(r"\b\d\b", result.stderr))
    assert table.rows() == RESULT
    table.wadi.wait_until_stored()
    assert table.wadi.column(f"SELECT feed FROM rejects WHERE position(payload, '{table.name}')") == ["cdc"] * 3


def test_events_of_a_second_table_are_not_merged(table):
    result = table.load(PLAIN + lines(order("c", 8, "other", wal(800), table="invoices")))
    again = table.load(PLAIN + lines(order("c", 9, "other", wal(900), schema="archive")))

    assert (account(result)[3], account(again)[3]) == (1, 1)
    assert "invoices" in result.stderr
    assert table.rows() == RESULT


def test_a_file_of_something_else_fails(table):
    result = table.load("id,item\n1,tea\n")

    assert (result.returncode, account(result)) == (1, (2, 0, 0, 2))


def test_a_missing_or_damaged_file_is_named(table):
    assert "absent.jsonl" in failure_of(table.command("absent.jsonl"))
    damaged = table.load(gzip.compress(PLAIN.encode())[:-20])
    assert damaged.returncode == 1
    assert table.path.name in damaged.stderr


def test_names_of_any_spelling_are_kept(table):
    names = ["the id", "Item", "item", "select", "a.b", "back`tick", 'q"uote', "it's", "slash\\", "名前", "{x:Int8}"]
    row = {name: number for number, name in enumerate([*names, "_version", "_deleted", "c1", "op"])}
    table.name += " `é'; --"
    table.apply(event("c", row, wal(100), [field(name, "int32", optional=False) for name in row]), key="the id")

    assert table.rows() == [row]


@needs_samples
@pytest.mark.parametrize("name", ["mysql-customers-schema.jsonl", "mysql-customers-noschema.jsonl"])
def test_the_customer_samples(table, name):
    assert account(table.command(SAMPLES / name)) == (10, 10, 0, 0)
    rows = table.rows()
    assert [row["id"] for row in rows] == [1001, 1002, 1003, 1004, 1005]
    assert (rows[3]["first_name"], rows[4]["last_name"]) == ("Anne1", "add2")


@needs_samples
def test_the_sample_of_an_old_mysql_connector(table):
    assert account(table.command(SAMPLES / "mysql-products-noschema.jsonl")) == (16, 16, 0, 0)
    weights = {row["id"]: row["weight"] for row in table.rows()}
    assert list(weights) == list(range(101, 111))
    assert (weights[106], weights[107], weights[110]) == (1, 5.099999904632568, 0.5)


@needs_samples
def test_the_sample_whose_delete_names_no_row(table):
    result = table.command(SAMPLES / "postgres-products-no-before.jsonl")

    assert account(result) == (16, 15, 0, 1)
    assert re.search(r"\b16\b.*(key|REPLICA IDENTITY)", result.stderr)
    assert [row["weight"] for row in table.rows()[-2:]] == [0.5, 5.17]


@needs_samples
def test_the_sample_with_dummy_keys(table):
    assert account(table.command(SAMPLES / "postgres-orders-keyed.txt", key="order_id")) == (4, 4, 0, 0)
    assert [(row["order_id"], row["product_id"]) for row in table.rows()] == [(1, 3), (2, 2), (3, 2)]


@needs_samples
def test_the_sql_server_sample(table):
    path = SAMPLES / "sqlserver-alltypes-snapshot.jsonl"

    assert account(table.command(path)) == (1, 1, 0, 0)
    assert table.rows() == [json.loads(path.read_text())["after"]]


@needs_samples
def test_the_sample_with_decimals_as_numbers(table):
    assert account(table.command(SAMPLES / "mysql-alltypes-numeric-decimals.txt", key="_id"))[1] == 1
    (row,) = table.rows()
    assert row["_fixed"] == Decimal("123456789876543212345678987654321.110")
    assert row["_big_decimal"] == Decimal("2222222222222222300000001111.1234567890")
    assert (row["_bit"], row["_varbin"], row["_enum"]) == (0b11111000111, "more bytes", "value1")
    assert str(row["_datetime6"]) == "2023-03-23 14:30:05.123456"


@needs_samples
def test_the_pretty_printed_sample_is_refused_and_its_events_are_applied_one_a_line(table):
    path = SAMPLES / "mysql-alltypes-base64-decimals.json"
    result = table.command(path)
    assert result.returncode == 1
    assert "line" in result.stderr

    # The sample's schema is older than its values, and lacks some of their columns.
    snapshot, update = json.loads(path.read_text()).values()
    mismatch = table.load(lines(snapshot))
    assert account(mismatch) == (1, 0, 0, 1)
    assert "tiny_un_z_c" in mismatch.stderr

    table.name += "_bare"
    types = ("id=Decimal(20,0)", "big_un_c=Decimal(20,0)", "decimal_c=Decimal(8,4)")
    # Its two events were recorded from databases of different names.
    update["payload"]["source"]["db"] = snapshot["payload"]["source"]["db"]
    table.apply(snapshot["payload"], update["payload"], options=[f"--column={kind}" for kind in types])
    (row,) = table.rows()
    assert (row["id"], row["big_un_c"], row["decimal_c"]) == (1, 2**64 - 1, Decimal("123.4567"))
    assert row["timestamp_c"] == "2020-07-17T18:33:22Z"
