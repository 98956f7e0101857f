"""Random changes in SQL that PostgreSQL and MySQL share, and writes that go on in the background."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

TABLES = """
    CREATE TABLE orders (
        id integer PRIMARY KEY, label varchar(40), obsolete integer, quantity integer, essay text, price decimal(12,2)
    );
    CREATE TABLE order_lines (region varchar(10), id integer, quantity integer, PRIMARY KEY (region, id));
    INSERT INTO orders (id, label, obsolete, quantity) VALUES (0, 'never deleted', 1, 1);
    INSERT INTO order_lines VALUES ('north', 0, 1)
"""


class Workload:
    def __init__(self, source, chance):
        self._source = source
        self._chance = chance
        self._keys = itertools.count(1)
        self._live = []
        widen = "ALTER COLUMN quantity TYPE" if source.example == "postgres" else "MODIFY quantity"
        self.schema_changes = [
            "ADD COLUMN bonus integer DEFAULT 5",
            "ADD COLUMN remark text",
            "DROP COLUMN obsolete",
            "RENAME COLUMN label TO title",
            f"{widen} bigint",
        ]
        chance.shuffle(self.schema_changes)

    def write(self, transactions):
        for _ in range(transactions):
            statements = [self._statement() for _ in range(self._chance.randint(1, 6))]
            self._source.execute(f"BEGIN; {'; '.join(statements)}; COMMIT")

    def change_schema(self):
        """A write follows, as Debezium would show two changes with no event between them as one."""
        self._source.execute(f"ALTER TABLE orders {self.schema_changes.pop()}")
        self._source.execute("UPDATE orders SET quantity = quantity + 1 WHERE id = 0")

    def _statement(self):
        chance = self._chance
        kind = chance.choice(["insert", "insert", "update", "update", "delete", "move", "reuse", "many"])
        if kind == "insert" or not self._live:
            self._live.append(next(self._keys))
            return self._insert(self._live[-1])
        key = chance.choice(self._live)
        if kind == "update":
            return f"UPDATE orders SET quantity = {chance.choice(['NULL', chance.randrange(1000)])} WHERE id = {key}"
        if kind == "many":
            return f"UPDATE order_lines SET quantity = quantity + 1 WHERE id % 7 = {key % 7}"
        delete = f"DELETE FROM orders WHERE id = {key}; DELETE FROM order_lines WHERE id = {key}"
        if kind == "reuse":
            return f"{delete}; {self._insert(key)}"
        self._live.remove(key)
        if kind == "delete":
            return delete
        self._live.append(next(self._keys))
        return "; ".join(
            f"UPDATE {name} SET id = {self._live[-1]} WHERE id = {key}" for name in ("orders", "order_lines")
        )

    def _insert(self, key):
        chance = self._chance
        # PostgreSQL stores the long one out of line, and leaves it out of later updates.
        essay = chance.randbytes(chance.choice([0, 10, 10, 4000])).hex()
        price = f"{chance.randrange(-(10**9), 10**9)}.{chance.randrange(100):02}"
        return (
            f"INSERT INTO orders (id, quantity, essay, price) VALUES ({key}, 1, '{essay}', {price}); "
            f"INSERT INTO order_lines VALUES ('north', {key}, 1), ('süd', {key}, 2)"
        )


@contextmanager
def writing(source, statement, limit=100_000):
    """Runs the statement again and again for the length of the block, with `{n}` counting from 1000."""
    done = threading.Event()

    def write():
        with source.connect() as connection, connection.cursor() as cursor:
            for number in range(1000, 1000 + limit):
                cursor.execute(statement.format(n=number))
                if done.is_set():
                    return
                time.sleep(0.001)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            yield
        finally:
            done.set()
        writer.result()
