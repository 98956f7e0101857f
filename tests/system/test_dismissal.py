"""A dismissed application is gone from everywhere, and what it sends afterwards is new."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.agents import Agent
from tests.harness.fleet import NO_FLUSH, QUICK_FLUSH
from tests.harness.pages import search_ids
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import diagram, execution, failed_execution, log_entry, metric, running, step
from tests.harness.recount import assert_matches_recount
from tests.harness.waiting import wait_until

GONE = {"applicationId": "shop", "environmentId": "staging"}
NEIGHBOURS = [GONE | {"environmentId": "production"}, GONE | {"applicationId": "billing"}]
TABLES = ["executions", "agent_metrics", "agent_events", "logs", "route_diagrams", "route_catalog"]


def populate(wadi, owner, duration_ms=10):
    """Sends something of every kind, and returns the executions."""
    agent = Agent(wadi, **owner)
    sender = owner | {"instanceId": agent.id}
    steps = [step("a", durationMs=duration_ms, outputBody="payload")]
    records = [failed_execution(**sender, durationMs=duration_ms, processors=steps), running(execution(**owner))]
    wadi.send(*records)
    for feed, build in {"metrics": metric, "logs": log_entry, "diagrams": diagram}.items():
        wadi.send(build(**sender), feed=feed)
    agent.deregister()
    return records


def dismiss(wadi):
    return wadi.api.request("DELETE", "/catalog/shop", params={"environment": "staging"})


def tables_with(wadi, owner):
    """Every table and view that has a row of that owner, whatever its name."""
    tables = wadi.column(
        f"""SELECT table FROM system.columns
            WHERE database = '{wadi.database}' AND name = 'application_id' AND table != 'dismissals'"""
    )
    condition = f"application_id = '{owner['applicationId']}' AND environment = '{owner['environmentId']}'"
    return {table for table in tables if wadi.scalar(f"SELECT count() FROM {table} WHERE {condition}")}


def wait_until_everywhere(wadi, owner):
    wadi.wait_until_stored()
    wait_until(lambda: tables_with(wadi, owner) >= set(TABLES), "rows in every table", interval=0.2)


def test_dismissal_empties_every_table_and_answer_and_leaves_the_neighbours(wadi):
    kept = [record for owner in NEIGHBOURS for record in populate(wadi, owner)]
    [slowest, _] = populate(wadi, GONE, duration_ms=90_000)
    wait_until_everywhere(wadi, GONE)

    dismiss(wadi).expect(204)

    for _ in ("at once", "after a kill"):
        assert tables_with(wadi, GONE) == set()
        assert all(tables_with(wadi, owner) >= set(TABLES) for owner in NEIGHBOURS)
        assert_matches_recount(wadi, kept)
        stats = wadi.get("/search/stats")
        assert [stats[name] for name in ("totalCount", "activeCount", "maxDurationMs", "p99LatencyMs")] == [
            4,
            2,
            10,
            10,
        ]
        assert wadi.api.get(f"/executions/{slowest['executionId']}").status == 404
        for path in ("/catalog", "/agents", "/agents/events", "/diagrams", "/search/errors/top"):
            assert wadi.get(path, application="shop", environment="staging") == [], path
        assert 'application="shop",environment="staging"' not in wadi.http.get("/metrics").text
        wadi.crash_and_restart().wait_until_stored()


def test_an_application_with_a_live_agent_cannot_be_dismissed(wadi):
    agent, record = Agent(wadi, **GONE), execution(**GONE)
    Agent(wadi, **NEIGHBOURS[0])
    wadi.store(record)

    assert dismiss(wadi).expect(409).json()["error"]
    assert_matches_recount(wadi, [record])

    agent.deregister()
    dismiss(wadi).expect(204)


def test_a_name_in_two_environments_is_not_dismissed_without_saying_which(wadi):
    records = [execution(**GONE), execution(**NEIGHBOURS[0])]
    wadi.store(*records)

    assert "environment" in wadi.api.request("DELETE", "/catalog/shop").expect(400, 409).json()["error"]
    assert_matches_recount(wadi, records)


@pytest.mark.parametrize("restart", [False, True], ids=["at once", "after a restart"])
def test_records_that_are_sent_again_after_a_dismissal_are_stored(wadi, restart):
    records = populate(wadi, GONE)
    entry = log_entry(**GONE)
    wadi.store(entry, feed="logs")
    dismiss(wadi).expect(204)
    if restart:
        wadi.restart()

    wadi.store(*records)
    wadi.store(entry, feed="logs")
    wadi.store(diagram(**GONE), feed="diagrams")

    assert_matches_recount(wadi.restart(), records)
    assert [wadi.scalar(f"SELECT count() FROM {table}") for table in ("logs", "route_diagrams")] == [1, 1]


def test_records_that_still_wait_are_dismissed_too_even_if_they_are_replayed(fleet):
    wadi = fleet.start(NO_FLUSH)
    populate(wadi, GONE)
    kept = populate(wadi, NEIGHBOURS[0])

    dismiss(wadi).expect(204)
    wadi.settings |= QUICK_FLUSH
    wadi.crash_and_restart().wait_until_stored()

    assert tables_with(wadi, GONE) == set()
    assert_matches_recount(wadi, kept)


def test_another_server_honours_the_dismissal(http_fleet):
    first = http_fleet.start()
    second = http_fleet.start({"tenant": first.settings["tenant"]} | NO_FLUSH)
    earlier, later = execution(**GONE), execution(**GONE)
    first.store(execution(**GONE))
    second.send(earlier)

    dismiss(first).expect(204)
    second.send(later)
    second.stop()

    assert search_ids(first) == [later["executionId"]]
    assert_matches_recount(first, [later])


def test_a_dismissal_that_a_kill_cuts_short_is_completed(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    populate(wadi, GONE)
    kept = populate(wadi, NEIGHBOURS[0])
    wait_until_everywhere(wadi, GONE)
    rule = proxy.inject(Fault.HOLD_REPLY, lambda request: "DELETE" in request.text and not is_insert(request))

    with ThreadPoolExecutor() as background:
        background.submit(dismiss, wadi)
        wait_until(lambda: rule.hits, "the first deletion")
        wadi.crash_and_restart()

    wait_until(lambda: not tables_with(wadi, GONE), "the rest to be deleted", interval=0.2)
    assert_matches_recount(wadi, kept)
