"""Where rows go on two shards, and that each is stored once. `pytest --sharded -k http` runs the API tests there."""

import pytest

from tests.cdr import calls
from tests.cluster.shards import assert_spread_by, counts
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import Fleet
from tests.harness.proxy import Fault
from tests.harness.records import DAY, execution, now_ms
from tests.harness.recount import assert_matches_recount
from tests.harness.traffic import recent_records
from tests.harness.waiting import wait_until


def inserts_into(table):
    return lambda request: "INSERT INTO" in request.text and f".`{table}` (" in request.text


def test_records_go_to_the_shard_of_their_identity_and_count_once(wadi, cluster):
    records, made = recent_records(400, span_ms=2 * DAY), [calls.call() for _ in range(50)]
    for part in (records[:250], records[250:], records):
        wadi.store(*part)
        wadi.store(*made, feed="cdr")

    assert_matches_recount(wadi, records)
    assert calls.stored_ids(wadi) == sorted(record["raw_id"] for record in made)
    for table in ("direct_executions", "tracked_executions", "step_payloads"):
        assert_spread_by(cluster, wadi.database, table, "identity")
    assert_spread_by(cluster, calls.database(wadi), "cdr_records", "cdr_id")
    sizes = {(entry["database"], entry["table"]): entry["rows"] for entry in wadi.get("/storage")["tables"]}
    assert sizes[wadi.database, "direct_executions"] == sum(counts(cluster, wadi.database, "direct_executions"))


@pytest.mark.parametrize("shard", [0, 1])
@pytest.mark.parametrize("fault", [Fault.DROP_REQUEST, Fault.DROP_REPLY])
def test_an_insert_that_fails_on_one_shard_is_completed_and_not_repeated(proxied, proxies, shard, fault):
    tables = ("direct_executions", "tracked_executions", "step_payloads")
    rules = [proxies[shard].inject(fault, inserts_into(table), times=2) for table in tables]
    records = recent_records(200, span_ms=DAY)

    proxied.start().store(*records)

    assert [len(rule.hits) for rule in rules] == [2, 2, 2]
    assert_matches_recount(proxied, records)
    assert proxied.scalar("SELECT count() - uniqExact(identity, place) FROM step_payloads") == 0


def test_an_insert_that_reaches_its_shard_after_its_retry_adds_nothing(proxied, proxies):
    proxied.start()
    late = proxies[1].inject(Fault.HOLD_REQUEST, inserts_into("direct_executions"))
    records = recent_records(100)
    proxied.send(*records)
    wait_until(lambda: late.hits, "the insert")
    proxied.crash_and_restart().wait_until_stored()

    late.release()
    wait_until(lambda: late.finished, "the late insert")

    assert_matches_recount(proxied, records)


def test_during_a_shards_outage_queries_fail_and_records_wait(tmp_path, own_cluster):
    before, during = recent_records(100), recent_records(100, seed=2)
    with Fleet(tmp_path, own_cluster) as fleet:
        wadi = fleet.start()
        wadi.store(*before)
        for server in own_cluster.servers:
            server.kill()
            wadi.send(*during)

            for answer in (
                wadi.api.get("/search/executions"),
                wadi.api.get("/storage"),
                wadi.api.post("/sql", {"query": "SELECT count() FROM executions"}),
            ):
                assert "a shard of the cluster shards does not answer" in answer.expect(503).json()["error"]
            wait_until(lambda: wadi.api.get("/health").status == 503, "the outage to show")
            assert "does not answer" in failure_of(wadi.cli("backup", tmp_path / "backup"))

            server.start()
            wadi.wait_until_stored()
            assert_matches_recount(wadi, before + during)


def test_queries_move_to_another_url(proxied, proxies):
    proxied.start().store(*[execution() for _ in range(20)])

    for proxy in proxies:
        refusals = proxy.inject(Fault.REFUSE, times=None)
        assert proxied.scalar("SELECT count() FROM executions") == 20
        assert refusals.hits
        refusals.release()


def test_a_dismissal_that_one_shard_missed_is_finished(proxied, proxies, cluster):
    proxied.start().store(*[execution(applicationId=name) for name in ("gone", "kept") for _ in range(30)])
    refusals = proxies[1].inject(Fault.REFUSE, lambda request: "DELETE FROM" in request.text, times=None)

    def left():
        return counts(cluster, proxied.database, "direct_executions", "application_id = 'gone'")

    proxied.api.request("DELETE", "/catalog/gone").expect(503)
    assert left()[0] == 0 < left()[1]
    proxied.kill()
    refusals.release()
    proxied.start()

    wait_until(lambda: left() == [0, 0], "the rest to be deleted")
    assert proxied.scalar("SELECT count() FROM executions") == 30


def test_a_shorter_retention_that_one_shard_missed_is_applied_again(proxied, proxies):
    proxied.start().store(*[execution(startTime=now_ms() - age * DAY) for age in (1, 20) for _ in range(30)])
    proxied.stop()
    proxied.settings["clickhouse.ttl-days"] = 5
    proxies[1].inject(Fault.REFUSE, lambda request: "direct_executions` MODIFY TTL" in request.text)

    failure_of(proxied.cli("retention", "apply", "--yes"))
    assert 30 < int(output_of(proxied.cli("sql", "SELECT count() FROM executions"))) < 60
    output_of(proxied.cli("retention", "apply", "--yes"))

    assert output_of(proxied.cli("sql", "SELECT count() FROM executions")) == "30\n"


def test_tenants_see_nothing_of_each_other(fleet):
    first, second = fleet.start(), fleet.start()
    records = [execution() for _ in range(20)]
    first.store(*records)
    second.store(*records[:5])
    second.api.request("DELETE", "/catalog/shop").expect(204)

    assert [wadi.scalar("SELECT count() FROM executions") for wadi in (first, second)] == [20, 0]
    assert {entry["database"] for entry in second.get("/storage")["tables"]} == {second.database}
    assert second.column("SELECT name FROM system.databases") == [second.database]
    for table in (
        f"{first.database}.executions",
        f"_shard_{first.database}.direct_executions",
        f"cluster('shards', '{first.database}', 'executions')",
        # Its own would be a part that looks like the whole.
        f"_shard_{second.database}.direct_executions",
    ):
        assert "not allowed" in second.api.post("/sql", {"query": f"SELECT * FROM {table}"}).expect(400).text
