"""The Compose files, as Compose itself reads them. No container is started."""

import json
import os
import subprocess
from tempfile import NamedTemporaryFile

import pytest
import yaml

from tests.harness.build import REPOSITORY
from tests.harness.commands import output_of
from tests.harness.postgres import OWNER, Postgres
from tests.harness.wadi import run_wadi

PASSWORDS = {name: f"chosen-{name}" for name in ("CLICKHOUSE_PASSWORD", "POSTGRES_PASSWORD", "SHOP_PASSWORD")}
BASE, WITH_KAFKA = ["compose.yaml"], ["compose.yaml", "compose.kafka.yaml"]


def configure(files, passwords):
    options = [word for name in files for word in ("-f", REPOSITORY / "deploy" / name)]
    # An empty file stands in for a deploy/.env that the developer may have.
    with NamedTemporaryFile() as empty:
        command = ["docker-compose", "--env-file", empty.name, *options, "config"]
        environment = {"PATH": os.environ["PATH"], **passwords}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module", params=[BASE, WITH_KAFKA], ids=["base", "with Kafka"])
def services(request):
    return yaml.safe_load(output_of(configure(request.param, PASSWORDS)))["services"]


def test_every_published_port_is_on_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]

    assert {port["host_ip"] if isinstance(port, dict) else port.partition(":")[0] for port in ports} == {"127.0.0.1"}
    assert not any("network_mode" in service for service in services.values())


def test_every_password_is_the_users_own(services):
    variables = [pair for service in services.values() for pair in service.get("environment", {}).items()]
    passwords = {value for name, value in variables if "PASSWORD" in name}

    assert passwords
    assert passwords <= set(PASSWORDS.values())


@pytest.mark.parametrize("missing", PASSWORDS)
def test_no_password_has_a_default(missing):
    result = configure(WITH_KAFKA, {name: value for name, value in PASSWORDS.items() if name != missing})

    assert result.returncode != 0
    assert "deploy/.env" in result.stderr


def test_wadi_knows_each_variable_that_it_is_given(services, tmp_path):
    keys = [line.split("`")[1] for line in output_of(run_wadi("settings", cwd=tmp_path)).splitlines()[2:]]
    known = {"WADI_" + key.upper().replace(".", "_").replace("-", "_") for key in keys}

    assert {name for name in services["wadi"]["environment"] if name.startswith("WADI_")} <= known


def test_the_sample_database_offers_what_its_connector_names(tmp_path):
    config = json.loads((REPOSITORY / "deploy/sample/connectors/shop.json").read_text())["config"]
    with Postgres(tmp_path) as postgres:
        address = f"host=127.0.0.1 port={postgres.port} user={OWNER} dbname=postgres"
        script = ["--set", "ON_ERROR_STOP=1", "--file", REPOSITORY / "deploy/sample/shop.sql"]
        subprocess.run([postgres.programs / "psql", address, *script], env=PASSWORDS, check=True)

        with postgres.connect() as connection:
            readable = connection.execute(
                """SELECT table_name FROM information_schema.table_privileges
                   JOIN pg_publication_tables ON tablename = table_name JOIN pg_authid ON rolname = grantee
                   WHERE pubname = %s AND grantee = %s AND rolreplication AND rolpassword IS NOT NULL ORDER BY 1""",
                [config["publication.name"], config["database.user"]],
            )
            assert [row["table_name"] for row in readable] == ["customers", "orders"]
