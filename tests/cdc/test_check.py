"""`wadi cdc check` needs only the low-privilege user, starts nothing, and prints SQL that mends what it finds."""

import json

import pytest

from tests.cdc.sites import ORDERS
from tests.harness.cdc import Mirror
from tests.harness.postgres import Postgres


@pytest.fixture
def checked(embedded_fleet, closed_port):
    """A connector file of a Wadi that does not serve."""

    def make(source, config=None):
        source.execute(ORDERS)
        settings = {} if source.example == "postgres" else {"kafka.brokers": f"127.0.0.1:{closed_port}"}
        return Mirror(embedded_fleet.create(settings), source, config).write()

    return make


def findings(mirror):
    result = mirror.wadi.cli("cdc", "check", mirror.name, "--json")
    assert result.stdout, result.stderr
    found = json.loads(result.stdout)["findings"]
    assert (result.returncode, len(result.stderr.splitlines())) == ((1, 1) if found else (0, 0)), result.stderr
    return found


def mend(mirror, word):
    """Runs the remedies of a source that has one fault, to which `word` belongs."""
    found = findings(mirror)
    assert word.lower() in json.dumps(found).lower()
    printed = mirror.wadi.cli("cdc", "check", mirror.name).stdout
    for finding in found:
        assert finding["problem"] in printed
        assert finding["remedy"] in printed
        mirror.source.execute(finding["remedy"])


def assert_each_is_mended(mirror, faults):
    assert findings(mirror) == []
    for fault, word in faults:
        mirror.source.execute(fault.format(user=mirror.source.user, database=mirror.source.name))
        mend(mirror, word)
        assert findings(mirror) == [], fault


@pytest.mark.parametrize("server", ["postgres15", "postgres18"])
def test_postgres(request, server, checked):
    faults = [
        ("ALTER ROLE {user} NOREPLICATION", "REPLICATION"),
        ("REVOKE SELECT ON orders FROM {user}", "SELECT"),
        ('CREATE TABLE "No ""key""" (a integer)', "REPLICA IDENTITY"),
        ("ALTER TABLE orders REPLICA IDENTITY NOTHING", "REPLICA IDENTITY"),
        ("CREATE SCHEMA s; CREATE TABLE s.t (id int PRIMARY KEY); REVOKE USAGE ON SCHEMA s FROM {user}", "USAGE"),
        ("ALTER PUBLICATION wadi SET (publish = 'insert, update')", "delete"),
        ("DROP PUBLICATION wadi", "CREATE PUBLICATION"),
    ]
    with request.getfixturevalue(server).create_database() as source:
        assert_each_is_mended(checked(source), faults)
        assert source.slot_state() is None


def test_an_included_table_that_is_not_published(postgres15, checked):
    with postgres15.create_database() as source:
        mirror = checked(source, {"table.include.list": "public.orders"})
        source.execute("CREATE TABLE not_included (a integer)")
        assert_each_is_mended(mirror, [("DROP PUBLICATION wadi; CREATE PUBLICATION wadi", "orders")])


def test_the_wal_level(tmp_path, checked):
    server = Postgres(tmp_path / "postgres")
    del server.settings["wal_level"]
    with server:
        mirror = checked(server.create_database())
        mend(mirror, "wal_level")
        server.stop()
        server.start()

        assert findings(mirror) == []


@pytest.mark.parametrize("server", ["mysql", "mariadb"])
def test_mysql(request, server, checked):
    faults = [
        ("REVOKE REPLICATION SLAVE ON *.* FROM {user}", "REPLICATION SLAVE"),
        ("REVOKE REPLICATION CLIENT ON *.* FROM {user}", "GRANT"),
        ("REVOKE SELECT ON {database}.* FROM {user}", "SELECT"),
        ("SET GLOBAL binlog_format = 'STATEMENT'", "binlog_format"),
        ("SET GLOBAL binlog_row_image = 'MINIMAL'", "binlog_row_image"),
    ]
    assert_each_is_mended(checked(request.getfixturevalue(server).create_database()), faults)


def test_a_snapshot_with_locks_needs_one_more_grant(mysql, checked):
    mirror = checked(mysql.create_database(), {"snapshot.locking.mode": "minimal"})
    mend(mirror, "RELOAD")

    assert findings(mirror) == []


def test_a_source_that_cannot_be_reached_is_a_finding(postgres15, checked, closed_port):
    with postgres15.create_database() as source:
        (finding,) = findings(checked(source, {"database.port": str(closed_port)}))

    assert str(closed_port) in finding["problem"]
