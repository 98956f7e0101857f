"""Registering, verifying, reloading and removing a connector, and what is shown of it."""

import json

import pytest

from tests.cdc.sites import DIRECT, EVERY, KAFKA, ORDERS, POSTGRES, differences, on
from tests.cdc.workload import writing
from tests.harness import prometheus
from tests.harness.cdc import PASSWORD_VARIABLE
from tests.harness.commands import output_of
from tests.harness.connect import JSON_CONVERTER

PROTECTIVE = {
    "topic.creation.default.partitions": "1",
    "skipped.operations": "none",
    "key.converter": JSON_CONVERTER,
    "value.converter": JSON_CONVERTER,
    "key.converter.replace.null.with.default": "false",
    "value.converter.replace.null.with.default": "false",
}
MANY_ORDERS = f"""{ORDERS};
    CREATE TABLE digits (n integer PRIMARY KEY);
    INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
    INSERT INTO orders SELECT 10 + a.n + 10 * b.n + 100 * c.n + 1000 * d.n, 'many', a.n
    FROM digits a, digits b, digits c, digits d
"""


def everything_shown(mirror):
    wadi = mirror.wadi
    commands = [("status",), ("cdc", "check", mirror.name), ("cdc", "verify", mirror.name)]
    printed = [result.stdout + result.stderr for result in (wadi.cli(*command) for command in commands)]
    served = [json.dumps(wadi.get(path)) for path in ("/status", "/cdc/connectors")]
    return "\n".join([*printed, *served, wadi.http.get("/metrics").text, wadi.log()])


@on(*KAFKA)
def test_protective_settings_reach_connect_though_the_file_lacks_them(site):
    enforced = PROTECTIVE | ({"heartbeat.interval.ms": "10000"} if site.source.example == "postgres" else {})
    mirror = site.copy(ORDERS, "orders", config=dict.fromkeys(enforced))

    registered = site.connect.config(mirror.name)
    assert {key: registered.get(key) for key in enforced} == enforced
    mirror.wait_for(lambda: mirror.status()["connectState"] == "RUNNING", "Connect's state to be shown")

    mirror.config["max.batch.size"] = "1000"
    mirror.write()
    mirror.wait_for(lambda: site.connect.config(mirror.name).get("max.batch.size") == "1000", "the change to arrive")


@on("kafka-mysql")
def test_a_connector_is_registered_once_connect_is_up(site):
    site.execute(ORDERS)
    site.connect.stop()
    mirror = site.start()
    assert mirror.wait_for(lambda: mirror.status().get("error"), "the outage to be shown")

    site.connect.start()

    mirror.wait_until_equal("orders")
    mirror.wait_for(lambda: mirror.status()["error"] is None, "the error to be cleared")


@on(*EVERY)
def test_neither_a_wrong_nor_a_right_password_is_shown(site):
    site.execute(ORDERS)
    mirror = site.create()
    wrong = mirror.wadi.environment[PASSWORD_VARIABLE] = "wrong' \"pass\\word-7f3a9c"
    mirror.wadi.start()
    mirror.wait_for(lambda: site.source.user in (mirror.status().get("error") or ""), "the refused user to be named")
    assert wrong[-6:] not in everything_shown(mirror)

    mirror.config["database.password"] = site.source.password
    mirror.write().wait_until_equal("orders")
    assert site.source.password not in everything_shown(mirror)


@on(*EVERY)
@pytest.mark.clickhouse_server
def test_verify_names_the_keys_that_differ_and_resync_mends_them(site):
    mirror = site.copy(MANY_ORDERS, "orders", "digits")
    with writing(site.source, "UPDATE orders SET quantity = {n} WHERE id = 100 + {n} % 500"):
        assert differences(mirror) == []
    mirror.wait_until_equal("orders")

    site.tamper(mirror, "orders", "UPDATE c2 = 'Many' WHERE c1 = 7777")
    site.tamper(mirror, "orders", "UPDATE c3 = NULL WHERE c1 = 10")
    site.tamper(mirror, "orders", "DELETE WHERE c1 = 2")
    digits = site.storage(mirror, "digits")
    site.clickhouse.execute(
        f"INSERT INTO {digits} SELECT * REPLACE (44 AS c1) FROM (FROM {digits} SELECT * WHERE c1 = 4)"
    )
    in_orders = [("orders", "10", "changed"), ("orders", "2", "missing"), ("orders", "7777", "changed")]
    assert differences(mirror) == [("digits", "44", "extra"), *in_orders]
    assert differences(mirror, "--table", "orders") == in_orders
    assert "7777" in mirror.wadi.cli("cdc", "verify", mirror.name).stdout

    output_of(mirror.wadi.cli("cdc", "resync", mirror.name))

    def mended():
        count, item = mirror.wadi.tuples(f"SELECT count(), anyIf(item, id = 7777) FROM {mirror.view('orders')}")[0]
        assert count >= 10_002, "the old copy must stay readable"
        return item == "many"

    mirror.wait_for(mended, "the new copy")
    site.execute("UPDATE orders SET item = 'after the resync' WHERE id = 1")
    mirror.wait_until_equal("orders")
    mirror.wait_until_equal("digits")
    assert differences(mirror) == []


@on(*KAFKA)
def test_a_resync_empties_a_table_that_has_no_rows_left(site):
    mirror = site.copy(f"{ORDERS}; CREATE TABLE carts (id integer PRIMARY KEY); INSERT INTO carts VALUES (1)", "carts")
    unlogged = {
        "postgres": "ALTER TABLE carts SET UNLOGGED; DELETE FROM carts; ALTER TABLE carts SET LOGGED",
        "mysql": "SET sql_log_bin = 0; DELETE FROM carts",
    }
    site.execute(unlogged[site.source.example])

    mirror.post("resync")

    mirror.wait_for_rows("carts", [])
    mirror.wait_for_table("carts", "live")


@on(*DIRECT)
@pytest.mark.clickhouse_server
def test_one_table_is_reloaded_during_writes_and_the_others_are_left(site):
    mirror = site.copy(MANY_ORDERS, "orders", "digits")
    site.tamper(mirror, "orders", "UPDATE c2 = 'wrong' WHERE c1 = 1")
    site.tamper(mirror, "digits", "DELETE WHERE c1 = 4")

    with writing(site.source, "UPDATE orders SET id = -id, quantity = {n} WHERE id = {n}"):
        assert mirror.post("resync", table="orders") == {"tables": ["public.orders"]}
        first_item = f"SELECT item FROM {mirror.view('orders')} WHERE id = 1"
        mirror.wait_for(lambda: mirror.wadi.scalar(first_item) == "tea", "the new copy")

    mirror.wait_until_equal("orders")
    assert differences(mirror) == [("digits", "4", "missing")]


@on(*POSTGRES)
def test_retained_wal_and_the_confirmed_position_are_shown(site):
    mirror = site.copy(ORDERS, "orders")
    mirror.wait_for(lambda: mirror.status()["confirmedLsn"], "the confirmed position")
    with site.source.connect() as holds_the_log:
        holds_the_log.execute("BEGIN; INSERT INTO orders SELECT n, 'open', n FROM generate_series(10, 50000) n")
        mirror.wait_for(lambda: (mirror.status()["retainedWalBytes"] or 0) > 1_000_000, "the retained WAL to grow")

        samples = prometheus.scrape(mirror.wadi)
        assert prometheus.values(samples, "wadi_cdc_retained_wal_bytes", connector=mirror.name)[0] > 1_000_000
        assert prometheus.values(samples, "wadi_cdc_connector_up", connector=mirror.name) == [1]
        assert "WAL" in output_of(mirror.wadi.cli("status"))
        holds_the_log.execute("ROLLBACK")


@on("direct-postgres15", "kafka-postgres15")
@pytest.mark.parametrize(("answer", "dropped"), [("", False), ("y\n", True)], ids=["no answer", "yes"])
def test_remove_names_the_slot_and_offers_to_drop_it(site, answer, dropped):
    site.source.slot += "_slot"
    mirror = site.copy(ORDERS, "orders")

    result = mirror.wadi.cli("cdc", "remove", mirror.name, stdin=answer)

    assert site.source.slot in output_of(result) + result.stderr
    assert (site.source.slot_state() is None) == dropped
    assert [path.name for path in mirror.path.parent.iterdir()] == [f"{mirror.name}.json.removed"]
    assert mirror.wadi.scalar(f"SELECT count() FROM {mirror.view('orders')}") == 3
    if site.connect:
        assert site.connect.connectors() == []


@on("direct-postgres18")
@pytest.mark.parametrize(("option", "dropped"), [("--keep-slot", False), ("--drop-slot", True)])
def test_an_option_answers_the_question_of_remove(site, option, dropped):
    mirror = site.copy(ORDERS, "orders")

    output_of(mirror.wadi.cli("cdc", "remove", mirror.name, option, stdin="n\n" if dropped else "y\n"))

    assert (site.source.slot_state() is None) == dropped


@on(*DIRECT)
def test_a_file_deleted_by_hand_leaves_word_of_its_slot(site):
    mirror = site.copy(ORDERS, "orders")
    mirror.path.unlink()
    mirror.wait_for_state("removed")
    mirror.wadi.restart()

    assert f"pg_drop_replication_slot('{site.source.slot}')" in mirror.wait_for_state("removed")["error"]
    site.execute("DELETE FROM orders WHERE id = 1")
    mirror.write().wait_until_equal("orders")


@on("kafka-postgres15")
def test_a_row_that_follows_an_empty_snapshot_outlasts_the_resync(site):
    mirror = site.copy(ORDERS, "orders")
    site.execute("DELETE FROM orders")
    mirror.wait_until_equal("orders")

    mirror.post("resync")
    mirror.wait_for(lambda: site.source.slot_state()["active"], "Debezium to stream again")
    site.execute("INSERT INTO orders VALUES (7, 'after the snapshot', 1)")

    mirror.wait_for_table("orders", "live")
    mirror.wait_until_equal("orders")
