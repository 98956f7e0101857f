"""The shop reports through Wadi's agent, while the server is stopped once and killed once."""

import time
from collections import Counter
from contextlib import suppress

import pytest

from tests.camel_e2e.journeys import executions, expected_journeys, reported_journeys, wait_for_runs_of
from tests.camel_e2e.orders import APPLICATIONS, make_orders
from tests.camel_e2e.shop import BUILD_AND_START_SECONDS, Shop
from tests.harness.waiting import wait_until

pytestmark = pytest.mark.timeout(BUILD_AND_START_SECONDS + 240)

AGENT_FLUSH_SECONDS = 1
ORDERS = make_orders(70)
RUNS = [run for order in ORDERS for run in order.runs()]


def wait_for_outages(shop, count):
    wait_until(lambda: shop.log().count("Cannot report to Wadi") >= count, "both applications to notice the outage")


@pytest.fixture(scope="module")
def shop(server, tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("shop"), "agent", server) as shop:
        shop.place(ORDERS[:14])
        wait_for_runs_of(server, ORDERS[:14])

        shop.place(ORDERS[14:28])
        assert server.stop() == 0
        shop.place(ORDERS[28:42])
        wait_for_outages(shop, 2)
        server.start()
        wait_for_runs_of(server, ORDERS[:42])

        # The kill comes while the agents' requests are unanswered.
        with server.paused():
            shop.place(ORDERS[42:56])
            time.sleep(AGENT_FLUSH_SECONDS * 1.5)
            server.kill()
        server.start()
        shop.place(ORDERS[56:])
        wait_for_runs_of(server, ORDERS)
        server.wait_until_stored()
        yield shop


@pytest.fixture(scope="module")
def stored(server, shop):
    return executions(server)


def find(stored, order_id, route):
    (execution,) = (
        each for each in stored if each["routeId"] == route and each["attributes"].get("orderId") == order_id
    )
    return execution


def test_every_execution_is_stored_once_with_its_steps_and_correlation(stored):
    assert reported_journeys(stored) == expected_journeys(ORDERS)
    assert all(each["applicationId"] == APPLICATIONS[each["routeId"]] for each in stored)


def test_statistics_count_each_execution_once(server, shop):
    for route in APPLICATIONS:
        statuses = Counter(run.status for run in RUNS if run.route == route)
        stats = server.get("/search/stats", routeId=route)
        assert (stats["totalCount"], stats["failedCount"], stats["activeCount"]) == (
            statuses.total(),
            statuses["FAILED"],
            0,
        )
    assert server.sql("SELECT * FROM rejects") == []


def test_an_order_number_finds_its_journey_through_both_applications(server, shop):
    order = next(order for order in ORDERS if "piano" in order.items)
    found = executions(server, attr=f"orderId:{order.id}")

    assert reported_journeys(found) == expected_journeys([order])
    assert executions(server, correlationId=found[0]["correlationId"]) == found


def test_a_failure_shows_its_error_step_and_message(stored):
    order = next(order for order in ORDERS if "piano" in order.items)
    (pick,) = (
        each
        for each in stored
        if (each["routeId"], each["status"], each["attributes"]["orderId"]) == ("pick-item", "FAILED", order.id)
    )

    assert (pick["errorType"], pick["errorMessage"]) == ("shop.OutOfStockException", "piano is out of stock")
    assert "Warehouse.takeFromShelf" in pick["processors"][0]["errorStackTrace"]
    assert pick["inputBody"] == "piano"
    reservation = find(stored, order.id, "reserve-stock")
    assert reservation["inputBody"] == "book,piano,tea"
    parts = reservation["processors"][1]["children"]
    assert [(part["iteration"], part["status"]) for part in parts] == [(0, "COMPLETED"), (1, "FAILED")]


def test_a_choice_shows_its_branch_and_a_success_keeps_no_body(stored):
    for order in (order for order in ORDERS if order.succeeds):
        placing = find(stored, order.id, "place-order")
        (branch,) = placing["processors"][2]["children"]
        assert branch["processorType"] == ("when" if order.tier == "gold" else "otherwise")
        assert placing["inputBody"] is None


def test_every_step_is_a_node_of_its_diagram(server, stored):
    def ids(items, key):
        return {name for item in items for name in {item[key], *ids(item.get("children") or [], key)}}

    diagrams = {
        content_hash: server.get(f"/diagrams/{content_hash}")
        for content_hash in {each["diagramContentHash"] for each in stored}
    }
    assert sorted(diagram["routeId"] for diagram in diagrams.values()) == sorted(APPLICATIONS)
    for each in stored:
        assert ids(each["processors"], "processorId") <= ids(diagrams[each["diagramContentHash"]]["nodes"], "id")


def test_the_catalog_has_every_route_even_the_idle_one(server, shop):
    def routes():
        return {
            (application["slug"], application["health"], route["routeId"], route["exchangeCount"], route["routeState"])
            for application in server.get("/catalog")
            for route in application["routes"]
        }

    counts = Counter(run.route for run in RUNS)
    expected = {(APPLICATIONS[route], "live", route, count, "Started") for route, count in counts.items()}
    expected.add(("storefront", "live", "refund-order", 0, "Started"))
    # After a restart, states may have to wait for a heartbeat.
    with suppress(TimeoutError):
        wait_until(lambda: routes() == expected, "the catalog", timeout=45, interval=0.5)
    assert routes() == expected


def test_agents_report_metrics_and_their_shutdown(server, shop):
    """Comes last, because it closes the shop."""
    assert shop.stop() == 0
    server.wait_until_stored()

    agents = server.get("/agents", status="SHUTDOWN")
    assert sorted(agent["applicationId"] for agent in agents) == ["storefront", "warehouse"]
    for agent in agents:
        series = server.get(f"/agents/{agent['instanceId']}/metrics")["metrics"]
        values = {name: {point["value"] for point in points} - {None} for name, points in series.items()}
        assert min(values["jvm.memory.heap.used"]) > 0
        assert values["wadi.agent.dropped"] == {0}
    assert server.scalar("SELECT count() FROM executions") == len(RUNS)
