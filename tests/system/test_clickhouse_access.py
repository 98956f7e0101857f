"""TLS, credentials and connection reuse on the way to a ClickHouse server."""

import ssl
import subprocess
from xml.sax.saxutils import escape

import pytest

from tests.harness.clickhouse import ClickHouseServer
from tests.harness.commands import failure_of
from tests.harness.proxy import Fault, FaultProxy
from tests.harness.records import execution
from tests.harness.waiting import wait_until

CREDENTIALS = {"clickhouse.user": "lander", "clickhouse.password": "p@ss:w/rd &x"}


def certificate(directory, subject):
    """A self-signed certificate's file, and a server context that presents it."""
    key, public = directory / "key.pem", directory / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    command += [
        "-keyout",
        key,
        "-out",
        public,
        "-days",
        "1",
        "-subj",
        "/CN=test",
        "-addext",
        f"subjectAltName={subject}",
    ]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(public, key)
    return public, context


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A ClickHouse on which `lander` needs its password."""
    directory = tmp_path_factory.mktemp("guarded")
    password = escape(CREDENTIALS["clickhouse.password"])
    users = f"""<clickhouse>
        <profiles><default/></profiles>
        <users>
            <default><password/><profile>default</profile></default>
            <lander><password>{password}</password><profile>default</profile></lander>
        </users>
    </clickhouse>"""
    (directory / "users.xml").write_text(users)
    with ClickHouseServer(directory, extra_config=f"<users_config>{directory}/users.xml</users_config>") as server:
        yield server


def test_records_are_stored_over_tls_with_credentials(embedded_fleet, guarded, tmp_path):
    trusted, context = certificate(tmp_path, "IP:127.0.0.1")
    with FaultProxy(guarded.port, context) as proxy:
        wadi = embedded_fleet.start({"clickhouse.url": proxy.url, "clickhouse.ca-file": trusted} | CREDENTIALS)

        wadi.store(execution())

        assert wadi.scalar("SELECT count() FROM executions") == 1
    assert [request.target for request in proxy.requests if "password" in request.target] == []


def test_a_wrong_password_is_reported_and_not_shown(embedded_fleet, guarded):
    wadi = embedded_fleet.create({"clickhouse.url": guarded.url} | CREDENTIALS | {"clickhouse.password": "mistyped"})

    message = failure_of(wadi.cli("init"))

    assert "password" in message
    assert "mistyped" not in message


def test_a_password_in_the_url_stays_out_of_logs_and_answers(embedded_fleet, proxy):
    proxy.inject(Fault.DROP_REQUEST, times=None)
    wadi = embedded_fleet.start({"clickhouse.url": proxy.url.replace("//", "//lander:hunter2@")})
    wadi.send(execution())
    error = wait_until(lambda: wadi.get("/status")["lastError"], "an error")

    assert "hunter2" not in f"{error}{wadi.api.get('/health').text}{wadi.log()}"


@pytest.mark.parametrize(("subject", "trusted"), [("IP:127.0.0.1", False), ("DNS:other.example", True)])
def test_nothing_is_sent_to_a_server_with_the_wrong_certificate(embedded_fleet, guarded, tmp_path, subject, trusted):
    file, context = certificate(tmp_path, subject)
    trust = {"clickhouse.ca-file": file} if trusted else {}
    with FaultProxy(guarded.port, context) as proxy:
        wadi = embedded_fleet.create({"clickhouse.url": proxy.url} | trust | CREDENTIALS)

        assert "certificate" in failure_of(wadi.cli("init"))
        assert proxy.requests == []


def test_connections_are_reused(http_fleet, proxy):
    wadi = http_fleet.start({"clickhouse.url": proxy.url})

    for _ in range(20):
        wadi.store(execution())

    assert len({request.sender_port for request in proxy.requests}) < len(proxy.requests) / 4
