"""Direct mode's slot, connection and first copy."""

import re

import pytest

from tests.cdc.sites import DIRECT, ORDERS, on
from tests.cdc.workload import writing
from tests.harness import prometheus
from tests.harness.cdc import Mirror
from tests.harness.commands import output_of
from tests.harness.postgres import Postgres
from tests.harness.waiting import wait_until


def totals(mirror, view):
    return mirror.wadi.tuples(f"SELECT count(), sum(id) FROM {mirror.view(view)}")[0]


def wait_for_totals(mirror, view):
    """For tables too large to compare row by row."""
    (expected,) = mirror.source.sql(f"SELECT count(*), sum(id) FROM {view}")
    mirror.wait_for_table(view, "live")
    mirror.wait_for(lambda: totals(mirror, view) == tuple(expected.values()), f"all rows of {view}")


@on(*DIRECT)
def test_tables_that_are_published_later_are_picked_up(site):
    tables = f"""{ORDERS};
        DROP PUBLICATION wadi;
        CREATE PUBLICATION wadi FOR TABLE orders;
        CREATE TABLE later (id integer PRIMARY KEY);
        CREATE TABLE quiet (id integer PRIMARY KEY);
        CREATE TABLE empty (id integer PRIMARY KEY);
        INSERT INTO quiet VALUES (1)
    """
    mirror = site.copy(tables, "orders")
    with writing(site.source, "INSERT INTO later VALUES ({n})"):
        site.execute("ALTER PUBLICATION wadi ADD TABLE later, quiet, empty")
        mirror.wait_for_table("later", "live")

    for view in ("later", "quiet", "empty"):
        mirror.wait_until_equal(view)


@on(*DIRECT)
def test_partitions_are_not_tables_of_their_own(site):
    partitioned = """
        CREATE TABLE readings (id integer PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE readings_1 PARTITION OF readings FOR VALUES FROM (0) TO (10);
        INSERT INTO readings VALUES (1)
    """
    mirror = site.copy(partitioned, "readings")

    assert [table["source"] for table in mirror.status()["tables"]] == ["public.readings"]


@on(*DIRECT)
def test_a_table_without_an_identity_is_halted_with_the_remedy_while_others_go_on(site):
    mirror = site.copy(f"{ORDERS}; CREATE TABLE visits (page text); INSERT INTO visits VALUES ('a'), ('a')", "orders")
    assert "REPLICA IDENTITY FULL" in mirror.wait_for_table("public.visits", "halted")["error"]
    site.execute("INSERT INTO visits VALUES ('b'); DELETE FROM orders WHERE id = 1")
    mirror.wait_until_equal("orders")

    site.execute("ALTER TABLE visits REPLICA IDENTITY FULL")
    mirror.post("resync", table="public.visits")

    mirror.wait_until_equal("visits")


@on(*DIRECT)
def test_a_copy_without_a_key_hands_over_without_gap_or_repeat(site):
    site.execute("CREATE TABLE visits (id integer); ALTER TABLE visits REPLICA IDENTITY FULL")
    with writing(site.source, "INSERT INTO visits VALUES ({n}), (0)"):
        mirror = site.start()
        mirror.wait_for_table("visits", "live")

    mirror.wait_until_equal("visits")


@on(*DIRECT)
def test_the_first_copy_shows_progress_and_resumes_table_by_table(site):
    site.execute(f"""
        ALTER ROLE {site.source.user} SET log_statement = 'all';
        CREATE TABLE a_done (id integer PRIMARY KEY);
        CREATE TABLE b_large (id integer PRIMARY KEY, filler text);
        INSERT INTO a_done VALUES (1), (2);
        INSERT INTO b_large SELECT n, repeat('x', 100) FROM generate_series(1, 1000000) n;
        ANALYZE
    """)
    mirror = site.start()

    def under_way():
        large = mirror.table("b_large")
        return large.get("state") == "loading" and large["loadedRows"] > 0 and large

    def copies_of_the_first_table():
        return len(re.findall(r"COPY [^\n]*a_done", site.source.server.log()))

    progress = wait_until(under_way, "the copy of the large table to be under way", interval=0.005)
    mirror.wadi.kill()
    assert progress["expectedRows"] == pytest.approx(1_000_000, rel=0.1)
    copies = copies_of_the_first_table()
    site.execute("DELETE FROM a_done WHERE id = 1; DELETE FROM b_large WHERE id <= 10; INSERT INTO b_large VALUES (0)")
    mirror.wadi.start()

    wait_for_totals(mirror, "b_large")
    mirror.wait_until_equal("a_done")
    assert copies_of_the_first_table() == copies > 0


@on(*DIRECT)
def test_rows_that_share_an_lsn_all_arrive_once_across_a_kill(site):
    tables = "CREATE TABLE keyed (id integer PRIMARY KEY); CREATE TABLE keyless (id integer)"
    mirror = site.copy(f"{tables}; ALTER TABLE keyless REPLICA IDENTITY FULL", "keyed", "keyless")
    with site.source.connect() as connection, connection.transaction():
        for name in ("keyless", "keyed"):
            with connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
                copy.write("".join(f"{number}\n" for number in range(200_000)))
    wait_until(lambda: totals(mirror, "keyless")[0], "the first rows", interval=0.005)
    mirror.wadi.crash_and_restart()

    wait_for_totals(mirror, "keyed")
    wait_for_totals(mirror, "keyless")


@on(*DIRECT)
def test_the_slot_advances_while_only_another_database_is_written_to(site):
    mirror = site.copy(ORDERS, "orders")
    with site.source.server.create_database() as other:
        other.execute("CREATE TABLE noise AS SELECT generate_series(1, 10000) AS n")
        written = other.scalar("SELECT pg_current_wal_lsn()::text")

    passed = "SELECT confirmed_flush_lsn >= %s::pg_lsn FROM pg_replication_slots WHERE slot_name = %s"
    mirror.wait_for(lambda: site.source.scalar(passed, [written, site.source.slot]), "the slot to advance")


def drop_slot(source):
    source.execute("SELECT pg_drop_replication_slot(%s)", [source.slot])


def replace_slot(source):
    drop_slot(source)
    source.execute("SELECT pg_create_logical_replication_slot(%s, 'pgoutput')", [source.slot])


def remove_needed_wal(source):
    source.execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0")
    source.execute("SELECT pg_reload_conf()")

    def lost():
        source.execute("SELECT pg_logical_emit_message(false, 'filler', ''); SELECT pg_switch_wal(); CHECKPOINT")
        return source.slot_state()["wal_status"] == "lost"

    try:
        wait_until(lost, "PostgreSQL to give up the slot")
    finally:
        source.execute("ALTER SYSTEM RESET max_slot_wal_keep_size")
        source.execute("SELECT pg_reload_conf()")


@on(*DIRECT)
@pytest.mark.parametrize("lose", [drop_slot, replace_slot, remove_needed_wal])
def test_a_lost_position_stops_the_connector_until_a_resync(site, lose):
    mirror = site.copy(ORDERS, "orders")
    before = site.source.sql("SELECT * FROM orders")
    mirror.wadi.stop()
    wait_until(lambda: not site.source.slot_state()["active"], "the slot to be free")
    site.execute("DELETE FROM orders WHERE id = 1")
    lose(site.source)
    site.execute("INSERT INTO orders VALUES (4, 'after the gap', 4)")

    for start in (mirror.wadi.start, mirror.wadi.restart):
        start()
        assert "resync" in mirror.wait_for_state("stopped")["error"]
    assert mirror.table("orders")["state"] == "needs-resync"
    assert prometheus.values(prometheus.scrape(mirror.wadi), "wadi_cdc_connector_up") == [0]
    mirror.wait_for_rows("orders", before)

    output_of(mirror.wadi.cli("cdc", "resync", mirror.name))
    mirror.wait_until_equal("orders")
    site.execute("DELETE FROM orders WHERE id = 2")
    mirror.wait_until_equal("orders")
    assert mirror.wait_for_state("running")["error"] is None


@on("direct-postgres15")
def test_reconnects_back_off(site):
    mirror = site.copy(ORDERS, "orders")
    site.execute(f"ALTER ROLE {site.source.user} NOLOGIN")
    site.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s", [site.source.user])

    def attempts():
        return site.source.server.log().count(f'"{site.source.user}" is not permitted to log in')

    mirror.wait_for(lambda: attempts() >= 3, "three attempts")
    assert "not permitted" in mirror.wait_for(lambda: mirror.status()["error"], "the refusal to be shown")
    # A loop without pauses would have made hundreds by now.
    assert attempts() < 20

    site.execute(f"ALTER ROLE {site.source.user} LOGIN; DELETE FROM orders WHERE id = 1")
    mirror.wait_until_equal("orders")


@pytest.mark.parametrize("version", [15, 18])
def test_tls_with_scram(tmp_path, embedded_fleet, version):
    server = Postgres(tmp_path / "postgres", version)
    certificate = server.require_tls()
    stranger = Postgres(tmp_path / "stranger", version).require_tls()
    with server:
        source = server.create_database()
        source.execute(ORDERS)
        tls = {"database.sslmode": "verify-full", "database.sslrootcert": str(stranger)}
        mirror = Mirror(embedded_fleet.create(), source, tls).write()
        mirror.wadi.start()
        assert "certificate" in mirror.wait_for_state("retrying")["error"]

        mirror.config["database.sslrootcert"] = str(certificate)
        mirror.write().wait_until_equal("orders")
        source.execute("DELETE FROM orders WHERE id = 1")
        mirror.wait_until_equal("orders")

        assert source.scalar("SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_replication USING (pid)")
