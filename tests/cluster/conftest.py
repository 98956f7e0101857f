from contextlib import ExitStack

import pytest

from tests.harness.fleet import Fleet
from tests.harness.proxy import FaultProxy


@pytest.fixture
def fleet(tmp_path, cluster):
    with Fleet(tmp_path, cluster) as servers:
        yield servers


@pytest.fixture
def proxies(cluster):
    """One in front of each shard."""
    with ExitStack() as stack:
        yield [stack.enter_context(FaultProxy(server.port)) for server in cluster.servers]


@pytest.fixture
def proxied(fleet, proxies):
    """A Wadi, not yet started, that reaches the shards through those."""
    return fleet.create({"clickhouse.url": ",".join(proxy.url for proxy in proxies)})
