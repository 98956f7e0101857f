"""Fixtures for every black-box test.

A test that uses `wadi`, `shared_wadi`, `fleet` or `module_fleet` runs twice: with the embedded ClickHouse and with a
ClickHouse server. `-k embedded` or `-k http` picks one. Those of a few modules run a third time, against two Wadi
nodes, a Kafka broker and two shards; with `--nodes`, every test that can runs that way alone.
"""

import inspect
import re

import pytest

from tests.harness.clickhouse import ClickHouseServer
from tests.harness.cluster import ClickHouseCluster
from tests.harness.fleet import Fleet
from tests.harness.kafka import Kafka
from tests.harness.nodes import SharedServices
from tests.harness.proxy import FaultProxy

ALWAYS_ON_NODES = {"test_execution_members.py", "test_rejects.py", "test_search_results.py"}
# What only a single node has: the files of its spool, its backups, one batch for all that waits, a restart that makes
# it forget which agents are live, and connectors that run wherever they are asked about.
SINGLE_NODE_ONLY = re.compile(
    r"data_dir|spool_damage|backup|restored|batch-size|restart_without_its_agent|test_topics\.py"
)


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=20, help="processes killed in the crash test, over both back ends")
    parser.addoption("--cdc-kills", type=int, default=5, help="times that Wadi is killed under pgbench")
    parser.addoption("--sharded", action="store_true", help="two shards take the place of the `http` back end's server")
    parser.addoption("--nodes", action="store_true", help="run only the back end of two nodes, with all its tests")
    parser.addoption("--node-rounds", type=int, default=1, help="times that each fault hits the two nodes")
    parser.addoption("--seed", type=int, default=1, help="seed of the randomised tests")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if not hasattr(item, "callspec") or item.callspec.params.get("backend") != "nodes":
            return not config.getoption("--nodes")
        applies = not SINGLE_NODE_ONLY.search(item.path.name + inspect.getsource(item.function))
        return applies and (config.getoption("--nodes") or item.path.name in ALWAYS_ON_NODES)

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def seed(request):
    return request.config.getoption("--seed")


@pytest.fixture(scope="session")
def clickhouse(tmp_path_factory):
    """One server for the whole run. Tests that kill or pause a server use `own_clickhouse`."""
    with ClickHouseServer(tmp_path_factory.mktemp("clickhouse")) as server:
        yield server


@pytest.fixture
def own_clickhouse(tmp_path):
    with ClickHouseServer(tmp_path / "clickhouse") as server:
        yield server


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Two shards for the whole run. Tests that kill or pause one use `own_cluster`."""
    with ClickHouseCluster(tmp_path_factory.mktemp("cluster")) as servers:
        yield servers


@pytest.fixture
def own_cluster(tmp_path):
    with ClickHouseCluster(tmp_path / "cluster") as servers:
        yield servers


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """One Kafka broker for the nodes of the whole run."""
    with Kafka(tmp_path_factory.mktemp("broker")) as kafka:
        yield kafka


@pytest.fixture
def proxy(clickhouse):
    """A fault proxy in front of the shared ClickHouse: pass its `url` as `clickhouse.url`."""
    with FaultProxy(clickhouse.port) as fault_proxy:
        yield fault_proxy


@pytest.fixture(scope="module", params=["embedded", "http", "nodes"])
def backend(request):
    """The ClickHouse server to use, or None for the embedded one."""
    if request.param == "nodes":
        return SharedServices(request.getfixturevalue("broker"), request.getfixturevalue("cluster"))
    server = "cluster" if request.config.getoption("--sharded") else "clickhouse"
    return request.getfixturevalue(server) if request.param == "http" else None


@pytest.fixture
def fleet(tmp_path, backend):
    with Fleet(tmp_path, backend) as servers:
        yield servers


@pytest.fixture(scope="module")
def module_fleet(tmp_path_factory, backend):
    with Fleet(tmp_path_factory.mktemp("module"), backend) as servers:
        yield servers


@pytest.fixture
def embedded_fleet(tmp_path):
    with Fleet(tmp_path) as servers:
        yield servers


@pytest.fixture
def http_fleet(tmp_path, clickhouse):
    with Fleet(tmp_path, clickhouse) as servers:
        yield servers


@pytest.fixture
def wadi(fleet):
    """An empty server of the test's own."""
    return fleet.start()


@pytest.fixture(scope="module")
def shared_embedded_wadi(tmp_path_factory):
    """Like `shared_wadi`, for tests of what does not depend on the back end."""
    with Fleet(tmp_path_factory.mktemp("module")) as servers:
        yield servers.start()


@pytest.fixture(scope="module")
def shared_wadi(module_fleet):
    """One server for a module's tests, which keep apart by `unique` names and do not stop it."""
    return module_fleet.start()
