"""What it takes to serve beyond loopback, and TLS."""

import ssl

import pytest

from tests.harness.client import CONNECTION_ERRORS, Client
from tests.harness.commands import failure_of, output_of
from tests.harness.records import execution
from tests.harness.tls import make_certificate
from tests.harness.wadi import run_wadi

EVERYWHERE = "0.0.0.0:0"


@pytest.fixture
def tls(tmp_path):
    certificate, key = make_certificate(tmp_path)
    return {"server.tls-cert": certificate, "server.tls-key": key}


def test_the_refusal_names_what_is_missing(embedded_fleet, tls):
    wadi = embedded_fleet.create()

    def missing(settings, address=EVERYWHERE):
        wadi.settings, wadi.listen = settings, address
        refusal = wadi.refusal_to_start()
        return [need for need in ("a token", "TLS") if need in refusal]

    assert missing({}) == ["a token", "TLS"]
    assert missing(tls) == ["a token"]
    assert missing({"server.tls-proxy": "true"}) == ["a token"]
    assert missing({"server.tls-proxy": "true"}, "127.0.0.1:0") == ["a token"]
    token = wadi.create_token("admin")
    assert missing({}) == ["TLS"]
    output_of(wadi.cli("token", "revoke", token))
    assert missing(tls) == ["a token"]


def test_a_server_with_tls_and_a_token_serves_every_address(embedded_fleet, tls, tmp_path):
    wadi = embedded_fleet.create(tls)
    wadi.listen, wadi.token = EVERYWHERE, wadi.create_token("admin")
    wadi.start().store(*(execution() for _ in range(5000)))

    assert wadi.url.startswith("https://")
    assert wadi.api.get("/status", headers={"Host": "wadi.example", "Origin": "https://wadi.example"}).status == 200
    assert wadi.api.get("/search/executions/export").expect(200).text.count("\n") > 5000
    assert wadi.api.post("/session").headers["Set-Cookie"].endswith("; Secure")
    with pytest.raises(CONNECTION_ERRORS):
        Client(f"http://127.0.0.1:{wadi.port}").get("/api/v1/health")

    count = ["sql", "SELECT count() FROM executions"]
    remote = [*count, "--server", wadi.url, "--token", wadi.token]
    assert output_of(wadi.cli(*count)) == "5000\n"
    assert output_of(run_wadi(*remote, "--ca-file", tls["server.tls-cert"], cwd=tmp_path)) == "5000\n"
    assert "certificate" in failure_of(run_wadi(*remote, cwd=tmp_path))
    assert wadi.stop() == 0


def test_behind_a_declared_proxy_browsers_are_taken_to_use_https(embedded_fleet):
    wadi = embedded_fleet.create({"server.tls-proxy": "true"})
    wadi.token = wadi.create_token("viewer")
    wadi.start()

    rewritten_host = {"Origin": "https://wadi.example", "Sec-Fetch-Site": "same-origin"}
    assert wadi.api.post("/session", headers=rewritten_host).expect(200).headers["Set-Cookie"].endswith("; Secure")
    wadi.api.post("/session", headers={"Host": "wadi.example", "Origin": "https://other.example"}).expect(403)


def test_a_renewed_certificate_is_served_and_half_a_renewal_is_not(embedded_fleet, tls, tmp_path):
    wadi = embedded_fleet.start(tls)
    old = tls["server.tls-cert"].read_text()
    certificate, key = make_certificate(tmp_path, "renewed")

    certificate.replace(tls["server.tls-cert"])
    assert ssl.get_server_certificate(("127.0.0.1", wadi.port)) == old
    key.replace(tls["server.tls-key"])
    assert ssl.get_server_certificate(("127.0.0.1", wadi.port)) == tls["server.tls-cert"].read_text()


def test_unusable_tls_settings_are_named(embedded_fleet, tls, tmp_path):
    _, other_key = make_certificate(tmp_path, "other")

    for change, cause in [
        ({"server.tls-key": other_key}, "is not the unencrypted PEM key"),
        ({"server.tls-cert": other_key}, "PEM certificate"),
        ({"server.tls-cert": tmp_path / "absent.pem"}, "absent.pem"),
        ({"server.tls-key": ""}, "set both"),
        ({"server.tls-proxy": "maybe"}, "true or false"),
    ]:
        assert cause in embedded_fleet.create(tls | change).refusal_to_start()
