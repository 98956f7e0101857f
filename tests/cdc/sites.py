"""A source database with what carries its changes to Wadi."""

import json
import re

import pytest

from tests.harness.cdc import Mirror

DIRECT = ("direct-postgres15", "direct-postgres18")
KAFKA = ("kafka-postgres15", "kafka-mysql")
POSTGRES = (*DIRECT, "kafka-postgres15")
EVERY = (*DIRECT, *KAFKA)

ORDERS = """
    CREATE TABLE orders (id integer PRIMARY KEY, item varchar(100), quantity integer);
    INSERT INTO orders VALUES (1, 'tea', 1), (2, 'rice', 2), (3, 'salt', 3)
"""


def on(*sites):
    """Runs a test with each of these as its `site`: a mode, and the name of a server's fixture."""
    return pytest.mark.parametrize("site", sites, indirect=True)


class Site:
    def __init__(self, source, fleet, connect, clickhouse):
        self.source = source
        self.execute = source.execute
        self.fleet = fleet
        self.connect = connect
        self.clickhouse = clickhouse

    def create(self, config=None, **options):
        """A connector file, and a Wadi that is not started yet."""
        through_kafka = self.connect and {
            "kafka.brokers": self.connect.kafka.address,
            "kafka.connect-url": self.connect.url,
        }
        return Mirror(self.fleet.create(through_kafka), self.source, config, **options).write()

    def start(self, config=None, **options):
        mirror = self.create(config, **options)
        mirror.wadi.start()
        return mirror

    def copy(self, statements, *views, config=None):
        """Runs the statements, then starts Wadi and waits for its first copy, so that what follows is streamed."""
        self.execute(statements)
        mirror = self.start(config)
        for view in views:
            mirror.wait_until_equal(view)
            mirror.wait_for_table(view, "live")
        return mirror

    def storage(self, mirror, view):
        """The table behind a view. Its columns are c1, c2, ... in the source's order."""
        definition = self.clickhouse.scalar(f"SHOW CREATE TABLE {mirror.view(view)}")
        return mirror.view(re.search(r"_wadi_\w{16}_\d+", definition)[0])

    def tamper(self, mirror, view, change):
        """Changes the copy behind Wadi's back."""
        self.clickhouse.execute(f"ALTER TABLE {self.storage(mirror, view)} {change} SETTINGS mutations_sync = 1")


def differences(mirror, *options):
    """What `wadi cdc verify` names: (table, the key's values as text, kind)."""
    result = mirror.wadi.cli("cdc", "verify", mirror.name, "--json", *options)
    assert result.stdout, result.stderr
    tables = json.loads(result.stdout)["tables"]
    found = [
        (table["source"].partition(".")[2], ",".join(map(str, entry["key"].values())), entry["kind"])
        for table in tables
        for entry in table["keys"]
    ]
    assert sum(table["rows"] for table in tables) > 0
    assert sum(table["differences"] for table in tables) == len(found)
    assert result.returncode == (1 if found else 0), result.stderr
    return sorted(found)
