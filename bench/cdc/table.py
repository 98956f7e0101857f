"""The source's table: its first rows, its changes, and the checksum that a copy must have."""

from dataclasses import dataclass

from bench.cdc.columns import SHAPES, Column
from tests.harness.postgres import PostgresSource
from tests.harness.rows import Queryable

Checksum = tuple[int, ...]

# A prime, so that its multiples visit every row once.
STRIDE = 2_654_435_761


@dataclass(frozen=True)
class Table:
    """`rows` rows, then as many changes in scattered order, then the insert of `last_id`."""

    name: str
    rows: int

    @property
    def columns(self) -> tuple[Column, ...]:
        return SHAPES[self.name]

    @property
    def last_id(self) -> int:
        return 2 * self.rows + 1

    def create(self, source: PostgresSource) -> None:
        columns = (f"{c.name} {c.type.postgres}{'' if c.optional else ' NOT NULL'}" for c in self.columns)
        source.execute(f"CREATE TABLE {self.name} ({', '.join(columns)}, PRIMARY KEY (id))")

    def values(self, keys: str, more: str = "") -> str:
        """The rows for a query that gives `id` and `op`. `more` names further columns of it to pass on."""
        values = ", ".join(f"({c.value})::{c.type.postgres} AS {c.name}" for c in self.columns)
        draw = "(hashint8(id * 2 + (op = 'u')::int) & 2147483647)"
        return f"SELECT {values}{more} FROM (SELECT *, {draw} AS draw FROM ({keys}) AS keys) AS drawn"

    def new_keys(self, first: int, last: int) -> str:
        return f"SELECT id, 'c' AS op FROM generate_series({first}::bigint, {last}) AS id"

    def changed_keys(self, first: object, last: object) -> str:
        """Of ten changes, six are updates, three inserts and one a delete."""
        return f"""
            SELECT CASE WHEN n % 10 IN (6, 7, 8) THEN n + {self.rows} ELSE n END AS id,
                   CASE WHEN n % 10 < 6 THEN 'u' WHEN n % 10 < 9 THEN 'c' ELSE 'd' END AS op
            FROM (SELECT step * {STRIDE} % {self.rows} + 1 AS n
                  FROM generate_series(({first})::bigint, {last}) AS step) AS steps"""

    def rows_after_changes(self) -> str:
        return self.values(f"""
            SELECT * FROM ({self.changed_keys(1, self.rows)}) AS changes WHERE op != 'd'
            UNION ALL {self.new_keys(1, self.rows)} WHERE id % 10 IN (6, 7, 8)
            UNION ALL {self.new_keys(self.last_id, self.last_id)}""")

    def insert(self, first: int, last: int) -> str:
        return f"INSERT INTO {self.name} {self.values(self.new_keys(first, last))}"

    def change(self, source: PostgresSource, per_transaction: int) -> None:
        changes = self.changed_keys("start", f"least(start + {per_transaction - 1}, {self.rows})")
        names = [column.name for column in self.columns]
        # One statement, which finds each row by its key however many there are.
        source.execute(f"""
            DO $$ BEGIN
              SET enable_hashjoin = off;
              SET enable_mergejoin = off;
              FOR start IN 1..{self.rows} BY {per_transaction} LOOP
                MERGE INTO {self.name} AS t USING ({self.values(changes, ", op")}) AS c ON t.id = c.id
                WHEN MATCHED AND op = 'd' THEN DELETE
                WHEN MATCHED THEN UPDATE SET {", ".join(f"{name} = c.{name}" for name in names[1:])}
                WHEN NOT MATCHED THEN INSERT VALUES ({", ".join(f"c.{name}" for name in names)});
                COMMIT;
              END LOOP;
            END $$""")
        source.execute(self.insert(self.last_id, self.last_id))

    def checksum(self, source: PostgresSource, query: str | None = None) -> Checksum:
        """Of every value of the table, or of a query with its columns."""
        texts = ", ".join(f"coalesce(({c.type.postgres_text.format(c.name)})::text, 'NULL')" for c in self.columns)
        digest = f"('x' || left(md5(concat_ws('|', {texts})), 8))::bit(32)::bigint"
        [row] = source.sql(f"SELECT count(*), sum({digest}) FROM ({query or f'TABLE {self.name}'}) AS rows")
        return tuple(map(int, row.values()))

    def check(self, store: Queryable, view: str, expected: Checksum) -> None:
        texts = ", ".join(f"ifNull(toString({c.type.clickhouse_text.format(c.name)}), 'NULL')" for c in self.columns)
        digest = f"reinterpretAsUInt32(reverse(substring(MD5(concat_ws('|', {texts})), 1, 4)))"
        [found] = store.tuples(f"SELECT count(), sum({digest}) FROM {view}")
        if found != expected:
            raise AssertionError(f"{view} has the count and checksum {found}, and its source {expected}")
