"""Column types, as PostgreSQL, Debezium and ClickHouse each spell them. `{}` stands for a value."""

from dataclasses import dataclass, replace

Schema = dict[str, object]


@dataclass(frozen=True)
class Type:
    postgres: str
    clickhouse: str
    schema: Schema
    # PostgreSQL's SQL for the value in an event, the type that JSONExtract reads it as, and its conversion.
    event: str = "{}"
    extracted: str = "String"
    converted: str = "{}"
    # SQL for a value whose text is the same on both sides.
    postgres_text: str = "{}"
    clickhouse_text: str = "{}"
    # For events that carry no schema, if a user would have Debezium send another form.
    without_schema: "Type | None" = None


def logical(base: str, name: str) -> Schema:
    return {"type": base, "name": name, "version": 1}


BIGINT = Type("bigint", "Int64", {"type": "int64"}, extracted="Int64")
INTEGER = Type("integer", "Int32", {"type": "int32"}, extracted="Int32")
TEXT = Type("text", "String", {"type": "string"})
JSON = Type("jsonb", "String", logical("string", "io.debezium.data.Json"), event="{}::text")
UUID = Type("uuid", "UUID", logical("string", "io.debezium.data.Uuid"), extracted="UUID")
BOOLEAN = Type(
    "boolean", "Bool", {"type": "boolean"}, extracted="Bool", postgres_text="{}::int", clickhouse_text="toUInt8({})"
)
DOUBLE = Type(
    "double precision",
    "Float64",
    {"type": "double"},
    extracted="Float64",
    postgres_text="floor({} * 1024)::bigint",
    clickhouse_text="toInt64(floor({} * 1024))",
)
INSTANT = Type(
    "timestamptz",
    "DateTime64(6, 'UTC')",
    logical("string", "io.debezium.time.ZonedTimestamp"),
    event="""to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')""",
    converted="toDateTime64OrZero(substring({}, 1, 26), 6, 'UTC')",
    postgres_text="(extract(epoch FROM {}) * 1000000)::bigint",
    clickhouse_text="toUnixTimestamp64Micro({})",
)

_MONEY_AS_TEXT = Type(
    "numeric(12, 2)",
    "Decimal(12, 2)",
    {"type": "string"},
    event="{}::text",
    converted="toDecimal64OrZero({}, 2)",
    postgres_text="({} * 100)::bigint",
    clickhouse_text="toInt64({} * 100)",
)
_CENTS = "({0} * 100)::bigint"
# The fewest big-endian bytes, in Base64. The conversion leaves out negative amounts, of which there are none.
MONEY = replace(
    _MONEY_AS_TEXT,
    schema=logical("bytes", "org.apache.kafka.connect.data.Decimal")
    | {"parameters": {"scale": "2", "connect.decimal.precision": "12"}},
    event=f"encode(substring(int8send({_CENTS}) FROM 8 - length(ltrim({_CENTS}::bit(64)::text, '0')) / 8), 'base64')",
    converted="toDecimal64(reinterpretAsInt64(reverse(base64Decode({}))), 2) / 100",
    without_schema=_MONEY_AS_TEXT,
)


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    # PostgreSQL's SQL, of the row's `id` and of `draw`, a number below 2^31 that changes with each update.
    value: str
    optional: bool = False

    def nullable(self, clickhouse_type: str) -> str:
        return f"Nullable({clickhouse_type})" if self.optional else clickhouse_type

    def without_schema(self) -> "Column":
        return replace(self, type=self.type.without_schema or self.type)


_RECENTLY = "timestamptz '2026-01-01 00:00:00Z' + id * interval '1 second' + draw * interval '1 microsecond'"

SHAPES = {
    "orders": (
        Column("id", BIGINT, "id"),
        Column("customer_id", INTEGER, "draw % 100000"),
        Column("status", TEXT, "(ARRAY['new', 'paid', 'packed', 'shipped'])[1 + draw % 4]"),
        Column("amount", MONEY, "draw % 1000000 / 100.0"),
        Column("note", TEXT, "CASE WHEN draw % 3 > 0 THEN 'Leave it at door ' || draw % 9973 END", optional=True),
        Column("updated_at", INSTANT, _RECENTLY),
    ),
    "profiles": (
        Column("id", BIGINT, "id"),
        Column("account", UUID, "md5(id::text)"),
        Column("name", TEXT, "(ARRAY['Zoë ', 'Łukasz ', '美咲 ', 'O''Neil '])[1 + draw % 4] || draw % 7919"),
        Column("email", TEXT, "'user' || id || '@example.org'"),
        Column("about", TEXT, """repeat(md5(draw::text) || E' "and"\\n', 1 + draw % 12)"""),
        Column("preferences", JSON, "jsonb_build_object('theme', draw % 3, 'tags', ARRAY['a', 'b' || draw % 50])"),
        Column("verified", BOOLEAN, "draw % 5 > 0"),
        Column("latitude", DOUBLE, "draw % 18000000 / 100000.0 - 90"),
        Column("longitude", DOUBLE, "draw % 36000000 / 100000.0 - 180"),
        Column("logins", INTEGER, "draw % 5000"),
        Column("referrer", BIGINT, "CASE WHEN draw % 4 = 0 THEN draw END", optional=True),
        Column("balance", MONEY, "draw / 100.0"),
        Column("created_at", INSTANT, "timestamptz '2020-01-01 00:00:00Z' + id * interval '1 second'"),
        Column("seen_at", INSTANT, _RECENTLY),
    ),
}
