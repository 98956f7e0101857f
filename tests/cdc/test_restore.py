"""A connector after `wadi restore`, and who may read its tables."""

from tests.cdc.sites import ORDERS, differences, on
from tests.harness.backups import restored
from tests.harness.cdc import Mirror, quoted
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import Fleet
from tests.harness.waiting import wait_until


def restore(site, mirror, backup):
    settings = {key: value for key, value in mirror.wadi.settings.items() if key.startswith("kafka.")}
    return Mirror(restored(site.fleet, backup, mirror.wadi, settings), site.source).write()


def back_up_then_change(site, backup):
    mirror = site.copy(ORDERS, "orders")
    output_of(mirror.wadi.cli("backup", backup))
    saved = site.source.sql("SELECT * FROM orders")
    site.execute("DELETE FROM orders WHERE id = 1; INSERT INTO orders VALUES (4, 'after the backup', 4)")
    mirror.wait_until_equal("orders")
    return mirror, saved


@on("kafka-postgres15")
def test_through_kafka_it_reads_what_the_backup_lacks(site, tmp_path):
    mirror, _ = back_up_then_change(site, tmp_path / "backup")
    mirror.wadi.stop()

    again = restore(site, mirror, tmp_path / "backup")
    again.wadi.start()

    again.wait_until_equal("orders")
    assert again.table("orders")["state"] == "live"


@on("direct-postgres15")
def test_it_resumes_if_the_slot_has_not_moved(site, tmp_path):
    mirror = site.copy(ORDERS, "orders")
    mirror.wadi.stop()
    output_of(mirror.wadi.cli("backup", tmp_path / "backup"))
    site.execute("DELETE FROM orders WHERE id = 1")

    again = restore(site, mirror, tmp_path / "backup")
    again.wadi.start()

    again.wait_until_equal("orders")
    assert (again.status()["state"], again.table("orders")["loadedRows"]) == ("running", 3)


@on("direct-postgres15")
def test_it_asks_for_a_resync_if_the_slot_is_past_the_backup(site, tmp_path):
    mirror, saved = back_up_then_change(site, tmp_path / "backup")
    (end,) = site.source.sql("SELECT pg_current_wal_lsn()::text AS lsn")
    confirmed = f"SELECT FROM pg_replication_slots WHERE slot_name = '{site.source.slot}' AND confirmed_flush_lsn >= "
    wait_until(lambda: site.source.sql(confirmed.replace("SELECT", "SELECT 1") + f"'{end['lsn']}'"), "the slot to move")
    mirror.wadi.stop()

    again = restore(site, mirror, tmp_path / "backup")
    again.wadi.start()

    assert "resync" in again.wait_for_state("stopped")["error"]
    again.wait_for_rows("orders", saved)
    output_of(again.wadi.cli("cdc", "resync", again.name))
    again.wait_until_equal("orders")
    again.wait_for_table("orders", "live")
    assert differences(again) == []


@on("direct-postgres18")
def test_another_tenant_can_neither_read_nor_claim_the_copy(site, tmp_path):
    mirror = site.copy(ORDERS, "orders")
    assert "orders" in mirror.wadi.column(f"SELECT name FROM system.tables WHERE database = '{mirror.database}'")

    with Fleet(tmp_path, site.clickhouse) as fleet:
        other = fleet.start()
        other.api.post("/sql", {"query": f"SELECT * FROM {mirror.view('orders')}"}).expect(400)
        assert mirror.database not in other.column("SELECT name FROM system.databases")

        # The default tenant adds nothing to a name, so it could spell another's.
        plain = fleet.start({"tenant": "default", "clickhouse.database": f"{mirror.name}_main"})
        for database in (mirror.database, mirror.wadi.database, "system"):
            claim = plain.cli("cdc", "import", "-", "--table", f"{database}.mine", "--key", "id", stdin='{"id": 1}')
            assert "belongs to" in failure_of(claim)
        plain.api.post("/sql", {"query": f"SELECT * FROM {quoted(mirror.database)}.orders"}).expect(400)
