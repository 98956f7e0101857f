"""Among several nodes, one runs the connectors."""

import pytest

from tests.cdc.sites import ORDERS
from tests.harness.cdc import Mirror
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import Fleet
from tests.harness.nodes import SharedServices
from tests.harness.waiting import wait_until


@pytest.fixture
def source(postgres15):
    with postgres15.create_database() as database:
        database.execute(ORDERS)
        yield database


def test_a_connector_runs_on_one_node_and_moves_when_that_is_killed(tmp_path, source, broker, clickhouse):
    with Fleet(tmp_path, SharedServices(broker, clickhouse)) as fleet:
        pair = fleet.create()
        first, second = pair.nodes
        first.settings, second.settings = dict(pair.settings), dict(pair.settings)
        on_first = Mirror(first, source, mode="direct").write()
        on_second = Mirror(second, source, mode="direct").write()
        first.start()
        on_first.wait_until_equal("orders")
        second.start()
        wait_until(lambda: first.log().count("runs the connectors") > 1, "the second to join")
        on_first.wait_for_state("running")

        assert on_second.status()["state"] == "elsewhere"
        assert on_second.wait_for_table("orders", "live")["rows"] == 3
        for action in ("verify", "resync"):
            assert first.url in failure_of(second.cli("cdc", action, on_second.name))
        assert "none differ" in output_of(second.cli("cdc", "verify", on_second.name, "--server", first.url))

        first.kill()
        source.execute("UPDATE orders SET quantity = 9 WHERE id = 1; DELETE FROM orders WHERE id = 2")
        on_second.wait_until_equal("orders")
        first.start()
        wait_until(lambda: second.log().count("runs the connectors") > 1, "the first to join")
        assert second.url in on_first.status()["error"]
        on_second.wait_for_state("running")
