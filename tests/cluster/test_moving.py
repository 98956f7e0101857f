"""`wadi move-up`, and backups from and to a cluster."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cdc.events import order, wal
from tests.cdc.imports import Import
from tests.cdr import calls
from tests.cluster.shards import assert_spread_by
from tests.harness.backups import restored
from tests.harness.cdc import database_of
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import NO_FLUSH
from tests.harness.proxy import Fault
from tests.harness.records import unique
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.waiting import wait_until


class Content:
    """Some of each feed. Sent again, it must change nothing."""

    def __init__(self, wadi, directory):
        self.records, self.calls = recent_records(150), [calls.call() for _ in range(30)]
        self.orders = Import(wadi, directory)
        self.positions = itertools.count(100)
        self.send(wadi, "new")

    def send(self, wadi, state):
        wadi.store(*self.records)
        wadi.store(*self.calls, feed="cdr")
        self.orders.wadi, self.state = wadi, state
        self.orders.apply(*[order("u", key, state, wal(next(self.positions))) for key in range(30)])

    def assert_in(self, wadi):
        assert_matches_recount(wadi, self.records)
        assert calls.stored_ids(wadi) == sorted(record["raw_id"] for record in self.calls)
        assert wadi.tuples(f"SELECT item, count() FROM {self.orders.view} GROUP BY item") == [(self.state, 30)]


@pytest.mark.parametrize("destination", ["clickhouse", "cluster"])
def test_an_embedded_directory_moves_up(request, embedded_fleet, tmp_path, destination):
    wadi = embedded_fleet.start({"tenant": unique("t")})
    content, waiting = Content(wadi, tmp_path), recent_records(20, seed=2)
    wadi.settings |= NO_FLUSH
    wadi.restart().send(*waiting)
    wadi.settings |= {"ingestion.flush-interval-ms": 20} | request.getfixturevalue(destination).settings
    assert "stop it first" in failure_of(wadi.cli("move-up"))
    wadi.kill()

    assert "Both sides count" in output_of(wadi.cli("move-up"))

    assert "has tables in" in failure_of(wadi.cli("move-up"))
    wadi.start().wait_until_stored()
    content.records += waiting
    content.assert_in(wadi)
    content.send(wadi, "paid")
    content.assert_in(wadi)


def test_a_move_whose_counts_differ_leaves_nothing(embedded_fleet, cluster, proxies):
    wadi = embedded_fleet.start({"tenant": unique("t")})
    wadi.store(*recent_records(50))
    wadi.stop()
    wadi.settings |= cluster.settings | {"clickhouse.url": ",".join(proxy.url for proxy in proxies)}
    count = proxies[0].inject(Fault.HOLD_REQUEST, lambda request: "SELECT count() FROM `" in request.text)

    with ThreadPoolExecutor() as pool:
        move = pool.submit(wadi.cli, "move-up")
        wait_until(lambda: count.hits, "the first count")
        cluster.servers[1].execute(f"TRUNCATE TABLE _shard_{wadi.database}.direct_executions")
        count.release()

    assert "`direct_executions` has" in failure_of(move.result())
    output_of(wadi.cli("move-up"))


def test_a_backup_holds_every_shard_and_is_spread_again(wadi, fleet, embedded_fleet, cluster, tmp_path):
    content = Content(wadi, tmp_path)
    cluster.servers[1].execute(f"CREATE TABLE {wadi.database}.notes (note String) ENGINE = MergeTree ORDER BY note")
    backup = wadi.cli("backup", tmp_path / "backup")
    output_of(backup)
    assert "`notes` is left out" in backup.stderr
    content.assert_in(restored(embedded_fleet, tmp_path / "backup", wadi).start())

    wadi.stop()
    for database in (wadi.database, calls.database(wadi), database_of(wadi, "shop")):
        cluster.execute(f"DROP DATABASE {database} SYNC")
        cluster.execute(f"DROP DATABASE _shard_{database} SYNC")
    again = restored(fleet, tmp_path / "backup", wadi).start()

    content.assert_in(again)
    content.send(again, "paid")
    content.assert_in(again)
    assert_spread_by(cluster, again.database, "direct_executions", "identity")
