"""Kills and outages under load. `--seed` chooses the changes, and `--cdc-kills` how often Wadi dies under pgbench."""

import random
import subprocess
import time

import pytest

from tests.cdc.sites import DIRECT, EVERY, ORDERS, differences, on
from tests.cdc.workload import TABLES, Workload
from tests.harness.cdc import Mirror
from tests.harness.fleet import Fleet
from tests.harness.process import Service


def wait_until_connect_has_saved_its_position(site, mirror):
    """Debezium's MySQL connector fails for good if, after a kill, it resumes from before a schema change."""
    position = site.source.sql("SHOW BINARY LOG STATUS")[0]["Position"]
    site.execute("UPDATE orders SET quantity = quantity + 1 WHERE id = 0")

    def saved():
        offsets = site.connect.http.get(f"/connectors/{mirror.name}/offsets").expect(200).json()["offsets"]
        return any(entry["offset"]["pos"] >= position for entry in offsets)

    mirror.wait_for(saved, "Connect to save its position")


@on(*EVERY)
def test_the_copy_equals_the_source_after_random_changes_and_kills(site, seed):
    chance = random.Random(seed)
    site.execute(TABLES)
    workload = Workload(site.source, chance)
    workload.write(20)
    mirror = site.start()
    mirror.wait_until_equal("orders")
    wadi, carrier = mirror.wadi, site.connect or site.source.server
    rounds = [[wadi], [wadi], [wadi], [carrier], [wadi, carrier]]
    chance.shuffle(rounds)

    for victims in rounds:
        workload.write(chance.randrange(30))
        workload.change_schema()
        if site.source.example == "mysql" and carrier in victims:
            wait_until_connect_has_saved_its_position(site, mirror)
        workload.write(chance.randrange(30))
        time.sleep(chance.random() / 2)
        for victim in victims:
            victim.kill()
        if site.source.server.running:
            workload.write(20)
        for victim in victims:
            victim.start()
        # Otherwise the next kill would find a carrier that has not resumed yet.
        workload.write(5)
        mirror.wait_until_equal("order_lines")

    assert workload.schema_changes == []
    mirror.wait_until_equal("orders")
    assert [mirror.wait_for_table(view)["error"] for view in ("orders", "order_lines")] == [None, None]
    assert differences(mirror) == []


class Pgbench(Service):
    """Ends by itself when PostgreSQL stops, or after ten minutes."""

    def __init__(self, directory, source):
        super().__init__(directory / "pgbench.log")
        self._source = source

    def start(self):
        self._spawn(self._source.pgbench("--no-vacuum", "--client=2", "--rate=200", "--time=600"))
        return self


@on(*DIRECT)
@pytest.mark.clickhouse_server
@pytest.mark.timeout(900)
def test_verify_finds_nothing_after_kills_under_pgbench_and_then_one_changed_value(site, seed, tmp_path, request):
    chance, kills, server = random.Random(seed), request.config.getoption("--cdc-kills"), site.source.server
    subprocess.run(site.source.pgbench("--initialize", "--quiet"), check=True, capture_output=True)
    site.execute("ALTER TABLE pgbench_history REPLICA IDENTITY FULL")
    views = [f"pgbench_{name}" for name in ("accounts", "branches", "tellers", "history")]

    with Pgbench(tmp_path, site.source) as load:
        mirror = site.start()
        for kill in range(kills):
            time.sleep(chance.random() * 1.5)
            mirror.wadi.crash_and_restart()
            if kill == kills // 2:
                server.stop()
                server.start()
                load.crash_and_restart()
        for view in views:
            mirror.wait_for_table(view, "live")
        assert differences(mirror) == []
        assert load.running, load.log()

    sessions = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgbench'"
    mirror.wait_for(lambda: site.source.scalar(sessions) == 0, "pgbench's last transactions to end")
    assert site.source.scalar("SELECT count(*) FROM pgbench_history") > 0
    for view in reversed(views):
        mirror.wait_until_equal(view)
    assert differences(mirror) == []

    key = chance.randint(1, 100_000)
    site.tamper(mirror, "pgbench_accounts", f"UPDATE c3 = c3 + 1 WHERE c1 = {key}")
    assert differences(mirror) == [("pgbench_accounts", str(key), "changed")]


def test_changes_that_clickhouse_has_not_stored_are_not_confirmed(postgres15, own_clickhouse, tmp_path):
    with postgres15.create_database() as source, Fleet(tmp_path, own_clickhouse) as fleet:
        source.execute(ORDERS)
        mirror = Mirror(fleet.create(), source).write()
        mirror.wadi.start()
        mirror.wait_until_equal("orders")
        own_clickhouse.kill()
        source.execute("DELETE FROM orders WHERE id = 1")
        committed = source.scalar("SELECT pg_current_wal_lsn()::text")
        mirror.wait_for(lambda: mirror.status()["error"], "the outage to be shown")
        mirror.wadi.stop()

        assert source.scalar("SELECT confirmed_flush_lsn < %s::pg_lsn FROM pg_replication_slots", [committed])
        own_clickhouse.start()
        mirror.wadi.start()
        mirror.wait_until_equal("orders")


@on("direct-postgres15")
@pytest.mark.timeout(600)
def test_a_transaction_of_five_million_rows_passes_in_bounded_memory(site):
    mirror = site.copy(f"{ORDERS}; CREATE TABLE large (id bigint PRIMARY KEY, label text)", "orders", "large")
    site.execute("INSERT INTO large SELECT n, 'row number ' || n FROM generate_series(1, 5000000) n")
    site.execute("DELETE FROM orders WHERE id = 1")

    mirror.wait_until_equal("orders", timeout=400)
    assert mirror.wadi.peak_memory_bytes() < 700_000_000
    expected = [(5_000_000, sum(range(5_000_001)))]
    totals = f"SELECT count(), sum(id) FROM {mirror.view('large')}"
    mirror.wait_for(lambda: mirror.wadi.tuples(totals) == expected, "all rows")
