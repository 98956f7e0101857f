"""What each release wrote still opens whole. make_fixture.py writes the files."""

import json
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from tests.cdc.events import order, wal
from tests.formats.make_fixture import import_orders
from tests.harness.commands import output_of
from tests.harness.records import execution

FIXTURES = sorted(Path(__file__).parent.glob("wadi-*.tar.xz"))


def tally(rows, columns):
    """A later release may add columns, and numbers the batch of the waiting records anew."""
    return Counter(json.dumps([row[name] for name in columns if name != "batch"], sort_keys=True) for row in rows)


def test_this_version_has_a_fixture(embedded_fleet):
    version = output_of(embedded_fleet.create().cli("--version")).split()[1]

    assert f"wadi-{version}.tar.xz" in [path.name for path in FIXTURES]


@pytest.mark.parametrize("kind", ["data directory", "backup"])
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_it_opens_whole(embedded_fleet, tmp_path, fixture, kind):
    with tarfile.open(fixture) as archive:
        archive.extractall(tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    wadi = embedded_fleet.create()
    wadi.token = expected["token"]
    if kind == "backup":
        output_of(wadi.cli("restore", tmp_path / "backup.wadi"))
    else:
        (tmp_path / "data").rename(wadi.data_dir)

    wadi.start().wait_until_stored()

    for table, rows in expected["rows"].items():
        assert tally(wadi.sql(f"SELECT * FROM {table}"), rows[0]) == tally(rows, rows[0]), table
    assert wadi.get("/status")["damagedBytes"] == 0
    assert [entry["thresholdMs"] for entry in wadi.get("/sla/thresholds")] == [200]
    wadi.http.get("/metrics").expect(401)
    wadi.store(execution(applicationId=None, instanceId="till-1"))
    assert wadi.scalar("SELECT count() FROM executions WHERE application_id = 'tills'") == 1
    import_orders(wadi, order("c", 2, "a replay", wal(200)), order("u", 1, "green tea", wal(400)))
    assert wadi.tuples("SELECT * FROM shop.orders") == [(1, "green tea")]
