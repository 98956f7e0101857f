"""Health, OpenAPI and Swagger UI."""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

PROMISED = {
    "get": """/health /status /agents /agents/events /agents/{}/metrics /search/executions /executions/{} /search/stats
        /search/stats/timeseries /search/stats/timeseries/by-app /search/stats/timeseries/by-route /search/stats/sla
        /search/stats/punchcard /search/errors/top /routes/metrics/processors /catalog /routes/catalog /diagrams
        /diagrams/{} /logs""",
    "post": """/data/executions /data/diagrams /data/metrics /data/logs /agents/register /agents/{}/heartbeat
        /agents/{}/deregister /search/executions /sql""",
    "delete": "/catalog/{}",
}


@pytest.fixture(scope="module")
def document(shared_embedded_wadi):
    return shared_embedded_wadi.http.get("/api/v1/api-docs").expect(200).json()


def operations(document):
    """Each method with its full path, in which parameters are {}."""
    base = document.get("servers", [{"url": ""}])[0]["url"].rstrip("/")
    return {
        (method, base + re.sub(r"{\w+}", "{}", path)) for path, item in document["paths"].items() for method in item
    }


def test_health_names_its_components_and_needs_no_header(shared_embedded_wadi):
    health = shared_embedded_wadi.http.get("/api/v1/health").expect(200).json()

    assert health["status"] == "UP"
    assert [health["components"][name]["status"] for name in ("clickhouse", "ingestion")] == ["UP", "UP"]


def test_the_api_description_is_valid_openapi(document):
    assert document["openapi"].startswith("3.1")
    assert [error.message for error in OpenAPIV31SpecValidator(document).iter_errors()] == []


def test_every_promised_operation_is_described(document):
    promised = {(method, f"/api/v1{path}") for method, paths in PROMISED.items() for path in paths.split()}

    assert promised - operations(document) == set()


def test_every_described_read_is_served_by_an_empty_server(shared_embedded_wadi, document):
    paths = [path for method, path in operations(document) if method == "get"]
    headers = {"X-Cameleer-Protocol-Version": "1"}

    statuses = {path: shared_embedded_wadi.http.get(path.replace("{}", "x"), headers=headers).status for path in paths}

    # 400 is a missing parameter, and 404 an unknown id.
    allowed = {path: {200, 400, 404} if "{}" in path else {200, 400} for path in paths}
    assert {path: status for path, status in statuses.items() if status not in allowed[path]} == {}


def test_swagger_ui_loads_everything_from_the_server_itself(shared_embedded_wadi):
    page = shared_embedded_wadi.http.get("/api/v1/swagger-ui").expect(200)
    links = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.text)
    addresses = [urljoin(f"{shared_embedded_wadi.url}/api/v1/swagger-ui", link) for link in links]

    assert page.headers.get_content_type() == "text/html"
    assert any(address.endswith(".js") for address in addresses)
    for address in addresses:
        assert address.startswith(f"{shared_embedded_wadi.url}/")
        assert shared_embedded_wadi.http.get(urlsplit(address).path).expect(200).body
