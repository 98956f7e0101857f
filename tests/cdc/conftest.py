"""Servers start when a module first needs them. Each test has a database, a user and topics of its own."""

import socket
from contextlib import ExitStack

import pytest

from tests.cdc.imports import Import
from tests.cdc.sites import Site
from tests.harness.connect import Connect
from tests.harness.fleet import Fleet
from tests.harness.kafka import Kafka
from tests.harness.mysql import MariaDb, MySql
from tests.harness.postgres import Postgres


@pytest.fixture(scope="module")
def postgres15(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres"), 15) as server:
        yield server


@pytest.fixture(scope="module")
def postgres18(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres"), 18) as server:
        yield server


@pytest.fixture(scope="module")
def mysql(tmp_path_factory):
    with MySql(tmp_path_factory.mktemp("mysql")) as server:
        yield server


@pytest.fixture(scope="module")
def mariadb(tmp_path_factory):
    with MariaDb(tmp_path_factory.mktemp("mariadb")) as server:
        yield server


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker


@pytest.fixture(scope="module")
def connect(tmp_path_factory, kafka):
    with Connect(tmp_path_factory.mktemp("connect"), kafka) as worker:
        yield worker


@pytest.fixture(scope="module")
def closed_port():
    """Refuses connections, and is held so that nobody else listens there."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def site(request, tmp_path, clickhouse):
    """Chosen with `sites.on`. PostgreSQL 18 and MySQL are copied to a ClickHouse server, the others to the embedded."""
    mode, server_name = request.param.split("-")
    server = request.getfixturevalue(server_name)
    worker = request.getfixturevalue("connect") if mode == "kafka" else None
    with ExitStack() as stack:
        source = server.create_database()
        if isinstance(server, Postgres):
            stack.enter_context(source)
        if worker:
            stack.callback(lambda: (worker if worker.running else worker.start()).delete_connectors())
        remote = server_name in ("postgres18", "mysql") or request.node.get_closest_marker("clickhouse_server")
        yield Site(source, stack.enter_context(Fleet(tmp_path, clickhouse if remote else None)), worker, clickhouse)


@pytest.fixture
def table(shared_wadi, tmp_path):
    """A table of the test's own for `wadi cdc import`."""
    return Import(shared_wadi, tmp_path)
