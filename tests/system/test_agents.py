"""Agents' states, their history and their metric series."""

import pytest

from tests.harness.agents import Agent
from tests.harness.pages import search_ids
from tests.harness.records import MINUTE, epoch_ms, execution, metric, minutes_ago, running, unique, window
from tests.harness.waiting import wait_until

SHORT_LIVED = {"agents.stale-after-ms": 1000, "agents.dead-after-ms": 1000, "agents.heartbeat-interval-ms": 300}


@pytest.fixture(scope="module")
def impatient(module_fleet):
    return module_fleet.start(SHORT_LIVED)


def wait_for_history(wadi, agent, event_types):
    def history():
        events = sorted(wadi.get("/agents/events", instanceId=agent.id), key=lambda event: event["timestamp"])
        return [event["eventType"] for event in events]

    wait_until(lambda: len(history()) >= len(event_types), "the agent's events")
    assert history()[: len(event_types)] == event_types


def test_a_registered_agent_is_listed_as_live(shared_wadi):
    agent = Agent(shared_wadi, environmentId="staging", version="1.4", routeIds=["a", "b"])

    assert agent.answer["instanceId"] == agent.id
    assert agent.answer["heartbeatIntervalMs"] > 0
    described = {"applicationId": agent.application, "environmentId": "staging", "version": "1.4", "status": "LIVE"}
    assert agent.listing().items() >= (described | {"routeIds": ["a", "b"]}).items()
    assert agent.listing(status="LIVE", environment="staging")
    assert not agent.listing(status="DEAD")
    assert not agent.listing(environment="production")


def test_an_agent_needs_an_id_under_either_name(shared_wadi):
    name = unique("node-")

    assert shared_wadi.api.post("/agents/register", {"agentId": name}).expect(200).json()["instanceId"] == name
    assert "instanceId" in shared_wadi.api.post("/agents/register", {"version": "1"}).expect(400).json()["error"]


def test_records_default_to_their_agents_application_and_environment(shared_wadi):
    agent = Agent(shared_wadi, environmentId="staging")
    record = execution(instanceId=agent.id, applicationId=None)

    shared_wadi.store(record)

    assert search_ids(shared_wadi, application=agent.application, environment="staging") == [record["executionId"]]


def test_an_unknown_agents_heartbeat_registers_it_only_if_it_names_its_application(shared_wadi):
    name, application = unique("node-"), unique("app-")

    shared_wadi.api.post(f"/agents/{name}/heartbeat").expect(404)
    shared_wadi.api.post(f"/agents/{name}/deregister").expect(404)
    shared_wadi.api.post(f"/agents/{name}/heartbeat", {"applicationId": application}).expect(200, 204)

    assert [(a["instanceId"], a["status"]) for a in shared_wadi.get("/agents", application=application)] == [
        (name, "LIVE")
    ]


def test_route_states_follow_heartbeats_and_only_changes_are_events(shared_wadi):
    agent = Agent(shared_wadi)

    for state in ("Started", "Started", "Suspended", "Suspended"):
        agent.heartbeat(routeStates={"orders": state})
    agent.heartbeat()

    assert agent.listing()["routeStates"] == {"orders": "Suspended"}
    agent.deregister()
    assert agent.listing()["status"] == "SHUTDOWN"
    wait_for_history(shared_wadi, agent, ["REGISTERED", "ROUTE_STATE_CHANGED", "DEREGISTERED"])


def test_a_silent_agent_goes_stale_then_dead_and_can_recover(impatient):
    agent = Agent(impatient)
    assert agent.answer["heartbeatIntervalMs"] == 300

    agent.wait_for("DEAD")
    agent.heartbeat()

    assert agent.listing()["status"] == "LIVE"
    wait_for_history(impatient, agent, ["REGISTERED", "WENT_STALE", "WENT_DEAD", "RECOVERED"])


def test_what_a_dead_agent_left_running_is_abandoned_until_it_finishes(impatient):
    agent = Agent(impatient)
    record = execution(applicationId=agent.application, instanceId=agent.id)
    of_another_agent = running(execution(applicationId=agent.application, instanceId="unregistered"))
    impatient.store(running(record), of_another_agent)

    def counts():
        stats = impatient.get("/search/stats", application=agent.application)
        return stats["totalCount"], stats["activeCount"], stats["abandonedCount"]

    wait_until(lambda: counts() == (2, 1, 1), "the execution to be abandoned")
    assert impatient.get(f"/executions/{record['executionId']}")["status"] == "ABANDONED"
    for status, only in {"ABANDONED": record, "RUNNING": of_another_agent}.items():
        assert search_ids(impatient, application=agent.application, status=status) == [only["executionId"]]

    impatient.store(record)
    assert counts() == (2, 1, 0)


def test_an_agent_that_dies_while_wadi_restarts_still_abandons_its_executions(fleet):
    wadi = fleet.start()
    agent = Agent(wadi)
    wadi.store(running(execution(applicationId=agent.application, instanceId=agent.id)))

    wadi.settings |= SHORT_LIVED
    wadi.restart()

    wait_until(lambda: wadi.get("/search/stats")["activeCount"] == 0, "the execution to be abandoned")
    wait_for_history(wadi, agent, ["REGISTERED"])


def test_a_metric_series_averages_each_bucket_and_ignores_nan(shared_wadi):
    agent, start = Agent(shared_wadi), minutes_ago(10)
    samples = [(0, 1), (1, "NaN"), (2, 3), (MINUTE, "NaN"), (3 * MINUTE, 8)]
    owner = {"applicationId": agent.application, "instanceId": agent.id}
    shared_wadi.store(
        *(metric(**owner, metricName="heap", collectedAt=start + at, metricValue=value) for at, value in samples),
        metric(**owner, metricName="threads", collectedAt=start),
        metric(metricName="heap", collectedAt=start, metricValue=1000),
        feed="metrics",
    )

    answer = shared_wadi.get(f"/agents/{agent.id}/metrics", window(start, start + 4 * MINUTE), names="heap", buckets=4)

    assert answer["metrics"].keys() == {"heap"}
    points = {epoch_ms(point["time"]) - start: point["value"] for point in answer["metrics"]["heap"]}
    assert {at: value for at, value in points.items() if value is not None} == {0: 2, 3 * MINUTE: 8}


def test_a_resend_after_a_crash_still_gets_its_agents_application(fleet):
    wadi = fleet.start({"ingestion.flush-interval-ms": 60_000})
    agent = Agent(wadi)
    record = execution(instanceId=agent.id, applicationId=None)
    wadi.send(record)

    wadi.kill()
    wadi.start().send(record)
    wadi.restart().wait_until_stored()

    assert wadi.tuples("SELECT application_id FROM executions") == [(agent.application,)]


def test_an_agent_keeps_its_routes_over_a_restart(wadi):
    agent = Agent(wadi, routeIds=["idle"])

    wadi.restart().api.post(f"/agents/{agent.id}/heartbeat", {}).expect(200)

    assert agent.listing()["routeIds"] == ["idle"]


def test_routes_reach_the_catalog_in_a_batch_that_also_has_executions(fleet):
    wadi = fleet.start({"ingestion.flush-interval-ms": 60_000})
    agent = Agent(wadi, routeIds=["idle"])
    wadi.send(execution(applicationId=agent.application, routeId="busy"))

    wadi.restart()

    assert wadi.tuples("SELECT route_id FROM route_catalog ORDER BY 1") == [("busy",), ("idle",)]


def test_a_new_process_abandons_what_the_one_before_left_running(shared_wadi):
    agent = Agent(shared_wadi, startedAt=minutes_ago(30))
    sender = {"instanceId": agent.id, "applicationId": agent.application}
    old, new = (running(execution(startTime=minutes_ago(age), **sender)) for age in (20, 5))
    shared_wadi.send(old)

    shared_wadi.api.post("/agents/register", sender | {"startedAt": minutes_ago(10)}).expect(200)
    shared_wadi.store(new)

    assert search_ids(shared_wadi, application=agent.application, status="ABANDONED") == [old["executionId"]]
    assert search_ids(shared_wadi, application=agent.application, status="RUNNING") == [new["executionId"]]


def test_unknown_members_of_any_size_are_ignored(shared_wadi):
    assert Agent(shared_wadi, banner="x" * 20_000).listing()
