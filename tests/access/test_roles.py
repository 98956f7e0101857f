"""Walks the server's own route table, so a new route is tested without being named here."""

import re

import pytest

from tests.harness.client import Client
from tests.harness.wadi import PROTOCOL_HEADER, bearer

# What a route needs where that is not "viewer to GET, admin for the rest". Opening a route means adding it here.
EXCEPTIONS = {
    "anyone": r"GET (/api/v1/health|/\{path\.\.\.\})",
    "agent": r"POST (/api/v1/(data/\w+|agents/(register|\{id\}/(heartbeat|deregister)))|/v1/(traces|logs|metrics))",
    "viewer": r"POST /api/v1/search/executions|(POST|DELETE) /api/v1/session",
    "admin": r"GET /api/v1/(tokens|endpoints|backups/.*)",
}


def needed_role(method, path):
    usual = "viewer" if method == "GET" else "admin"
    return next((role for role, routes in EXCEPTIONS.items() if re.fullmatch(routes, f"{method} {path}")), usual)


@pytest.fixture(scope="module")
def server(shared_embedded_wadi):
    shared_embedded_wadi.token = shared_embedded_wadi.create_token("admin")
    return shared_embedded_wadi


@pytest.fixture(scope="module")
def routes(server):
    return [(route["method"], route["path"]) for route in server.get("/endpoints")]


def walk(server, routes, headers):
    """Each route's refusal, or None where it let the request in."""
    client = Client(server.url, PROTOCOL_HEADER | headers)
    statuses = {route: client.request(route[0], re.sub(r"{.*?}", "x", route[1])).status for route in routes}
    return {route: status if status in (401, 403) else None for route, status in statuses.items()}


def test_the_table_lists_the_described_routes_and_the_others(server, routes):
    described = {(method.upper(), path) for path, item in server.get("/api-docs")["paths"].items() for method in item}

    assert described | {("POST", "/api/v1/cdr/batches"), ("GET", "/{path...}")} <= set(routes)


@pytest.mark.parametrize("role", ["agent", "viewer", "admin"])
def test_each_route_admits_its_roles_and_refuses_the_others(server, routes, role):
    expected = {route: None if role == "admin" or needed_role(*route) in ("anyone", role) else 403 for route in routes}

    assert walk(server, routes, bearer(server.create_token(role))) == expected


@pytest.mark.parametrize("credential", ["none", "wrong secret", "revoked", "made-up cookie", "another scheme"])
def test_each_route_but_the_public_ones_needs_a_valid_token(server, routes, credential):
    revoked = server.create_token("admin")
    server.cli("token", "revoke", revoked).check_returncode()
    headers = {
        "none": {},
        "wrong secret": bearer(server.token[:-1] + "x"),
        "revoked": bearer(revoked),
        "made-up cookie": {"Cookie": f"wadi_session={server.token}"},
        "another scheme": {"Authorization": f"Basic {server.token}"},
    }[credential]

    assert walk(server, routes, headers) == {
        route: None if needed_role(*route) == "anyone" else 401 for route in routes
    }


def test_a_cookie_has_the_role_of_its_token(server, routes):
    signed_in = server.api.post("/session", headers=bearer(server.create_token("viewer"))).expect(200)
    cookie = {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]}
    routes = [route for route in routes if route != ("DELETE", "/api/v1/session")]

    expected = {route: None if needed_role(*route) in ("anyone", "viewer") else 403 for route in routes}
    assert walk(server, routes, cookie) == expected


def test_a_stranger_learns_only_whether_the_server_is_up(server):
    assert server.http.get("/api/v1/health").expect(200).json() == {"status": "UP"}
    assert "components" in server.get("/health")
    assert server.http.get("/api/v1/status").expect(401).headers["WWW-Authenticate"].startswith("Bearer")
    assert server.http.get("/api/v1/no-such-thing").status == 401
    assert server.http.request("HEAD", "/metrics").status == 401
