"""kill -9 at random moments under load. `--kills` and `--seed` choose how many and which."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

import pytest

from tests.harness.clickhouse import ClickHouseServer
from tests.harness.client import CONNECTION_ERRORS
from tests.harness.fleet import Fleet
from tests.harness.records import DAY, MINUTE, json_lines, now_ms
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import Traffic
from tests.harness.waiting import wait_until

AGENTS = 3
# A long run is cut into rounds on empty directories, so that each recount fits in memory.
KILLS_IN_A_ROUND = 50


def deliver(wadi, records):
    """Retries until it hears 202, as an agent does. A request whose answer was lost is therefore sent again."""

    def accepted():
        with suppress(*CONNECTION_ERRORS):
            answer = wadi.api.post("/data/executions", json_lines(records)).expect(202, 503)
            return answer.status == 202 and answer.json()["accepted"] == len(records)

    wait_until(accepted, "a 202", timeout=180)


def run_agent(wadi, chance, stop):
    now = now_ms()
    # A few minutes on either side of a midnight put most batches into several partitions.
    midnight = now // DAY * DAY - DAY
    sources = [Traffic(chance, now - 3 * MINUTE, now), Traffic(chance, midnight - MINUTE, midnight + MINUTE)]
    sent, unsent = [], []
    while not stop.wait(chance.uniform(0, 0.06)):
        unsent += chance.choices(sources, weights=[4, 1])[0].records(chance.randrange(1, 20))
        # Holding some back puts an execution's records into different batches, and on both sides of a kill.
        chance.shuffle(unsent)
        request, unsent = unsent[: len(unsent) // 2 + 1], unsent[len(unsent) // 2 + 1 :]
        deliver(wadi, request + chance.sample(sent, min(len(sent), chance.randrange(3))))
        sent += request
    return sent


def kill_repeatedly(wadi, clickhouse, chance, kills):
    while kills > 0:
        time.sleep(chance.uniform(0.05, 0.8))
        victims = chance.choices([[wadi], [clickhouse], [wadi, clickhouse]], [5, 4, 1])[0] if clickhouse else [wadi]
        victims = victims[:kills]
        for victim in victims:
            victim.kill()
        kills -= len(victims)
        if victims == [wadi] and kills > 0 and chance.random() < 0.2:
            # Once more, in the middle of start-up and recovery.
            wadi.launch()
            time.sleep(chance.uniform(0, 0.5))
            assert wadi.running
            wadi.kill()
            kills -= 1
        for victim in victims:
            victim.start()
        assert wadi.running


def run_round(wadi, clickhouse, chance, kills):
    stop = threading.Event()
    with ThreadPoolExecutor(AGENTS) as threads:
        agents = [threads.submit(run_agent, wadi, random.Random(chance.random()), stop) for _ in range(AGENTS)]
        try:
            kill_repeatedly(wadi, clickhouse, chance, kills)
        finally:
            stop.set()
    sent = [record for agent in agents for record in agent.result()]
    wadi.wait_until_stored()

    assert_matches_recount(wadi, sent)
    counters = wadi.counters()
    assert counters["received"] == counters["stored"] + counters["duplicate"] >= len(sent)
    assert wadi.get("/status")["damagedBytes"] == 0
    print(f"{kills} kills, {len(sent)} records: equal to the recount")


@pytest.mark.timeout(0)
@pytest.mark.parametrize("engine", ["embedded", "http"])
def test_tables_and_rollups_equal_a_recount_after_random_kills(request, tmp_path, seed, engine):
    chance = random.Random(f"{engine} {seed}")
    kills = request.config.getoption("--kills") // 2

    for done in range(0, kills, KILLS_IN_A_ROUND):
        directory = tmp_path / f"after-{done}-kills"
        clickhouse = ClickHouseServer(directory / "clickhouse") if engine == "http" else None
        with clickhouse or nullcontext(), Fleet(directory, clickhouse) as fleet:
            run_round(fleet.start(), clickhouse, chance, min(KILLS_IN_A_ROUND, kills - done))
