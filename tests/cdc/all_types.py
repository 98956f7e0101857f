"""Tables with a column of each type. A column is its type at the source, its type in the copy, and values as SQL."""

INSTANT = "DateTime64(6, 'UTC')"
UUID = "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'"
BIG_JSON = """'{"id": 9007199254740993, "tags": ["é", null], "price": 1.5}'"""

POSTGRES = {
    "small": ("smallint", "Int16", "-32768", "32767"),
    "whole": ("integer", "Int32", "-2147483648", "2147483647"),
    "big": ("bigint", "Int64", "-9223372036854775808", "9007199254740993"),
    "flag": ("boolean", "Bool", "true", "false"),
    "single": ("real", "Float32", "3.14", "-1e-30"),
    "double": ("double precision", "Float64", "0.1", "1.7976931348623157e308", "'NaN'", "'-Infinity'"),
    "price": ("numeric(10,2)", "Decimal(10, 2)", "39.00", "-99999999.99", "0"),
    "wide": ("numeric(50,10)", "Decimal(50, 10)", "1234567890123456789012345678901234567890.0123456789", "-1e-10"),
    "plain": ("numeric", "Decimal(76, 30)", "12345678901234567890123", "-0.12345678901234567890123", "1.50"),
    "words": ("text", "String", "''", r"E'tab\t line\n back\\ ''q'' \\N 日本語 🙂'", "'NULL'"),
    "short": ("varchar(10)", "String", "'abc'"),
    "padded": ("char(5)", "String", "'ab'"),
    "raw": ("bytea", "String", r"'\x00ff5c0a80'", "''"),
    "uid": ("uuid", "UUID", UUID),
    "doc": ("json", "String", BIG_JSON, "'null'"),
    "docb": ("jsonb", "String", BIG_JSON, "'[]'"),
    "markup": ("xml", "String", "'<a b=\"1\">c</a>'"),
    "address": ("inet", "String", "'192.0.2.1'", "'2001:db8::1/64'"),
    "mood": ("mood", "String", "'sad'", "'so, so'"),
    "span": ("int4range", "String", "'[1,5)'"),
    "day": ("date", "Date32", "'2026-03-04'", "'1969-12-31'", "'1900-01-01'"),
    "stamp": ("timestamp", INSTANT, "'2026-03-04 05:06:07.123456'", "'1969-12-31 23:59:59.999999'"),
    "stamp3": ("timestamp(3)", "DateTime64(3, 'UTC')", "'2026-03-04 05:06:07.123'"),
    "zoned": ("timestamptz", INSTANT, "'2026-03-04 05:06:07.123456+05:30'", "'1969-12-31 23:59:59.5-08'"),
    "clock": ("time", "Time64(6)", "'00:00:00'", "'23:59:59.999999'"),
    "zoned_clock": ("timetz", "Time64(6)", "'12:00:00.5+05:30'", "'01:00:00+05:30'"),
    "length": ("interval", "String", "'1 year 2 mons 3 days 04:05:06.78'", "'-1 day +2 hours'", "'0'"),
    "bit1": ("bit(1)", "Bool", "B'1'", "B'0'"),
    "bit10": ("bit(10)", "UInt64", "B'1000000011'", "B'0000000000'"),
    "bit64": ("bit(64)", "UInt64", "x'8000000000000102'"),
    "bit72": ("bit(72)", "String", "x'008000000000000102'"),
    "numbers": ("integer[]", "Array(Nullable(Int32))", "'{1,NULL,3}'", "'{}'"),
    "texts": ("text[]", "Array(Nullable(String))", r"""'{"a,b",NULL,"NULL","q\"\\",""}'"""),
    "prices": ("numeric(10,2)[]", "Array(Nullable(Decimal(10, 2)))", "'{1.50,NULL}'"),
    "uids": ("uuid[]", "Array(Nullable(UUID))", f"ARRAY[{UUID}::uuid, NULL]"),
    "stamps": ("timestamptz[]", f"Array(Nullable({INSTANT}))", """'{"2026-03-04 05:06:07+05:30",NULL}'"""),
}
POSTGRES_PRELUDE = "CREATE TYPE mood AS ENUM ('sad', 'so, so')"

MYSQL = {
    "tiny": ("tinyint", "Int16", "-128", "127"),
    "tiny_unsigned": ("tinyint unsigned", "Int16", "255"),
    "medium": ("mediumint", "Int32", "-8388608"),
    "whole_unsigned": ("int unsigned", "Int64", "4294967295"),
    "big": ("bigint", "Int64", "-9223372036854775808", "9007199254740993"),
    "big_unsigned": ("bigint unsigned", "Decimal(", "18446744073709551615", "9223372036854775808", "0"),
    "flag": ("boolean", "", "true", "false"),
    "single": ("float", "Float", "1.5", "-0.25"),
    "double": ("double", "Float64", "0.1", "1.7976931348623157e308"),
    "price": ("decimal(10,2)", "Decimal(10, 2)", "39.00", "-99999999.99"),
    "wide": ("decimal(65,30)", "Decimal(65, 30)", "12345678901234567890123456789012345.123456789012345678901234567891"),
    "words": ("text", "String", "''", r"'tab\t line\n back\\ ''q'' 日本語 🙂'"),
    "latin": ("varchar(10) character set latin1", "String", "'Müller'"),
    "raw": ("blob", "String", "x'00ff5c0a80'", "''"),
    "fixed": ("binary(4)", "String", "x'01000000'"),
    "doc": ("json", "String", BIG_JSON, "'[]'"),
    "mood": ("enum('sad','so so')", "String", "'so so'", "'sad'"),
    "colours": ("set('red','green','blue')", "String", "'blue,red'", "''"),
    "bit1": ("bit(1)", "Bool", "b'1'", "b'0'"),
    "bit10": ("bit(10)", "UInt64", "b'1000000011'", "0"),
    "bit64": ("bit(64)", "UInt64", "x'8000000000000102'", "x'ffffffffffffffff'"),
    "year": ("year", "Int32", "2026", "1901"),
    "day": ("date", "Date32", "'2026-03-04'", "'1969-12-31'"),
    "stamp": ("datetime", "DateTime64(3, 'UTC')", "'2026-03-04 05:06:07'", "'1969-12-31 23:59:59'"),
    "stamp6": ("datetime(6)", INSTANT, "'2026-03-04 05:06:07.123456'"),
    "zoned": ("timestamp(6)", INSTANT, "'2026-03-04 05:06:07.123456'", "'2038-01-19 03:14:07'"),
    "clock": ("time(6)", "Time64(6)", "'23:59:59.999999'", "'838:59:59'", "'-12:30:00'"),
}


def create(table, columns):
    definitions = ", ".join(f'"{name}" {kind} NULL' for name, (kind, *_) in columns.items())
    return f"CREATE TABLE {table} (id integer PRIMARY KEY, {definitions})"


def insert(table, columns, first_id):
    """Rows that hold every value, and one of NULLs. A NULL array has a stand-in, so arrays are empty instead."""
    rows = []
    for number in range(max(len(column) - 2 for column in columns.values()) + 1):
        values = [
            values[number] if number < len(values) else "'{}'" if kind.endswith("[]") else "NULL"
            for kind, _, *values in columns.values()
        ]
        rows.append(f"({first_id + number}, {', '.join(values)})")
    return f"INSERT INTO {table} VALUES {', '.join(rows)}"
