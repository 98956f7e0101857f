"""Change data capture on two shards: every version of a row stays with its key."""

from tests.cdc.events import ID, ITEM, event, field, lines, order, orders, wal
from tests.cdc.imports import Import
from tests.harness.cdc import database_of
from tests.harness.proxy import Fault

KEYS = range(40)


def items(table):
    return table.wadi.sql(f"SELECT id, item FROM {table.view} ORDER BY id")


def test_a_wider_key_moves_the_rows_to_where_later_changes_go(wadi, cluster, tmp_path):
    table, wider = Import(wadi, tmp_path), [field("id", "int64", optional=False), ITEM]
    table.apply(*[order("c", key, "tea", wal(100 + key)) for key in KEYS])

    table.apply(*[event("ud"[key % 2], {"id": key, "item": "rice"}, wal(200 + key), wider) for key in KEYS[:30]])

    assert table.types()["id"] == "Int64"
    assert items(table) == orders(dict.fromkeys(KEYS[:30:2], "rice") | dict.fromkeys(KEYS[30:], "tea"))
    stored = f"SELECT total_rows > 0 FROM system.tables WHERE database = '_shard_{database_of(wadi, 'shop')}'"
    assert [server.column(stored) for server in cluster.servers] == [[1], [1]]


def test_a_new_column_that_one_shard_missed_is_added_at_the_next_attempt(proxied, proxies, tmp_path):
    table, fields = Import(proxied.start(), tmp_path), [ID, ITEM, field("size", "int32", default=5)]
    table.apply(*[order("c", key, "tea", wal(100 + key)) for key in KEYS])
    changes = [event("u", {"id": key, "item": "rice", "size": 9}, wal(200 + key), fields) for key in KEYS[:30]]
    refusal = proxies[1].inject(Fault.REFUSE, lambda request: "ADD COLUMN" in request.text, times=None)

    proxied.stop()
    assert table.load(lines(*changes)).returncode != 0
    assert refusal.hits
    refusal.release()
    table.apply(*changes)

    sizes = proxied.start().tuples(f"SELECT item, size, count() FROM {table.view} GROUP BY ALL ORDER BY ALL")
    assert sizes == [("rice", 9, 30), ("tea", 5, 10)]
