"""Events written by hand to a real Kafka, with no Kafka Connect and no source database."""

import pytest

from tests.cdc.events import ID, ITEM, TOAST, binlog, event, field, order, orders, sql_server, text, wal, with_schema
from tests.harness import prometheus
from tests.harness.cdc import PASSWORD_VARIABLE, Connector, example
from tests.harness.commands import output_of
from tests.harness.records import unique

ORACLE = {"connector.class": "io.debezium.connector.oracle.OracleConnector"}


class Topics:
    """The topics of one connector."""

    def __init__(self, kafka, wadi, port):
        self.kafka, self.wadi, self.port = kafka, wadi, port
        self.prefix = unique("shop")
        self._created = set()

    def connector(self, kind="postgres", **options):
        config = example(kind)["config"] if isinstance(kind, str) else kind
        own = {"database.hostname": "127.0.0.1", "database.port": str(self.port), "topic.prefix": self.prefix}
        return Connector(self.wadi, self.prefix, config | own, **options).write()

    def create(self, table, partitions=1):
        topic = f"{self.prefix}.{table}"
        if topic not in self._created:
            self._created.add(self.kafka.create_topic(partitions, topic))
        return topic

    def send(self, *messages, table="public.orders"):
        """A message is (key, value) or (key, value, headers). A number as the key stands for {"id": number}."""
        topic, producer = self.create(table), self.kafka.producer()
        for key, value, *headers in messages:
            key = with_schema({"id": key}, [ID]) if isinstance(key, int) else key
            key, value = (part if part is None or isinstance(part, bytes) else text(part) for part in (key, value))
            producer.produce(topic, value, key, partition=0, headers=headers[0] if headers else {})
        assert producer.flush(60) == 0


def change(op, key, item, at, **more):
    return key, order(op, key, item, at, **more)


@pytest.fixture(scope="module")
def server(module_fleet, kafka):
    return module_fleet.create({"kafka.brokers": kafka.address}, environment={PASSWORD_VARIABLE: "unused"}).start()


@pytest.fixture
def topics(kafka, server, closed_port):
    return Topics(kafka, server, closed_port)


def test_topics_are_read_from_their_start_and_new_ones_are_found(topics):
    topics.send(change("c", 1, "tea", wal(100)))
    connector = topics.connector()
    connector.wait_for_rows("orders", orders({1: "tea"}))
    topics.send(change("c", 1, "due", wal(200), table="invoices"), table="public.invoices")

    connector.wait_for_rows("invoices", orders({1: "due"}))


def test_the_status_gives_state_rows_and_lag(topics):
    topics.send(change("c", 1, "tea", wal(100)), change("c", 2, "rice", wal(200)), change("u", 2, "salt", wal(300)))
    connector = topics.connector()
    connector.wait_for(lambda: connector.table("orders").get("rows") == 2, "the rows to be counted")
    connector.wait_for(lambda: connector.status()["waiting"] == 0, "no message to wait")

    table = connector.table("orders")
    assert (table["source"], table["state"], table["error"], table["standIns"]) == ("public.orders", "live", None, 0)
    assert table["lagMs"] >= 0
    assert table["lastChangeAt"]
    assert connector.status()["mode"] == "kafka"
    assert all(word in output_of(topics.wadi.cli("status")) for word in (connector.name, "orders", "live"))
    assert topics.wadi.counters("cdc")["stored"] >= 3
    samples = prometheus.scrape(topics.wadi)
    assert prometheus.values(samples, "wadi_cdc_table_healthy", connector=connector.name) == [1]
    assert len(prometheus.values(samples, "wadi_cdc_lag_seconds", connector=connector.name)) == 1


def test_a_topic_of_several_partitions_is_refused_with_the_reason(topics):
    topic = topics.create("public.invoices", partitions=3)
    topics.send(change("c", 1, "due", wal(100), table="invoices"), table="public.invoices")
    topics.send(change("c", 1, "tea", wal(200)))
    connector = topics.connector()

    error = connector.wait_for_table(topic, "halted")["error"]
    assert "partition" in error
    assert "3" in error.replace(topic, "")
    connector.wait_for_rows("orders", orders({1: "tea"}))
    assert connector.table("invoices").get("state") != "live"


def test_avro_is_refused_by_name_with_the_converter_to_use(topics):
    registry_header = b"\0\0\0\0\x07"
    topics.send((registry_header + b"\x02", registry_header + b"\x00\x02\x06tea"))

    error = topics.connector().wait_for_table(f"{topics.prefix}.public.orders", "halted")["error"]
    assert all(word in error for word in ("Avro", "Protobuf", "value.converter", "JsonConverter"))


def oracle(scn, commit_scn):
    return {"connector": "oracle", "db": "ORCL", "schema": "SHOP", "scn": str(scn), "commit_scn": str(commit_scn)}


def test_another_connector_is_ordered_by_the_position_that_its_file_names(topics):
    changes = [change("c", 1, "old", oracle(98, 99)), change("u", 1, "new", oracle(7, 100))]
    topics.send(*changes, changes[0], change("c", 2, "last", oracle(101, 102)), table="SHOP.orders")
    connector = topics.connector(ORACLE | {"schema.include.list": "SHOP"}, position=["commit_scn", "scn"])

    connector.wait_for_rows("orders", orders({1: "new", 2: "last"}))


def test_another_connector_is_ordered_by_offset_otherwise(topics):
    topics.send(change("c", 1, "old", oracle(900, 900)), change("u", 1, "new", oracle(1, 1)), table="SHOP.orders")

    topics.connector(ORACLE | {"schema.include.list": "SHOP"}).wait_for_rows("orders", orders({1: "new"}))


def test_the_shipped_sql_server_file_takes_its_events(topics):
    commit = "00000027:00000ac0:0007"
    topics.send(
        change("r", 1, "read", sql_server("00000027:00000758:0005"), snapshot="last"),
        change("u", 1, "once", sql_server(commit, "00000027:00000ac0:0002", 2)),
        change("u", 1, "twice", sql_server(commit, "00000027:00000ac0:0003", 2)),
        table="shop.dbo.orders",
    )

    topics.connector("sqlserver").wait_for_rows("orders", orders({1: "twice"}))


def test_the_message_key_names_the_row_of_a_delete_and_a_tombstone_does_no_harm(topics):
    topics.send(
        change("c", 1, "tea", wal(100)),
        ({"id": 2}, order("c", 2, "rice", wal(200))),
        ({"id": 1}, event("d", None, wal(300), [ID, ITEM])),
        (1, None),
        change("d", 2, None, wal(400)),
        (2, None),
        change("c", 2, "again", wal(500)),
        change("d", 2, None, wal(400)),
        (2, None),
        change("c", 3, "last", wal(600)),
    )
    connector = topics.connector()

    connector.wait_for_rows("orders", orders({2: "again", 3: "last"}))
    assert connector.table("orders")["state"] == "live"


def test_an_unchanged_large_value_follows_a_key_change(topics):
    topics.send(
        change("c", 1, "large", wal(100)),
        (*change("d", 1, None, wal(200)), {"__debezium.newkey": '{"id":2}'}),
        (1, None, {"__debezium.newkey": '{"id":2}'}),
        (*change("c", 2, TOAST, wal(200)), {"__debezium.oldkey": '{"id":1}'}),
    )

    topics.connector().wait_for_rows("orders", orders({2: "large"}))


def test_a_table_without_a_key_keeps_equal_rows_through_a_replay(topics):
    changes = [
        *((None, order("c", 1, "tea", binlog("000001", 100, row))) for row in range(4)),
        (None, order("d", 1, "tea", binlog("000001", 200))),
        (None, None),
        (None, order("u", 1, "rice", binlog("000001", 300), before={"id": 1, "item": "tea"})),
    ]
    topics.send(*changes, *changes, (None, order("c", 2, "last", binlog("000001", 400))), table="shop.orders")

    topics.connector("mysql").wait_for_rows("orders", orders({1: "tea"}) * 2 + orders({1: "rice", 2: "last"}))


def test_a_table_without_a_key_or_old_rows_is_halted_with_the_remedy(topics):
    topics.send((None, order("c", 1, "tea", wal(100))), (None, order("u", 1, "rice", wal(200))))

    assert "REPLICA IDENTITY FULL" in topics.connector().wait_for_table("public.orders", "halted")["error"]


def test_tables_whose_names_meet_are_kept_apart(topics):
    topics.send(change("c", 1, "public", wal(100)))
    topics.send(change("c", 1, "archive", wal(200), schema="archive"), table="archive.orders")
    connector = topics.connector()
    connector.wait_for_rows("archive_orders", orders({1: "archive"}))
    topics.send(change("c", 1, "alike", wal(300), table="archive_orders"), table="public.archive_orders")
    # Debezium replaces what a topic's name cannot hold, so these two share one.
    topics.send(*(change("c", 1, name, wal(400), table=name) for name in ("é", "ü")), table="public._")

    for view, item in {"orders": "public", "archive_orders_2": "alike", "é": "é", "ü": "ü"}.items():
        connector.wait_for_rows(view, orders({1: item}))
    connector.wait_for_rows("archive_orders", orders({1: "archive"}))


def test_the_file_may_name_the_database_the_topics_and_column_types(topics):
    topics.send(({"id": 1}, event("c", {"id": 1, "price": "Dzw="}, wal(100))))
    topics.send(change("c", 1, "due", wal(200), table="invoices"), table="public.invoices")
    columns = {"public.orders.price": "Decimal(10,2)"}
    connector = topics.connector(database=unique("named"), topics=rf"{topics.prefix}\.public\.ord.*", columns=columns)

    connector.wait_for_rows("orders", [{"id": 1, "price": 39}])
    assert [table["view"] for table in connector.status()["tables"]] == ["orders"]


def test_a_bad_event_marks_only_its_table(topics):
    invoice = change("c", 1, "due", wal(100), table="invoices")
    topics.send(invoice, (2, f'{{"cut off": "{topics.prefix}'), table="public.invoices")
    connector = topics.connector()
    assert connector.wait_for_table("invoices", "halted", "needs-resync")["error"]
    topics.send(change("c", 1, "tea", wal(200)))

    connector.wait_for_rows("orders", orders({1: "tea"}))
    connector.wait_for_rows("invoices", orders({1: "due"}))
    assert connector.table("orders")["state"] == "live"
    healthy = prometheus.values(prometheus.scrape(topics.wadi), "wadi_cdc_table_healthy", connector=connector.name)
    assert sorted(healthy) == [0, 1]
    kept = f"SELECT feed FROM rejects WHERE position(payload, '{topics.prefix}')"
    assert connector.wait_for(lambda: topics.wadi.column(kept), "the reject to be stored") == ["cdc"]


DOUBTFUL = {
    "the last column is renamed": ([ID, field("title", "string")], {"title": "rice"}),
    "a narrower type": ([ID, field("item", "int32")], {"item": 5}),
    "a default of now()": (
        [ID, ITEM, field("at", "int64", "time.MicroTimestamp", default=0)],
        {"item": "rice", "at": 1772600767123456},
    ),
}


@pytest.mark.parametrize(("fields", "row"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_schema_change_that_leaves_old_rows_in_doubt_asks_for_a_resync(topics, fields, row):
    topics.send(change("c", 1, "tea", wal(100)), (2, event("c", {"id": 2, **row}, wal(200), fields)))

    assert fields[-1]["field"] in topics.connector().wait_for_table("orders", "needs-resync")["error"]


def test_a_new_snapshot_replaces_the_rows(topics):
    def snapshot(lsn, first, last):
        at = wal(lsn, None)
        return change("r", *first, at, snapshot="first"), change("r", *last, at, snapshot="last")

    topics.send(*snapshot(100, (1, "old"), (2, "old")), change("u", 1, "streamed", wal(200)))
    connector = topics.connector()
    connector.wait_for_rows("orders", orders({1: "streamed", 2: "old"}))
    topics.send(*snapshot(900, (1, "new"), (3, "new")), change("u", 3, "open meanwhile", wal(800, None)))

    connector.wait_for_rows("orders", orders({1: "new", 3: "open meanwhile"}))


def test_restarts_lose_and_repeat_nothing_and_keep_a_table_marked(fleet, kafka, closed_port):
    wadi = fleet.create({"kafka.brokers": kafka.address}, environment={PASSWORD_VARIABLE: "unused"}).start()
    topics = Topics(kafka, wadi, closed_port)
    topics.send(change("c", 1, "due", wal(10), table="invoices"), (2, "{"), table="public.invoices")
    connector = topics.connector()
    marked = connector.wait_for_table("invoices", "halted", "needs-resync")

    # Without a key, an event that is applied twice shows as a second row.
    for start, restart in enumerate([wadi.crash_and_restart, wadi.restart, wadi.crash_and_restart]):
        keys = range(start * 1000, start * 1000 + 1000)
        topics.send(*((None, order("c", key, "tea", wal(100 + key))) for key in keys[:500]))
        connector.wait_for_rows("orders", orders(dict.fromkeys(range(keys[500]), "tea")))
        topics.send(*((None, order("c", key, "tea", wal(100 + key))) for key in keys[500:]))
        restart()

    connector.wait_for_rows("orders", orders(dict.fromkeys(range(3000), "tea")))
    assert connector.table("invoices")["state"] == marked["state"]


def test_without_a_key_a_replayed_event_counts_once_and_rows_at_one_lsn_count_each(topics):
    row = order("c", 1, "tea", wal(100))
    first_run, second_run = ({"__debezium.context.runId": run} for run in ("first", "second"))
    topics.send((None, row, first_run), (None, row, first_run), (None, row, second_run), (None, row, second_run))
    topics.send((None, order("c", 2, "end", wal(200))))

    topics.connector().wait_for_rows("orders", [*orders({1: "tea"}) * 2, *orders({2: "end"})])


def test_an_interrupted_snapshot_of_an_idle_table_without_a_key_begins_again(topics):
    rows = [(None, order("r", 1, "tea", binlog(1, 4), snapshot=mark)) for mark in ("first", "first", "last")]
    topics.send(*rows, (None, order("c", 2, "end", binlog(1, 9))), table="shop.orders")

    topics.connector("mysql").wait_for_rows("orders", [*orders({1: "tea"}) * 2, *orders({2: "end"})])
