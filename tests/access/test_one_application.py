"""An agent's token that is limited to one application."""

import time

import pytest

from tests.harness.client import Client
from tests.harness.records import execution
from tests.harness.wadi import PROTOCOL_HEADER, bearer


@pytest.fixture(scope="module")
def server(shared_embedded_wadi):
    shared_embedded_wadi.token = shared_embedded_wadi.create_token("admin")
    return shared_embedded_wadi


@pytest.fixture(scope="module")
def shop(server):
    return Client(server.url, PROTOCOL_HEADER | bearer(server.create_token("agent", "--application", "shop")))


def received(server):
    return {feed["name"]: feed["received"] for feed in server.get("/status")["feeds"]}


def otlp_logs(*services):
    def resource(service):
        attributes = [{"key": "service.name", "value": {"stringValue": service}}] if service else []
        line = {"timeUnixNano": str(time.time_ns()), "body": {"stringValue": f"from {service}"}}
        return {"resource": {"attributes": attributes}, "scopeLogs": [{"logRecords": [line]}]}

    return {"resourceLogs": [resource(service) for service in services]}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/v1/data/executions", [execution(applicationId="shop"), execution(applicationId="bank")]),
        ("/api/v1/data/diagrams", {"application": "bank", "routeId": "pay", "nodes": []}),
        ("/api/v1/data/metrics", {"applicationName": "bank", "metricName": "heap", "metricValue": 1}),
        ("/api/v1/data/logs", {"applicationId": "bank", "message": "hello"}),
        ("/api/v1/data/cdr", {"raw_id": "1"}),
        ("/api/v1/agents/register", {"instanceId": "new", "applicationId": "bank"}),
        ("/api/v1/agents/new/heartbeat", {"applicationId": "bank"}),
        ("/v1/logs", otlp_logs("shop", "bank")),
    ],
)
def test_a_request_that_names_another_application_is_refused_whole(server, shop, path, body):
    before = received(server)

    assert "'shop'" in shop.post(path, body).expect(403).text
    assert received(server) == before


def test_what_names_no_application_belongs_to_the_tokens(server, shop):
    shop.post("/api/v1/data/executions", execution(applicationId=None, routeId="unnamed")).expect(202)
    shop.post("/v1/logs", otlp_logs("shop", None)).expect(200)
    shop.post("/api/v1/agents/register", {"instanceId": "shop-1"}).expect(200)
    shop.post("/api/v1/agents/shop-1/heartbeat").expect(200)
    server.wait_until_stored()

    assert server.tuples("SELECT application_id FROM executions WHERE route_id = 'unnamed'") == [("shop",)]
    assert server.tuples("SELECT application_id FROM logs") == [("shop",), ("shop",)]
    assert [agent["instanceId"] for agent in server.get("/agents", application="shop")] == ["shop-1"]


def test_another_applications_agent_is_out_of_reach(server, shop):
    server.api.post("/agents/register", {"instanceId": "bank-1", "applicationId": "bank"}).expect(200)

    shop.post("/api/v1/agents/register", {"instanceId": "bank-1", "applicationId": "shop"}).expect(403)
    shop.post("/api/v1/agents/bank-1/heartbeat", {"applicationId": "shop"}).expect(403)
    shop.post("/api/v1/agents/bank-1/deregister").expect(403)

    assert [agent["status"] for agent in server.get("/agents", application="bank")] == ["LIVE"]


def test_it_cannot_write_under_the_instance_of_another_application(server, shop):
    server.api.post("/agents/register", {"instanceId": "teller-1", "applicationId": "teller"}).expect(200)

    shop.post("/api/v1/data/metrics", {"instanceId": "teller-1", "metricName": "heap", "metricValue": 1}).expect(403)


def test_heartbeats_cannot_add_routes_without_end(shop):
    def heartbeat(first):
        states = {f"{number:04000}": "Started" for number in range(first, first + 300)}
        return shop.post("/api/v1/agents/busy/heartbeat", {"applicationId": "shop", "routeStates": states})

    heartbeat(0).expect(200, 204)
    assert "2 MiB" in heartbeat(300).expect(413).json()["error"]
