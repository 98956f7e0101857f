"""Tokens from their creation to their revocation, signing in, and the audit log."""

import json
import re

import pytest

from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import Fleet
from tests.harness.records import execution
from tests.harness.wadi import bearer, run_wadi


@pytest.fixture(scope="module")
def server(shared_embedded_wadi):
    shared_embedded_wadi.token = shared_embedded_wadi.create_token("admin", "--name", "operations")
    return shared_embedded_wadi


def id_of(token):
    return token.split("_")[1]


def audit_of(wadi):
    return [json.loads(line) for line in (wadi.data_dir / "audit.log").read_text().splitlines()]


def sign_in(server, token):
    """The Set-Cookie header, and the headers of a browser that has taken it."""
    cookie = server.api.post("/session", headers=bearer(token)).expect(200).headers["Set-Cookie"]
    return cookie, {"Authorization": None, "Cookie": f"other=1; {cookie.partition(';')[0]}"}


def test_the_first_token_closes_the_server_and_revoking_the_last_does_not_open_it(embedded_fleet):
    wadi = embedded_fleet.start()
    assert "owner" in wadi.api.post("/tokens", {"role": "admin"}).expect(403).json()["error"]
    assert wadi.get("/session")["open"]

    printed = wadi.cli("token", "create", "--role", "viewer")
    assert re.fullmatch(r"wadi_[0-9a-f]{12}_[0-9a-f]{64}\n", printed.stdout)
    token = printed.stdout.strip()
    wadi.api.get("/status").expect(401)
    wadi.crash_and_restart().api.get("/status", headers=bearer(token)).expect(200)

    output_of(wadi.cli("token", "revoke", id_of(token)))
    for _ in ("serving", "restarted"):
        wadi.api.get("/status", headers=bearer(token)).expect(401)
        wadi.api.get("/status").expect(401)
        wadi.crash_and_restart()


def test_tokens_are_made_and_checked_while_clickhouse_is_away(tmp_path, own_clickhouse):
    own_clickhouse.kill()
    with Fleet(tmp_path, own_clickhouse) as fleet:
        wadi = fleet.create()
        wadi.token = wadi.create_token("agent")
        wadi.start().send(execution())

        wadi.api.post("/data/executions", execution(), headers=bearer(wadi.token[:-1])).expect(401)
        assert [(act["by"], act["note"]) for act in audit_of(wadi)] == [("owner", f"created {id_of(wadi.token)}")]


def test_no_secret_is_stored_listed_or_logged_and_no_file_is_open_to_others(server):
    token = server.create_token("agent", "--name", "checkout pods", "--application", "shop")
    listing = output_of(server.cli("token", "list"))
    files = [path for path in server.data_dir.rglob("*") if not path.is_symlink()]

    assert re.search(rf"{id_of(token)} +agent .* shop +checkout pods\n", listing)
    secret = token.rpartition("_")[2]
    assert secret not in listing + output_of(server.cli("token", "list", "--json")) + server.log()
    assert [path for path in server.data_dir.iterdir() if path.is_file() and secret in path.read_text()] == []
    assert [path for path in files if path.exists() and path.stat().st_mode & 0o077] == []


def test_the_owner_needs_no_token_and_a_remote_command_does(server, tmp_path):
    def remote(*arguments, **environment):
        return run_wadi("sql", "SELECT 7", "--server", server.url, *arguments, cwd=tmp_path, environment=environment)

    assert output_of(server.cli("sql", "SELECT 7")) == "7\n"
    assert output_of(remote(WADI_TOKEN=server.token)) == output_of(remote("--token", server.token)) == "7\n"
    assert "WADI_TOKEN" in failure_of(remote())
    assert "role admin" in failure_of(remote(WADI_TOKEN=server.create_token("viewer")))


def test_the_owners_port_and_secret_serve_only_each_other(server, tmp_path):
    url, secret = (server.data_dir / "owner-access").read_text().split()

    server.api.get("/status", headers=bearer(secret)).expect(401)
    assert "unknown" in failure_of(run_wadi("status", "--server", url, "--token", server.token, cwd=tmp_path))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create", "--role", "root"], "agent, viewer or admin"),
        (["create", "--role", "viewer", "--application", "shop"], "only an agent"),
        (["create", "--role", "agent", "--application", ""], "empty"),
        (["create", "--role", "agent", "--name", "two\nlines"], "one line"),
        (["revoke", "nothing"], "no such token"),
    ],
)
def test_a_wrong_token_command_names_its_cause(server, arguments, cause):
    assert cause in failure_of(server.cli("token", *arguments))


@pytest.mark.parametrize(("content", "cause"), [("", "damaged"), ('{"version": 2}', "newer Wadi")])
def test_an_unreadable_token_file_stops_the_server(embedded_fleet, content, cause):
    wadi = embedded_fleet.create()
    wadi.data_dir.mkdir()
    (wadi.data_dir / "tokens").write_text(content)

    assert cause in wadi.refusal_to_start()


def test_a_cookie_ends_with_signing_out_or_with_its_token(server):
    token = server.create_token("viewer")
    (cookie, first), (_, second) = sign_in(server, token), sign_in(server, token)
    assert {"HttpOnly", "SameSite=Strict"} <= set(cookie.split("; "))
    assert token.rpartition("_")[2] not in cookie
    assert "Set-Cookie" not in server.api.post("/session", headers=first).expect(200).headers

    server.api.request("DELETE", "/session", headers=first).expect(204)
    server.api.get("/status", headers=first).expect(401)
    server.api.get("/status", headers=second).expect(200)
    output_of(server.cli("token", "revoke", token))
    server.api.get("/status", headers=second).expect(401)


def test_another_site_cannot_use_the_cookie(server):
    _, browser = sign_in(server, server.token)

    server.api.post("/sql", {"query": "SELECT 1"}, headers=browser | {"Origin": server.url}).expect(200)
    server.api.post("/sql", {"query": "SELECT 1"}, headers=browser | {"Origin": "http://127.0.0.1:1"}).expect(403)


def test_administrative_acts_are_logged_and_reading_is_not(server):
    viewer = server.create_token("viewer")
    before = len(audit_of(server))

    server.query("SELECT 'password=hunter2', 'a\nb'", "TSV")
    server.get("/catalog")
    server.send(execution())
    server.api.request("DELETE", "/catalog/shop", headers=bearer(viewer)).expect(403)
    output_of(server.cli("token", "revoke", viewer))

    query, *others = audit_of(server)[before:]
    assert [query[name] for name in ("by", "name", "from")] == [id_of(server.token), "operations", "127.0.0.1"]
    assert "SELECT 'password=***" in query["body"]
    assert [(act["by"], act["method"], act["target"], act["status"]) for act in others] == [
        (id_of(viewer), "DELETE", "/api/v1/catalog/shop", 403),
        ("owner", "DELETE", f"/api/v1/tokens/{id_of(viewer)}", 204),
    ]
    assert f'"target":"/api/v1/tokens/{id_of(viewer)}"' in server.log()
    assert 'wadi_access_refusals_total{status="403"}' in server.http.get("/metrics", headers=bearer(server.token)).text
