"""Load on two nodes and two shards, while each of them and the broker is killed, and an owner stalls."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.harness.client import CONNECTION_ERRORS, Client
from tests.harness.fleet import Fleet
from tests.harness.kafka import Kafka
from tests.harness.nodes import SharedServices, assignments
from tests.harness.records import MINUTE, execution, json_lines, now_ms
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import Traffic
from tests.harness.wadi import PROTOCOL_HEADER
from tests.harness.waiting import wait_until

AGENTS = 3


def deliver(pair, records):
    """Each retry goes to the other node."""

    def accepted():
        with suppress(*CONNECTION_ERRORS):
            node = Client(f"{next(urls)}/api/v1", PROTOCOL_HEADER, timeout=2)
            return node.post("/data/executions", json_lines(records)).expect(202, 503).status == 202

    order = random.Random(records[0]["executionId"]).sample(pair.nodes, 2)
    urls = (order[turn % 2].url for turn in range(10**9))
    wait_until(accepted, "a 202", timeout=180, interval=0.05)


def run_agent(pair, chance, stop):
    traffic = Traffic(chance, now_ms() - 3 * MINUTE, now_ms())
    sent, unsent = [], []
    while not stop.wait(chance.uniform(0, 0.1)):
        unsent += traffic.records(chance.randrange(1, 20))
        # Holding some back sends an execution's records to different nodes, and on both sides of a fault.
        chance.shuffle(unsent)
        request, unsent = unsent[: len(unsent) // 2 + 1], unsent[len(unsent) // 2 + 1 :]
        deliver(pair, request + chance.sample(sent, min(len(sent), chance.randrange(3))))
        sent += request
    return sent


def wait_until_storing(node):
    """Returns once more is stored than had been accepted before the call."""
    accepted = node.counters()["received"]
    wait_until(
        lambda: (counters := node.counters())["received"] - counters["waiting"] > accepted + 200,
        "records to be stored",
        timeout=180,
        interval=0.2,
    )


def wait_until_sole_owner(node, since):
    wait_until(lambda: 2 in assignments(node)[since:], "the partitions to move", timeout=180)


def kill_node(node, other):
    since = len(assignments(other))
    node.kill()
    wait_until_sole_owner(other, since)
    wait_until_storing(other)
    node.start()


def stall_node(node, other):
    since = len(assignments(other))
    with node.paused():
        wait_until_sole_owner(other, since)
        wait_until_storing(other)


def kill_shard(shard, pair):
    shard.kill()
    wait_until(lambda: any(node.get("/status")["lastError"] for node in pair.nodes), "an insert to fail")
    shard.start()


def kill_broker(kafka, pair):
    kafka.kill()
    for node in pair.nodes:
        wait_until(lambda node=node: node.api.get("/health").status == 503, "the outage to be noticed")
        refusal = node.api.post("/data/executions", execution()).expect(503)
        assert "Kafka" in refusal.json()["error"]
        assert node.get("/search/stats")["totalCount"] > 0
    kafka.start()


@pytest.mark.timeout(0)
def test_tables_and_rollups_equal_a_recount_after_every_kind_of_fault(request, tmp_path, own_cluster, seed):
    chance, stop = random.Random(seed), threading.Event()
    with Kafka(tmp_path / "kafka") as kafka, Fleet(tmp_path, SharedServices(kafka, own_cluster)) as fleet:
        pair = fleet.start()
        first, second = pair.nodes
        faults = [
            lambda: kill_node(first, second),
            lambda: kill_node(second, first),
            lambda: stall_node(*chance.sample(pair.nodes, 2)),
            lambda: kill_shard(chance.choice(own_cluster.servers), pair),
            lambda: kill_broker(kafka, pair),
        ] * request.config.getoption("--node-rounds")
        with ThreadPoolExecutor(AGENTS) as threads:
            agents = [threads.submit(run_agent, pair, random.Random(chance.random()), stop) for _ in range(AGENTS)]
            try:
                for fault in chance.sample(faults, len(faults)):
                    wait_until(
                        lambda: all(assignments(node)[-1:] == [1] for node in pair.nodes),
                        "each node to own a partition",
                        timeout=180,
                    )
                    wait_until_storing(first)
                    time.sleep(chance.uniform(0, 0.5))
                    fault()
                wait_until_storing(first)
            finally:
                stop.set()
        sent = [record for agent in agents for record in agent.result()]
        wait_until(lambda: all(node.get("/status")["lastError"] is None for node in pair.nodes), "both to be well")
        pair.wait_until_stored()

        for node in pair.nodes:
            assert_matches_recount(node, sent)
        counters = first.counters()
        assert counters == second.counters()
        assert counters["received"] == counters["stored"] + counters["duplicate"] >= len(sent)
        print(f"{len(faults)} faults, {len(sent)} records: equal to the recount")
