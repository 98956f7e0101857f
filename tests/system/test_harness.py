"""The faults that other tests rely on really happen."""

import pytest

from tests.harness.client import CONNECTION_ERRORS, Client
from tests.harness.proxy import Fault, is_insert
from tests.harness.records import unique
from tests.harness.waiting import wait_until


@pytest.fixture
def table(clickhouse):
    name = unique("default.numbers_")
    clickhouse.execute(f"CREATE TABLE {name} (n UInt64) ENGINE = MergeTree ORDER BY n")
    return name


def test_clickhouse_keeps_its_rows_through_a_kill(own_clickhouse):
    own_clickhouse.execute("CREATE DATABASE kept")
    own_clickhouse.execute("CREATE TABLE kept.numbers ENGINE = MergeTree ORDER BY number AS SELECT * FROM numbers(7)")

    own_clickhouse.crash_and_restart()

    assert own_clickhouse.scalar("SELECT count() FROM kept.numbers") == 7


def test_a_paused_clickhouse_answers_only_afterwards(own_clickhouse):
    with own_clickhouse.paused(), pytest.raises(TimeoutError):
        Client(own_clickhouse.url, timeout=0.3).get("/ping")

    assert own_clickhouse.scalar("SELECT 1") == 1


@pytest.mark.parametrize(
    ("fault", "rows_before_release", "rows_after_release"),
    [(Fault.DROP_REQUEST, 0, 0), (Fault.DROP_REPLY, 1, 1), (Fault.HOLD_REQUEST, 0, 1), (Fault.HOLD_REPLY, 1, 1)],
)
def test_the_proxy_hides_the_outcome_of_an_insert(
    clickhouse, proxy, table, fault, rows_before_release, rows_after_release
):
    def rows():
        return clickhouse.scalar(f"SELECT count() FROM {table}")

    rule = proxy.inject(fault, is_insert)
    assert Client(proxy.url).post("/", b"SELECT 1").text == "1\n"

    with pytest.raises(CONNECTION_ERRORS):
        Client(proxy.url, timeout=0.5).post("/", f"INSERT INTO {table} SELECT 1".encode())
    wait_until(lambda: rows() == rows_before_release, "the insert")
    rule.release()
    wait_until(lambda: rule.finished, "the proxy")

    assert rows() == rows_after_release
