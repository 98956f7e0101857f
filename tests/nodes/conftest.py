import pytest

from tests.harness.fleet import Fleet
from tests.harness.nodes import SharedServices


@pytest.fixture
def node_fleet(tmp_path, broker, clickhouse):
    """Its servers are pairs of nodes, on the one ClickHouse server that `proxy` leads to."""
    with Fleet(tmp_path, SharedServices(broker, clickhouse)) as servers:
        yield servers


@pytest.fixture
def pair(node_fleet):
    return node_fleet.start()
