"""Types from Debezium's schemas, and changes of them."""

import base64
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from tests.cdc.events import ID, ITEM, binlog, decimal, event, field, lines, sql_server, wal
from tests.cdc.imports import account

UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
BIG_JSON = '{"id": 9007199254740993}'


def instant(text):
    return datetime.fromisoformat(text)


def unscaled(number):
    return base64.b64encode(number.to_bytes(number.bit_length() // 8 + 1, signed=True)).decode()


def variable_scale(name):
    parts = [field("scale", "int32", optional=False), field("value", "bytes", optional=False)]
    return field(name, "struct", "data.VariableScaleDecimal", fields=parts)


def bits(name, length):
    return field(name, "bytes", "data.Bits", parameters={"length": str(length)})


# The field, its value in an event, and the type and value in the copy.
POSTGRES = [
    (field("small", "int16"), -32768, "Int16", -32768),
    (field("big", "int64"), 9007199254740993, "Int64", 9007199254740993),
    (field("flag", "boolean"), True, "Bool", True),
    (field("single", "float"), 3.14, "Float32", 3.14),
    (field("endless", "double"), "-Infinity", "Float64", float("-inf")),
    (decimal("price", 10, 2), "Dzw=", "Decimal(10, 2)", Decimal("39.00")),
    (decimal("debt", 10, 2), unscaled(-1), "Decimal(10, 2)", Decimal("-0.01")),
    (variable_scale("plain"), {"scale": 0, "value": unscaled(10**22 + 1)}, "Decimal(76, 30)", 10**22 + 1),
    (field("raw", "bytes"), "AP9c", "String", "\0\udcff\\"),
    (field("uid", "string", "data.Uuid"), UUID, "UUID", UUID),
    (field("doc", "string", "data.Json"), BIG_JSON, "String", BIG_JSON),
    (field("day", "int32", "time.Date"), -1, "Date32", instant("1969-12-31")),
    (field("far", "int64", "time.Timestamp"), 253402300799000, "DateTime64(3, 'UTC')", instant("9999-12-31 23:59:59")),
    (field("early", "int64", "time.MicroTimestamp"), -62135596800000000, "DateTime64(6, 'UTC')", instant("0001-01-01")),
    (field("clock", "int64", "time.MicroTime"), 86399999999, "Time64(6)", timedelta(days=1, microseconds=-1)),
    (field("zoned_clock", "string", "time.ZonedTime"), "06:30:00.5Z", "Time64(6)", timedelta(hours=6.5, seconds=0.5)),
    (field("length", "string", "time.Interval"), "P0Y0M-1DT2H0M0S", "String", "P-1DT2H"),
    (bits("bit10", 10), "AwI=", "UInt64", 0b1000000011),
    (bits("bit72", 72), "AQ==", "String", "0" * 71 + "1"),
]
MYSQL = [
    (decimal("unsigned", 20, 0), "AP//////////", "Decimal(20, 0)", 2**64 - 1),
    (field("mood", "string", "data.Enum", parameters={"allowed": "sad,glad"}), "glad", "String", "glad"),
    (field("colours", "string", "data.EnumSet", parameters={"allowed": "red,blue"}), "red,blue", "String", "red,blue"),
    (bits("bit64", 64), "AgEAAAAAAIA=", "UInt64", 0x8000000000000102),
    (field("doc", "string", "data.Json"), '{"id":9007199254740993}', "String", BIG_JSON),
    (field("year", "int32", "time.Year"), 2026, "Int32", 2026),
    (field("length", "int64", "time.MicroTime"), -3020399000000, "Time64(6)", timedelta(hours=-839, seconds=1)),
]
# After the table of type mappings in the manual of Debezium's SQL Server connector.
SQL_SERVER = [
    (field("bit", "boolean"), False, "Bool", False),
    (field("tinyint", "int16"), 255, "Int16", 255),
    (field("real", "float32"), 1.5, "Float32", 1.5),
    (field("float", "float64"), 0.1, "Float64", 0.1),
    (decimal("money", 19, 4), unscaled(-(2**63)), "Decimal(19, 4)", Decimal("-922337203685477.5808")),
    (field("xml", "string", "data.Xml"), "<a/>", "String", "<a/>"),
    (field("time3", "int32", "time.Time"), 75724001, "Time64(3)", timedelta(milliseconds=75724001)),
    (field("time7", "int64", "time.NanoTime"), 75723000001000, "Time64(9)", timedelta(microseconds=75723000001)),
    (field("datetime", "int64", "time.Timestamp"), -6847804800000, "DateTime64(3, 'UTC')", instant("1753-01-01")),
    (
        field("datetime2", "int64", "time.NanoTimestamp"),
        1734382927123456700,
        "DateTime64(9, 'UTC')",
        "2024-12-16 21:02:07.123456700",
    ),
    (
        field("datetimeoffset", "string", "time.ZonedTimestamp"),
        "2026-03-04T05:06:07.5+05:30",
        "DateTime64(",
        instant("2026-03-03 23:36:07.5"),
    ),
]
SOURCES = {
    "postgres": (POSTGRES, wal(100)),
    "mysql": (MYSQL, binlog("000001", 100)),
    "sql server": (SQL_SERVER, sql_server("00000027:00000758:0005", "00000027:00000758:0003", 1)),
}


@pytest.mark.parametrize(("columns", "at"), SOURCES.values(), ids=SOURCES)
def test_types_come_from_the_schema(table, columns, at):
    fields = [ID, *(column[0] for column in columns)]
    sent, kinds, stored = ({column[0]["field"]: column[part] for column in columns} for part in (1, 2, 3))
    table.apply(event("c", {"id": 1, **sent}, at, fields), event("c", {"id": 2, **dict.fromkeys(sent)}, at, fields))

    assert table.rows() == [{"id": 1, **stored}, {"id": 2, **dict.fromkeys(sent)}]
    types = table.types()
    assert types.pop("id") == "Int32"
    assert {name: kind for name, kind in types.items() if not kind.startswith(f"Nullable({kinds[name]}")} == {}


def test_arrays_keep_their_null_elements(table):
    fields = [ID, field("prices", "array", items=decimal("element", 10, 2))]
    table.apply(
        event("c", {"id": 1, "prices": ["Dzw=", None]}, wal(100), fields),
        event("c", {"id": 2, "prices": None}, wal(200), fields),
    )

    assert table.rows() == [{"id": 1, "prices": [39, None]}, {"id": 2, "prices": []}]
    assert table.types()["prices"] == "Array(Nullable(Decimal(10, 2)))"


def test_a_column_widens_for_a_value_that_does_not_fit(table):
    fields = [ID, field("day", "int32", "time.Date"), variable_scale("plain")]
    table.apply(event("c", {"id": 1, "day": 20516, "plain": {"scale": 1, "value": unscaled(15)}}, wal(100), fields))
    table.apply(
        event("c", {"id": 2, "day": -719162, "plain": {"scale": 0, "value": unscaled(10**60)}}, wal(200), fields),
        event("c", {"id": 3, "day": 2932896, "plain": {"scale": 40, "value": unscaled(1)}}, wal(300), fields),
    )

    assert [(row["day"], Decimal(row["plain"])) for row in table.rows()] == [
        (instant("2026-03-04"), Decimal("1.5")),
        (instant("0001-01-01"), 10**60),
        (instant("9999-12-31"), Decimal("1e-40")),
    ]


def test_infinity_is_the_end_of_the_range_by_snapshot_and_by_stream(table):
    fields = [
        ID,
        field("day", "int32", "time.Date"),
        field("stamp", "int64", "time.MicroTimestamp"),
        field("zoned", "string", "time.ZonedTimestamp"),
    ]
    future = {"stamp": 9223372036825200000, "zoned": "infinity"}
    past = {"stamp": -9223372036832400000, "zoned": "-infinity"}
    # Debezium's numbers for an infinite date are overflows, and differ between the two paths.
    table.apply(
        event("r", {"id": 1, "day": -622191234, **future}, wal(100, None), fields),
        event("r", {"id": 2, "day": -625821272, **past}, wal(100, None), fields, snapshot="last"),
        event("c", {"id": 3, "day": -2147472692, **future}, wal(200), fields),
        event("c", {"id": 4, "day": -2147472691, **past}, wal(300), fields),
    )

    days = [{str(row[name])[:10] for name in ("day", "stamp", "zoned")} for row in table.rows()]
    assert days == [{"9999-12-31"}, {"0000-01-01"}] * 2


UNTYPED = {"id": 1, "price": "Dzw=", "at": 253402300799000, "day": "2026-03-04", "ratio": 0.5, "flag": True}


def test_nothing_is_guessed_without_a_schema(table):
    table.apply(event("c", UNTYPED | {"nested": {"id": 9007199254740993}}, wal(100)))

    (row,) = table.rows()
    assert row.pop("nested").replace(" ", "") == '{"id":9007199254740993}'
    assert row == UNTYPED
    kinds = [kind.removeprefix("Nullable(").removesuffix(")") for kind in table.types().values()]
    assert kinds == ["Int64", "String", "Int64", "String", "Float64", "Bool", "String"]


def test_column_types_can_be_given_for_events_without_a_schema(table):
    options = ("--column", "price=Decimal(10,2)", "--column", "at=DateTime64(3,'UTC')")
    table.apply(event("c", UNTYPED, wal(100)), options=options)

    assert table.rows() == [UNTYPED | {"price": 39, "at": instant("9999-12-31 23:59:59")}]


def test_a_column_without_a_schema_may_start_as_null_or_as_a_whole_number(table):
    table.apply(event("c", {"id": 1, "weight": 1, "quantity": None}, wal(100)))
    table.apply(event("c", {"id": 2, "weight": 0.5, "quantity": 7}, wal(200)))

    assert table.rows() == [{"id": 1, "weight": 1, "quantity": None}, {"id": 2, "weight": 0.5, "quantity": 7}]


def test_null_is_not_replaced_by_the_default(table):
    table.apply(event("c", {"id": 1, "item": None}, wal(100), [ID, field("item", "string", default="tea")]))

    assert table.rows() == [{"id": 1, "item": None}]


def test_a_value_that_is_not_of_its_type_is_rejected_by_column(table):
    fields = [ID, decimal("price", 10, 2)]
    changes = [event("c", {"id": 1, "price": "Dzw="}, wal(100), fields)]
    result = table.load(lines(*changes, event("c", {"id": 2, "price": "not base64!"}, wal(200), fields)))

    assert account(result) == (2, 1, 0, 1)
    assert "price" in result.stderr
    assert table.rows() == [{"id": 1, "price": 39}]


QUANTITY = field("quantity", "int32")
OLD_ROW = {"id": 1, "item": "tea", "quantity": 7}
# The new fields, and how the old row reads then.
SCHEMA_CHANGES = {
    "added": ([ID, ITEM, QUANTITY, field("c", "int32")], OLD_ROW | {"c": None}),
    "added with a default": ([ID, ITEM, QUANTITY, field("c", "int32", default=5)], OLD_ROW | {"c": 5}),
    "added in the middle": ([ID, field("c", "int32", default=5), ITEM, QUANTITY], OLD_ROW | {"c": 5}),
    "renamed": ([ID, field("title", "string"), QUANTITY], {"id": 1, "title": "tea", "quantity": 7}),
    "dropped": ([ID, QUANTITY], {"id": 1, "quantity": 7}),
    "wider": ([ID, ITEM, field("quantity", "int64")], OLD_ROW),
    "wider key": ([field("id", "int64", optional=False), ITEM, QUANTITY], OLD_ROW),
}


@pytest.mark.parametrize(("fields", "old_row"), SCHEMA_CHANGES.values(), ids=SCHEMA_CHANGES)
def test_a_schema_change_is_followed_and_a_replay_does_not_undo_it(table, fields, old_row):
    values = {"int32": 2, "int64": 2**40, "string": "rice"}
    new_row = {about["field"]: values[about["type"]] for about in fields}
    old = event("c", OLD_ROW, wal(100), [ID, ITEM, QUANTITY])
    table.apply(old, event("c", new_row, wal(200), fields))
    table.apply(old)

    assert sorted(table.rows(), key=lambda row: row["id"]) == [old_row, new_row]
    assert list(table.types()) == list(new_row)


def test_a_column_that_is_dropped_and_added_again_starts_empty(table):
    table.apply(
        event("c", OLD_ROW, wal(100), [ID, ITEM, QUANTITY]),
        event("c", {"id": 2, "item": "rice"}, wal(200), [ID, ITEM]),
        event("c", {"id": 3, "item": "salt", "quantity": 3}, wal(300), [ID, ITEM, QUANTITY]),
    )

    assert [row["quantity"] for row in table.rows()] == [None, None, 3]


@pytest.mark.parametrize(
    ("kind", "default", "shown"),
    [
        ({"type": "int32", "name": "io.debezium.time.Date"}, 2_932_896, "9999-12-31"),
        ({"type": "int64", "name": "io.debezium.time.MicroTime"}, -1_500_000, "-00:00:01.500000"),
        ({"type": "int64", "name": "io.debezium.time.Timestamp"}, 1500, "1970-01-01 00:00:01.500"),
        ({"type": "string", "name": "io.debezium.data.Uuid"}, "00112233-4455-6677-8899-aabbccddeeff", None),
        (
            {"type": "bytes", "name": "org.apache.kafka.connect.data.Decimal", "parameters": {"scale": "2"}},
            "Dz0=",
            "39.01",
        ),
        ({"type": "double"}, 0.1, "0.1"),
        ({"type": "boolean"}, True, "true"),
        ({"type": "string"}, "it's \\ a `text`", None),
    ],
)
def test_old_rows_read_the_default_of_an_added_column(table, kind, default, shown):
    added = {"field": "added", "optional": True, "default": default, **kind}
    table.apply(event("c", {"id": 1}, wal(100), [ID]))
    table.apply(event("c", {"id": 2, "added": None}, wal(200), fields=[ID, added]))

    assert table.wadi.column(f"SELECT toString(added) FROM {table.view} ORDER BY id") == [shown or default, None]


def test_without_a_schema_a_float_column_takes_nan_and_infinity(table):
    weights = [float("nan"), 1.5, "-Infinity"]
    table.apply(*(event("c", {"id": key, "weight": weight}, wal(key + 1)) for key, weight in enumerate(weights)))

    assert table.wadi.column(f"SELECT toString(weight) FROM {table.view} ORDER BY id") == ["nan", "1.5", "-inf"]
