"""`wadi backup` and `wadi restore`, from and to either back end."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cdr.calls import call, stored_ids
from tests.harness.backups import restored
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import NO_FLUSH, Fleet
from tests.harness.process import free_port
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import DAY, diagram, execution, log_entry, now_ms
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import Traffic, recent_records
from tests.harness.wadi import run_wadi
from tests.harness.waiting import wait_until


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.wadi"


@pytest.fixture
def elsewhere(tmp_path):
    """Embedded servers, whose databases are empty whatever the original's back end."""
    with Fleet(tmp_path / "elsewhere") as servers:
        yield servers


def copies(clickhouse, wadi):
    return clickhouse.column(f"SHOW TABLES FROM `{wadi.database}` LIKE '\\_backup%'")


def attaches(table):
    return lambda request: "ATTACH PARTITION" in request.text and request.text.endswith(f"`{table}`")


def test_a_backup_under_load_holds_a_prefix_of_what_was_acknowledged(fleet, elsewhere, file, seed):
    wadi = fleet.start()
    traffic = Traffic(random.Random(seed), now_ms() - 2 * DAY, now_ms())
    requests, stop = [], threading.Event()

    def send_without_rest():
        while not stop.wait(0.005):
            requests.append(traffic.records(10))
            wadi.send(*requests[-1])

    with ThreadPoolExecutor() as pool:
        sender = pool.submit(send_without_rest)
        try:
            wait_until(lambda: wadi.counters()["stored"] > 500, "some load")
            acknowledged_before = len(requests) - 1
            output_of(wadi.cli("backup", file))
        finally:
            stop.set()
        sender.result()

    copy = restored(elsewhere, file, wadi).start()
    copy.wait_until_stored()
    records = [record for request in requests for record in request]
    received = copy.counters()["received"]
    assert sum(map(len, requests[:acknowledged_before])) <= received < len(records)
    assert_matches_recount(copy, records[:received])
    copy.store(*records)
    assert_matches_recount(copy, records)
    wadi.wait_until_stored()
    assert_matches_recount(wadi, records)


def test_every_feed_the_spool_and_the_tokens_move_to_a_clickhouse_server(embedded_fleet, http_fleet, file):
    wadi = embedded_fleet.create({"tenant": http_fleet.create().settings["tenant"], "clickhouse.ttl-days": 90})
    wadi.token = wadi.create_token("admin")
    stored, waiting, record = recent_records(200), recent_records(50, seed=2), call()
    wadi.start().store(*stored, execution(applicationId="dismissed"))
    wadi.api.request("DELETE", "/catalog/dismissed").expect(204)
    wadi.api.post("/agents/register", {"instanceId": "till-1", "applicationId": "tills"}).expect(200)
    for threshold in (100, 200):
        wadi.api.request("PUT", "/sla/thresholds", body={"application": "shop", "thresholdMs": threshold})
    for feed, sent in [("cdr", record), ("logs", log_entry()), ("diagrams", diagram())]:
        wadi.store(sent, feed=feed)
    wadi.settings |= NO_FLUSH
    wadi.restart().send(*waiting)
    wadi.kill()

    output_of(wadi.cli("backup", file))
    copy = restored(http_fleet, file, wadi).start()
    copy.wait_until_stored()

    assert file.stat().st_mode & 0o077 == 0
    assert_matches_recount(copy, stored + waiting)
    assert stored_ids(copy) == [record["raw_id"]]
    assert [copy.scalar(f"SELECT count() FROM {table}") for table in ("logs", "route_diagrams")] == [1, 1]
    assert [entry["thresholdMs"] for entry in copy.get("/sla/thresholds")] == [200]
    copy.http.get("/metrics").expect(401)
    copy.store(execution(applicationId=None, instanceId="till-1", startTime=now_ms() - 60 * DAY))
    assert copy.scalar("SELECT count() FROM executions WHERE application_id = 'tills'") == 1


def test_a_batch_that_is_half_stored_is_finished_after_the_restore(http_fleet, elsewhere, proxy, file):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    records = recent_records(100)
    refusals = proxy.inject(Fault.REFUSE, is_insert, skip=2, times=None)
    wadi.send(*records)
    wait_until(lambda: refusals.hits, "the batch to get stuck")

    output_of(run_wadi("backup", file, "--server", wadi.url, cwd=file.parent))

    copy = restored(elsewhere, file, wadi).start()
    copy.wait_until_stored()
    assert_matches_recount(copy, records)


def test_positions_are_copied_first_and_a_changed_table_starts_the_copy_again(
    http_fleet, elsewhere, clickhouse, proxy, file
):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    odd = f"`{wadi.database}`.`a 'b' \\`c\\`.d`"
    for table in (odd, f"`{wadi.database}`.dropped"):
        clickhouse.execute(f"CREATE TABLE {table} (n Int32, twice ALIAS 2 * n) ENGINE = ReplacingMergeTree ORDER BY n")
    clickhouse.execute(f"CREATE VIEW `{wadi.database}`.z AS SELECT twice FROM {odd} FINAL")
    clickhouse.execute(f"CREATE VIEW `{wadi.database}`.a AS SELECT * FROM `{wadi.database}`.z")
    clickhouse.execute(f"CREATE TABLE `{wadi.database}`.scratch (n Int32) ENGINE = Memory")
    first = proxy.inject(Fault.HOLD_REPLY, attaches("cdc_state"))
    second = proxy.inject(Fault.HOLD_REPLY, attaches("cdc_state"))

    with ThreadPoolExecutor() as pool:
        backup = pool.submit(wadi.cli, "backup", file)
        wait_until(lambda: first.hits, "the first attempt")
        clickhouse.execute(f"DROP TABLE `{wadi.database}`.dropped")
        first.release()
        wait_until(lambda: second.hits, "the second attempt")
        clickhouse.execute(f"INSERT INTO {odd} VALUES (21)")
        second.release()
        assert "`scratch` is left out" in backup.result().stderr

    copy = restored(elsewhere, file, wadi).start()
    assert copy.column("SELECT * FROM a") == [42]
    assert copy.scalar("EXISTS TABLE dropped") == 0
    assert copies(clickhouse, wadi) == []


def test_a_dismissal_during_the_copy_is_not_caught_half_way(http_fleet, elsewhere, proxy, file):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    records = recent_records(100)
    wadi.store(*records)
    held = proxy.inject(Fault.HOLD_REPLY, attaches("dismissals"))

    with ThreadPoolExecutor() as pool:
        backup = pool.submit(wadi.cli, "backup", file)
        wait_until(lambda: held.hits, "some tables to be copied")
        wadi.api.request("DELETE", "/catalog/shop?environment=staging").expect(204)
        held.release()
        output_of(backup.result())

    kept = [record for record in records if (record["applicationId"], record["environmentId"]) != ("shop", "staging")]
    assert_matches_recount(restored(elsewhere, file, wadi).start(), kept)


def test_large_parts_many_partitions_and_unusual_types_come_back_whole(http_fleet, elsewhere, clickhouse, file):
    wadi = http_fleet.start()
    rows = """SELECT number AS n, repeat(toString(number), 100) AS `a.b`, toDecimal256(number, 30) / 7 AS share,
        toTime64(number, 6) AS time, toDateTime64('9999-12-31 23:59:59', 6, 'UTC') AS last, [NULL, n > 5] AS flags,
        generateUUIDv4() AS id, unhex('FF00') AS bytes, if(n < 120, n, 120) AS bucket FROM numbers(100000)"""
    table = f"`{wadi.database}`.wide ENGINE = MergeTree ORDER BY n PARTITION BY bucket"
    clickhouse.execute(f"CREATE TABLE {table} AS {rows} SETTINGS max_partitions_per_insert_block = 0")

    output_of(wadi.cli("backup", file))

    digest = "SELECT count(), sum(cityHash64(toString(tuple(*)))) FROM wide"
    assert restored(elsewhere, file, wadi).start().tuples(digest) == wadi.tuples(digest)


def test_the_copies_that_a_crash_leaves_are_dropped(http_fleet, clickhouse):
    wadi = http_fleet.start()
    wadi.api.post("/backups").expect(201)
    assert copies(clickhouse, wadi)

    wadi.crash_and_restart()

    wait_until(lambda: not copies(clickhouse, wadi), "the copies to go")


def test_nothing_is_overwritten_and_a_failed_restore_leaves_nothing(http_fleet, clickhouse, proxy, file):
    wadi = http_fleet.start()
    records = recent_records(20)
    wadi.store(*records)
    output_of(wadi.cli("backup", file))
    other = http_fleet.create({"clickhouse.url": proxy.url})

    assert "exists" in failure_of(wadi.cli("backup", file))
    assert "no data" in failure_of(other.cli("backup", file.with_name("other")))
    assert "not empty" in failure_of(wadi.cli("restore", file))
    assert wadi.stop() == 0
    assert "not empty" in failure_of(wadi.cli("restore", file))
    assert f"tenant={wadi.settings['tenant']}" in failure_of(other.cli("restore", file))
    other.settings["tenant"] = wadi.settings["tenant"]
    assert wadi.database in failure_of(other.cli("restore", file))

    clickhouse.execute(f"DROP DATABASE `{wadi.database}`")
    proxy.inject(Fault.REFUSE, is_insert, skip=2)
    assert "503" in failure_of(other.cli("restore", file))
    output_of(other.cli("restore", file))
    assert_matches_recount(other.start(), records)


def test_a_damaged_file_is_refused_before_anything_is_made(embedded_fleet, file):
    wadi, other = embedded_fleet.start(), embedded_fleet.create()
    output_of(wadi.cli("backup", file))
    whole = file.read_bytes()

    for content, cause in [
        (whole[:-1], "damaged"),
        (whole[:-20] + bytes([whole[-20] ^ 1]) + whole[-19:], "damaged"),
        (whole.replace(b"backup 1", b"backup 2", 1), "newer Wadi"),
        (b"hello", "not a file of"),
    ]:
        file.write_bytes(content)
        assert cause in failure_of(other.cli("restore", file))
    assert not other.data_dir.exists()


def test_a_backup_does_not_need_kafka_and_a_restore_that_must_rewind_does(embedded_fleet, file):
    settings = {"cdr.topic": "calls", "kafka.brokers": f"127.0.0.1:{free_port()}"}

    backup = embedded_fleet.start(settings).cli("backup", file)

    assert backup.returncode == 0
    assert "from its start" in backup.stderr
    assert "cannot use Kafka" in failure_of(embedded_fleet.create(settings).cli("restore", file))


def test_a_restore_that_was_killed_is_not_served(embedded_fleet):
    wadi = embedded_fleet.create()
    wadi.data_dir.mkdir()
    (wadi.data_dir / "restoring").touch()

    assert "did not finish" in wadi.refusal_to_start()


def test_a_stopped_server_is_not_backed_up_with_other_settings(http_fleet, tmp_path):
    wadi = http_fleet.start()
    wadi.stop()
    del wadi.settings["clickhouse.url"]

    assert "on a ClickHouse server" in failure_of(wadi.cli("backup", tmp_path / "empty"))
    assert not (tmp_path / "empty").exists()
