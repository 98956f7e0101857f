"""What one node is told, the other knows."""

from concurrent.futures import ThreadPoolExecutor

from tests.harness.agents import Agent
from tests.harness.commands import failure_of, output_of
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import execution
from tests.harness.wadi import bearer
from tests.harness.waiting import wait_until


def wait_for_status(node, status, headers):
    wait_until(lambda: node.api.get("/session", headers=headers).status == status, f"the answer {status}")


def test_tokens_and_sign_ins_hold_on_every_node_and_outlast_them_all(pair):
    first, second = pair.nodes
    admin, viewer = first.create_token("admin"), second.create_token("viewer")
    wait_for_status(second, 401, {})
    wait_for_status(first, 200, bearer(viewer))
    cookies = [first.api.post("/session", headers=bearer(viewer)).headers["Set-Cookie"] for _ in range(2)]
    leaving, staying = ({"Cookie": cookie.partition(";")[0]} for cookie in cookies)

    wait_for_status(second, 200, leaving)
    second.api.request("DELETE", "/session", headers=leaving).expect(204)
    wait_for_status(first, 401, leaving)
    pair.restart()

    for node in pair.nodes:
        statuses = [node.api.get("/session", headers=sent).status for sent in ({}, leaving, staying, bearer(admin))]
        assert statuses == [401, 401, 200, 200]
    assert first.cli("token", "list").stdout == output_of(second.cli("token", "list"))
    output_of(first.cli("token", "revoke", viewer))
    wait_for_status(second, 401, staying)


def test_an_agent_that_reports_to_one_node_lives_on_both_and_dies_once(node_fleet):
    pair = node_fleet.start({"agents.stale-after-ms": 3000, "agents.dead-after-ms": 500})
    first, second = pair.nodes
    agent = Agent(first, environmentId="staging")
    second.send(execution(instanceId=agent.id, applicationId=None))
    agent.heartbeat(routeStates={"orders": "Started"})

    assert second.get("/agents")[0]["routeStates"] == {"orders": "Started"}
    agent.wait_for("DEAD")
    assert first.get("/agents") == second.get("/agents")
    wait_until(lambda: pair.counters("agent-events")["duplicate"] >= 2, "both nodes to report it")
    pair.wait_until_stored()
    assert [event["eventType"] for event in pair.get("/agents/events")] == ["WENT_DEAD", "WENT_STALE", "REGISTERED"]
    assert pair.tuples("SELECT environment, application_id FROM executions") == [("staging", agent.application)]


def test_a_dismissal_waits_for_the_batch_that_another_node_is_storing(node_fleet, proxy):
    pair = node_fleet.start({"clickhouse.url": proxy.url, "ingestion.partitions": 1})
    record = execution()
    pair.store(record)
    application = record["applicationId"]
    held = proxy.inject(Fault.HOLD_REQUEST, lambda request: is_insert(request) and "direct_executions" in request.text)
    pair.send(execution(applicationId=application))
    wait_until(lambda: held.hits, "the insert")
    idle = min(pair.nodes, key=lambda node: "wadi_flush_seconds_count 0" not in node.http.get("/metrics").text)

    with ThreadPoolExecutor() as threads:
        dismissal = threads.submit(idle.api.request, "DELETE", f"/catalog/{application}")
        wait_until(lambda: pair.scalar("SELECT count() FROM dismissals"), "the marker")
        held.release()
        dismissal.result().expect(200, 204)
    pair.wait_until_stored()

    assert pair.scalar("SELECT count() FROM executions") == 0
    assert pair.scalar("SELECT count() FROM stats_1m_app") == 0


def test_two_tenants_on_one_broker_share_nothing(node_fleet, pair):
    other = node_fleet.start()
    pair.store(execution())
    Agent(pair)
    pair.create_token("admin")

    assert other.get("/agents") == []
    assert other.counters()["received"] == other.scalar("SELECT count() FROM executions") == 0
    assert "no such token" in failure_of(other.cli("token", "revoke", "none"))
