"""The catalog merges live agents, executions and what is remembered of both."""

import time

import pytest

from tests.harness.agents import Agent
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import DAY, HOUR, MINUTE, epoch_ms, execution, minutes_ago, now_ms, unique, window
from tests.harness.waiting import wait_until


def routes(wadi, application, params=None):
    return {route["routeId"]: route for route in wadi.get("/routes/catalog", params, application=application)}


def wait_until_remembered(wadi, agent, count=1):
    query = f"SELECT count() FROM route_catalog WHERE application_id = '{agent.application}'"
    wait_until(lambda: wadi.scalar(query) == count, "the routes to be stored", interval=0.1)


def test_registered_and_executed_routes_are_merged(shared_wadi):
    agent = Agent(shared_wadi, routeIds=["orders", "idle"])
    Agent(shared_wadi, applicationId=agent.application).deregister()
    agent.heartbeat(routeStates={"orders": "Started", "idle": "Stopped"})
    shared_wadi.store(
        *(execution(applicationId=agent.application, routeId=r) for r in ("orders", "orders", "unlisted"))
    )

    [entry] = shared_wadi.get("/catalog", application=agent.application)

    summary = {
        "slug": agent.application,
        "environment": "default",
        "health": "live",
        "agentCount": 1,
        "exchangeCount": 3,
    }
    assert entry.items() >= summary.items()
    expected = {"orders": (2, "Started"), "idle": (0, "Stopped"), "unlisted": (1, None)}
    for listing in (entry["routes"], routes(shared_wadi, agent.application).values()):
        assert {route["routeId"]: (route["exchangeCount"], route["routeState"]) for route in listing} == expected


def test_one_name_in_two_environments_is_two_applications(shared_wadi):
    application = unique("app-")
    Agent(shared_wadi, applicationId=application, environmentId="staging", routeIds=["trial"])
    shared_wadi.store(execution(applicationId=application, environmentId="production"))

    entries = shared_wadi.get("/catalog", application=application)

    assert sorted((e["environment"], e["agentCount"], e["exchangeCount"], len(e["routes"])) for e in entries) == [
        ("production", 0, 1, 1),
        ("staging", 1, 0, 1),
    ]
    assert routes(shared_wadi, application, {"environment": "staging"}).keys() == {"trial"}


def test_a_route_without_executions_survives_a_restart_without_its_agent(wadi):
    agent = Agent(wadi, routeIds=["idle"])
    agent.heartbeat(routeStates={"idle": "Started", "added later": "Started"})

    [entry] = wadi.restart().get("/catalog")

    assert (entry["agentCount"], entry["partial"]) == (0, False)
    assert {route["routeId"]: route["routeState"] for route in entry["routes"]} == {"idle": None, "added later": None}


@pytest.mark.parametrize(
    ("first", "end", "shown"),
    [(-2 * HOUR, -HOUR, False), (-HOUR, HOUR, True), (DAY, DAY + HOUR, True), (3 * DAY, 4 * DAY, False)],
    ids=["before its life", "over its start", "inside a quiet stretch", "after its life"],
)
def test_a_retired_route_shows_when_the_window_overlaps_its_life(shared_wadi, first, end, shown):
    application, born = unique("app-"), minutes_ago(5 * 24 * 60)
    shared_wadi.store(*(execution(applicationId=application, startTime=start) for start in (born, born + 2 * DAY)))

    assert ("orders" in routes(shared_wadi, application, window(born + first, born + end))) == shown


def test_a_registered_route_shows_only_in_windows_that_overlap_its_life(shared_wadi):
    agent, now = Agent(shared_wadi), now_ms()
    agent.deregister()
    wait_until_remembered(shared_wadi, agent)

    windows = [(now - HOUR, now - 2 * MINUTE), (now - HOUR, now + HOUR), (now + 3 * MINUTE, now + HOUR)]

    assert [bool(routes(shared_wadi, agent.application, window(*ends))) for ends in windows] == [False, True, False]


def test_first_seen_never_moves_forward_with_a_second_server_or_a_restart(http_fleet):
    first = http_fleet.start()
    agent = Agent(first)
    wait_until_remembered(first, agent)
    first_seen = routes(first, agent.application)["orders"]["firstSeen"]
    time.sleep(0.05)

    second = http_fleet.start({"tenant": first.settings["tenant"]})
    again = now_ms()
    for server in (second, first.restart()):
        Agent(server, applicationId=agent.application)
        assert routes(server, agent.application)["orders"]["firstSeen"] == first_seen

    route = routes(second.restart(), agent.application)["orders"]
    assert route["firstSeen"] == first_seen
    assert epoch_ms(route["lastSeen"]) >= again


def test_heartbeats_feed_the_catalog_in_batches(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url, "ingestion.flush-interval-ms": 1000})
    names = [f"route-{number}" for number in range(200)]
    before = sum(map(is_insert, proxy.requests))

    agent = Agent(wadi, routeIds=names)
    for _ in range(50):
        agent.heartbeat(routeStates=dict.fromkeys(names, "Started"))
    wait_until_remembered(wadi, agent, len(names))

    assert sum(map(is_insert, proxy.requests)) - before < 20


def test_without_clickhouse_agents_still_register_and_the_catalog_is_partial(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})
    outage = proxy.inject(Fault.DROP_REQUEST, times=None)

    agent = Agent(wadi)
    agent.heartbeat(routeStates={"orders": "Started"})
    [entry] = wadi.get("/catalog")

    assert (entry["slug"], entry["partial"], entry["exchangeCount"]) == (agent.application, True, None)
    assert routes(wadi, agent.application)["orders"].items() >= {"routeState": "Started", "partial": True}.items()
    outage.release()
    wait_until_remembered(wadi, agent)
    assert wadi.get("/catalog")[0]["partial"] is False
