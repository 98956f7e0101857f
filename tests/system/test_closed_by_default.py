"""Only this machine can talk to Wadi, and a web page in its browser cannot."""

import pytest

from tests.harness.commands import failure_of
from tests.harness.records import execution


@pytest.fixture
def server(shared_embedded_wadi):
    return shared_embedded_wadi


@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0"])
def test_an_address_beyond_loopback_is_refused(embedded_fleet, address):
    assert "loopback" in failure_of(embedded_fleet.create().cli("serve", "--listen", address))


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST", "127.0.0.1", "[::1]"])
def test_loopback_host_names_are_served(server, host):
    assert server.api.get("/status", headers={"Host": f"{host}:{server.port}"}).status == 200


@pytest.mark.parametrize("host", ["rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example"])
@pytest.mark.parametrize("path", ["/api/v1/status", "/api/v1/health", "/metrics", "/"])
def test_a_foreign_host_header_is_refused(server, path, host):
    headers = {"Host": f"{host}:{server.port}", "X-Cameleer-Protocol-Version": "1"}

    assert server.http.get(path, headers=headers).expect(403, 421).json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=["other site", "sandboxed page", "other local port", "fetch metadata"],
)
def test_a_request_from_another_site_is_refused(server, headers):
    before = server.counters()["received"]

    server.api.post("/data/executions", execution(), headers=headers).expect(403)
    server.api.post("/sql", {"query": "SELECT 1"}, headers=headers).expect(403)

    assert server.counters()["received"] == before


def test_a_preflight_grants_nothing(server):
    headers = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}

    assert "Access-Control-Allow-Origin" not in server.api.request("OPTIONS", "/sql", headers=headers).headers


def test_the_servers_own_pages_may_call_it(server):
    headers = {"Origin": server.url, "Sec-Fetch-Site": "same-origin"}

    assert server.api.post("/sql", {"query": "SELECT 1"}, headers=headers).status == 200


def test_the_data_directory_is_closed_to_other_users(server):
    assert server.data_dir.stat().st_mode & 0o077 == 0
