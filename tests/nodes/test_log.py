"""What a topic in the spool's place must handle, and a spool never had to."""

import json
import random

from tests.harness.commands import failure_of
from tests.harness.fleet import NO_FLUSH, QUICK_FLUSH
from tests.harness.nodes import assignments
from tests.harness.process import free_port
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import execution, now_ms
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.waiting import wait_until
from tests.otlp.exports import send
from tests.otlp.trees import assert_holds_exactly, random_trace


def topic_of(wadi):
    return f"{wadi.database}-log"


def large_execution(megabytes):
    """Compression does not bring it below Kafka's default limit."""
    return execution(inputBody=random.Random(megabytes).randbytes(megabytes * 500_000).hex())


def test_a_record_above_kafkas_default_limit_is_stored_whole(pair):
    record = large_execution(8)

    pair.store(record, execution())

    assert pair.get(f"/executions/{record['executionId']}")["inputBody"] == record["inputBody"]


def test_the_retry_of_a_request_that_kafka_took_in_part_leaves_one_copy(node_fleet, broker):
    pair = node_fleet.create()
    broker.create_topic(2, topic_of(pair))
    first, second = pair.start().nodes
    records = recent_records(100)

    refusal = first.api.post("/data/executions", [*records, large_execution(4)]).expect(413)
    pair.wait_until_stored()
    kept = pair.counters()["received"]
    second.store(*records)

    assert "max.message.bytes" in refusal.json()["error"]
    assert kept > 0
    assert_matches_recount(pair, records)
    counters = pair.counters()
    assert counters["received"] == counters["stored"] + counters["duplicate"] == kept + len(records)


def test_each_node_accounts_for_what_both_accepted_and_pushes_back_for_both(node_fleet, proxy):
    pair = node_fleet.start({"clickhouse.url": proxy.url, "ingestion.buffer-capacity": 10})
    first, second = pair.nodes
    stall = proxy.inject(Fault.HOLD_REQUEST, is_insert, times=None)
    records = [execution() for _ in range(9)]
    first.send(*records[:5])
    second.api.post("/data/executions", [*records[5:], {"status": "LOST"}]).expect(202)

    for node in pair.nodes:
        assert node.counters().items() >= {"received": 10, "waiting": 10, "stored": 0}.items()
        assert "full" in node.api.post("/data/executions", execution()).expect(503).json()["error"]
    stall.release()

    for node in pair.nodes:
        node.wait_until_stored()
        node.store(records[0])
    for node in pair.nodes:
        expected = {"received": 12, "stored": 9, "duplicate": 2, "rejected": 1, "waiting": 0}
        assert node.counters().items() >= expected.items()
    assert_matches_recount(pair, records)


def test_the_spans_of_a_trace_meet_though_both_nodes_take_them_at_once(pair, seed):
    chance = random.Random(seed)
    spans = [one for _ in range(60) for one in random_trace(chance, now_ms() - 60_000)]
    chance.shuffle(spans)

    for first in range(0, len(spans), 10):
        send(pair, spans[first : first + 10])
    pair.wait_until_stored()

    assert_holds_exactly(pair, spans)


def owner_and_heir(node_fleet, proxy, clickhouse):
    """A node that reaches ClickHouse through the proxy and owns the only partition, and one that is not started."""
    settings = {"clickhouse.url": proxy.url, "ingestion.partitions": 1}
    pair = node_fleet.create(settings)
    owner, heir = pair.nodes
    owner.settings, heir.settings = pair.settings, pair.settings | clickhouse.settings
    return owner.start(), heir


def test_a_new_owner_finishes_the_batch_that_a_killed_one_began(node_fleet, proxy, clickhouse):
    owner, heir = owner_and_heir(node_fleet, proxy, clickhouse)
    records = recent_records(100)
    held = proxy.inject(Fault.HOLD_REQUEST, lambda request: is_insert(request) and "execution_sums" in request.text)
    owner.send(*records)
    wait_until(lambda: held.hits, "the insert of the rollup")

    owner.kill()
    heir.start().store(*(more := recent_records(100, seed=2)))
    held.release()
    wait_until(lambda: held.finished, "the late insert")

    assert_matches_recount(heir, records + more)
    assert heir.counters()["received"] == len(records + more)


def test_a_stalled_owner_that_wakes_inserts_nothing(node_fleet, proxy, clickhouse, seed):
    owner, heir = owner_and_heir(node_fleet, proxy, clickhouse)
    chance = random.Random(seed)
    traces = [random_trace(chance, now_ms() - 60_000) for _ in range(20)]
    roots, steps = [trace[0] for trace in traces], [step for trace in traces for step in trace[1:]]
    look_up = proxy.inject(Fault.HOLD_REQUEST, lambda request: "FROM loose_spans FINAL" in request.text)
    send(owner, steps)
    wait_until(lambda: look_up.hits, "the look-up")
    asked_before = len(proxy.requests)

    # It wakes to answers that hold a later batch, from which it would work out other rows.
    with owner.paused():
        heir.start().wait_until_stored()
        send(heir, roots)
        heir.wait_until_stored()
        look_up.release()
    heir.stop()
    wait_until(lambda: len(assignments(owner)) > 1, "the former owner to join again")

    assert not [request for request in proxy.requests[asked_before:] if is_insert(request)]
    assert_holds_exactly(owner, roots + steps)
    assert owner.get("/health")["status"] == "UP"


def test_a_message_that_wadi_did_not_write_is_reported_and_stops_nothing(pair, broker):
    broker.produce(topic_of(pair), [json.dumps(execution()).encode()] * 2, partitions=2)
    pair.store(*(records := recent_records(20)))

    wait_until(lambda: pair.scalar("SELECT count() FROM rejects WHERE code = 'damaged'") == 2, "the reports")
    assert_matches_recount(pair, records)


def test_a_node_refuses_to_start_where_it_could_lose_or_double_records(node_fleet, broker):
    pair = node_fleet.create()
    broker.create_topic(3, topic_of(pair))
    assert "set ingestion.partitions to 3" in pair.refusal_to_start()

    pair.settings["kafka.brokers"] = f"127.0.0.1:{free_port()}"
    assert "cannot use Kafka" in pair.refusal_to_start()

    del pair.settings["clickhouse.url"]
    assert "clickhouse.url" in pair.refusal_to_start()


def test_a_single_node_becomes_one_of_several_with_its_tokens_once_its_spool_is_empty(node_fleet):
    pair = node_fleet.create()
    single, record = pair.nodes[0], execution()
    single.settings = pair.settings | NO_FLUSH | {"ingestion.log": "spool"}
    pair.token = single.token = single.create_token("admin")
    single.start().send(record)
    single.kill()

    assert "1 records wait" in pair.refusal_to_start()
    single.settings |= QUICK_FLUSH
    single.start().wait_until_stored()
    single.stop()
    pair.start().store(record)

    assert pair.counters()["duplicate"] == 1
    for node in pair.nodes:
        node.http.get("/metrics").expect(401)


def test_backup_and_restore_are_refused(pair, tmp_path):
    file = tmp_path / "all.wadi"

    for command in (("backup", file), ("backup", file, "--server", pair.url), ("restore", file)):
        assert "ingestion.log=kafka" in failure_of(pair.cli(*command))

    assert not list(tmp_path.glob("all.wadi*"))
