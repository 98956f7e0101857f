"""Creating tables on every server, and refusing a cluster that is not the one that holds the data."""

import pytest

from tests.cluster.shards import assert_spread_by
from tests.harness.cluster import ClickHouseCluster
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import Fleet
from tests.harness.proxy import Fault
from tests.harness.records import execution
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.waiting import wait_until
from tests.harness.zookeeper import ZooKeeper


def names(server, wadi):
    return server.tuples(
        f"SELECT database, name FROM system.tables WHERE database LIKE '%{wadi.database}' ORDER BY 1, 2"
    )


def test_a_creation_that_was_cut_short_is_resumed(proxied, proxies, cluster):
    for skipped in (0, 3, 20):
        rule = proxies[1].inject(Fault.REFUSE, lambda request: "CREATE " in request.text, skip=skipped)
        assert "status 503" in failure_of(proxied.cli("init"))
        assert rule.hits
    assert names(cluster.servers[0], proxied) != names(cluster.servers[1], proxied)
    records = recent_records(50)

    proxied.start().store(*records)

    assert names(cluster.servers[0], proxied) == names(cluster.servers[1], proxied)
    assert_matches_recount(proxied, records)


def test_settings_that_do_not_describe_the_cluster_are_refused(fleet, cluster):
    first, second = (server.url for server in cluster.servers)
    for settings, cause in [
        ({"clickhouse.url": first}, f"lacks the URL of its member {cluster.servers[1].relay}"),
        ({"clickhouse.url": f"{first},{second},{first}"}, "exactly one member"),
        ({"clickhouse.cluster": "other"}, "does not know it"),
        ({"clickhouse.cluster": ""}, "need clickhouse.cluster"),
        ({"clickhouse.url": ""}, "needs clickhouse.url"),
    ]:
        assert cause in failure_of(fleet.create(settings).cli("init"))


def test_tables_of_one_server_and_of_a_cluster_are_not_taken_for_each_other(fleet, cluster):
    alone = {"clickhouse.url": cluster.servers[0].url, "clickhouse.cluster": ""}
    for made_with, opened_with, cause in [(alone, {}, "is not Distributed("), ({}, alone, "set clickhouse.cluster")]:
        wadi = fleet.create(made_with)
        output_of(wadi.cli("init"))

        assert cause in fleet.create(opened_with | {"tenant": wadi.settings["tenant"]}).refusal_to_start()


def test_a_shard_that_has_moved_or_lost_its_data_stops_the_start(fleet, cluster):
    wadi, second = fleet.create(), cluster.servers[1]
    output_of(wadi.cli("init"))

    second.execute(f"ALTER DATABASE _shard_{wadi.database} MODIFY COMMENT 'shard 2 of 3'")
    assert "holds shard 2 of 3" in wadi.refusal_to_start()

    for database in (wadi.database, f"_shard_{wadi.database}"):
        second.execute(f"DROP DATABASE {database} SYNC")
    assert "has lost its share" in wadi.refusal_to_start()

    second.execute(f"CREATE DATABASE _shard_{wadi.database}")
    wadi.start().store(*[execution() for _ in range(30)])
    assert_spread_by(cluster, wadi.database, "direct_executions", "identity")


@pytest.fixture(scope="module")
def zookeeper(tmp_path_factory):
    with ZooKeeper(tmp_path_factory.mktemp("zookeeper")) as server:
        yield server


def replicas(server, wadi):
    query = f"SELECT engine, total_replicas FROM system.replicas WHERE database = '_shard_{wadi.database}'"
    return server.tuples(query)


def test_replicated_tables_are_accepted_and_recognised(tmp_path, zookeeper):
    """These servers have no port for replication, so the tables stay read-only, and the first insert never ends."""
    inserts = "SELECT count() FROM system.processes WHERE query LIKE 'INSERT INTO%schema_migrations%'"
    with ClickHouseCluster(tmp_path, zookeeper_port=zookeeper.port) as cluster, Fleet(tmp_path, cluster) as fleet:
        wadi = fleet.create()
        for starts in (1, 2):
            wadi.launch()
            wait_until(lambda starts=starts: cluster.scalar(inserts) == starts, "the schema to be complete")
            wadi.kill()

        for server in cluster.servers:
            found = replicas(server, wadi)
            assert len(found) == sum(database.startswith("_shard_") for database, _ in names(server, wadi))
            assert set(found) == {(f"Replicated{kind}MergeTree", 1) for kind in ("", "Replacing", "Aggregating")}


def test_a_second_replica_joins_the_first_and_is_not_read_until_it_has_caught_up(tmp_path, zookeeper):
    cluster = ClickHouseCluster(tmp_path, shards=1, replicas=2, zookeeper_port=zookeeper.port)
    with cluster, Fleet(tmp_path, cluster) as fleet:
        wadi = fleet.create()

        assert "TABLE_IS_READ_ONLY" in failure_of(wadi.cli("init"))

        assert replicas(cluster.servers[1], wadi) == [("ReplicatedReplacingMergeTree", 2)]
        assert names(cluster.servers[1], wadi) == [(f"_shard_{wadi.database}", "schema_migrations")]
