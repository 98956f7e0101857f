"""The shop reports through camel-opentelemetry2 and OTLP over HTTP."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.camel_e2e.journeys import executions, expected_journeys, reported_journeys, wait_for_runs_of
from tests.camel_e2e.orders import APPLICATIONS, make_orders
from tests.camel_e2e.shop import BUILD_AND_START_SECONDS, Shop

pytestmark = pytest.mark.timeout(BUILD_AND_START_SECONDS + 240)

TRACE_ID = "0af7651916cd43dd8448eb211c80319c"
TRACED_ORDER = replace(make_orders(1)[0], id="4800", items=("book", "piano"), trace_id=TRACE_ID)
ORDERS = [*make_orders(28), TRACED_ORDER]
RUNS = [run for order in ORDERS for run in order.runs()]


@pytest.fixture(scope="module")
def route_names(server, tmp_path_factory):
    """Runs the shop to its end. The spans carry no route id, so Wadi names each route by its endpoint."""
    with Shop(tmp_path_factory.mktemp("shop"), "otel", server) as shop:
        shop.place(ORDERS)
        # The exporter's shutdown does not wait for Camel's, so everything must have arrived before.
        wait_for_runs_of(server, ORDERS)
        assert shop.stop() == 0
    server.wait_until_stored()
    return {
        f"http://127.0.0.1:{shop.storefront_port}/orders": "place-order",
        "direct://check-order": "check-order",
        "seda://confirmations": "confirm-order",
        f"http://127.0.0.1:{shop.warehouse_port}/reservations": "reserve-stock",
        "direct://pick-item": "pick-item",
    }


def with_route_ids(found, route_names):
    return [each | {"routeId": route_names[each["routeId"]]} for each in found]


def as_traced(run):
    """camel-opentelemetry2 makes the span after an asynchronous delay a child of the delay's span."""
    return run._replace(steps=run.steps.replace("write-letter send-letter", "write-letter(send-letter)"))


def test_every_execution_is_stored_once_with_its_steps_and_correlation(server, route_names):
    stored = with_route_ids(executions(server), route_names)

    expected = Counter({tuple(map(as_traced, runs)): count for runs, count in expected_journeys(ORDERS).items()})
    assert reported_journeys(stored) == expected
    assert all(each["applicationId"] == APPLICATIONS[each["routeId"]] for each in stored)
    assert server.sql("SELECT * FROM rejects") == []


def test_statistics_count_each_execution_and_step_once(server, route_names):
    for endpoint, route in route_names.items():
        statuses = Counter(run.status for run in RUNS if run.route == route)
        stats = server.get("/search/stats", routeId=endpoint)
        assert (stats["totalCount"], stats["failedCount"]) == (statuses.total(), statuses["FAILED"])

    picks = Counter(run.status for run in RUNS if run.route == "pick-item")
    steps = server.get("/routes/metrics/processors", routeId="direct://pick-item")
    assert {step["processorId"]: (step["totalCount"], step["failedCount"]) for step in steps} == {
        "take-from-shelf": (picks.total(), picks["FAILED"]),
        "label-item": (picks["COMPLETED"], 0),
    }


def test_a_trace_id_finds_a_failure_through_both_applications(server, route_names):
    found = with_route_ids(executions(server, correlationId=TRACE_ID), route_names)

    assert reported_journeys(found) == expected_journeys([TRACED_ORDER])
    (pick,) = (each for each in found if (each["routeId"], each["status"]) == ("pick-item", "FAILED"))
    assert pick["errorMessage"] == pick["processors"][0]["errorMessage"] == "piano is out of stock"
    assert pick["processors"][0]["processorType"] == "process"


def test_the_catalog_has_every_route_that_ran(server, route_names):
    catalog = {
        (application["slug"], route_names[route["routeId"]], route["exchangeCount"])
        for application in server.get("/catalog")
        for route in application["routes"]
    }

    counts = Counter(run.route for run in RUNS)
    assert catalog == {(APPLICATIONS[route], route, count) for route, count in counts.items()}
