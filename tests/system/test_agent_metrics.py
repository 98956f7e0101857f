"""Metric samples that agents send."""

import pytest

from tests.harness.records import DAY, iso, metric, minutes_ago, now_ms, unique


@pytest.fixture
def name():
    return unique("metric.")


def aggregate(wadi, name, expressions):
    [row] = wadi.tuples(f"SELECT {expressions} FROM agent_metrics WHERE metric_name = '{name}'")
    return row


def test_a_sample_is_stored_under_either_set_of_names(shared_wadi, name):
    instant = minutes_ago(1) + 5
    other_names = {"metricValue": None, "collectedAt": None, "value": -0.25, "timestamp": iso(instant + 1)}

    shared_wadi.store(
        metric(metricName=name, metricValue=1e300, collectedAt=instant, tags={"area": "heap"}),
        metric(metricName=name, **other_names),
        feed="metrics",
    )

    assert shared_wadi.tuples(
        f"""SELECT metric_value, toUnixTimestamp64Milli(collected_at), tags
            FROM agent_metrics WHERE metric_name = '{name}' ORDER BY collected_at"""
    ) == [(1e300, instant, {"area": "heap"}), (-0.25, instant + 1, {})]


# Jackson writes NaN in quotes by default, and bare when told to.
@pytest.mark.parametrize("not_a_number", ["NaN", float("nan")], ids=["quoted", "bare"])
def test_nan_does_not_spoil_an_average(shared_wadi, name, not_a_number):
    start = minutes_ago(1)
    samples = [
        metric(metricName=name, metricValue=value, collectedAt=start + offset)
        for offset, value in enumerate([1, not_a_number, 3])
    ]

    shared_wadi.store(*samples, feed="metrics")

    assert aggregate(shared_wadi, name, "count(), avg(metric_value)") == (3, 2)


def test_a_resent_sample_counts_once_and_its_siblings_all_count(wadi, name):
    sample = metric(metricName=name, tags={"area": "heap"})
    siblings = [sample | {"tags": {"area": "stack"}}, sample | {"instanceId": "node-2"}]

    wadi.store(sample, feed="metrics")
    wadi.restart().store(sample, *siblings, feed="metrics")

    assert aggregate(wadi, name, "count()") == (3,)


def test_a_sample_older_than_the_retention_is_rejected(shared_wadi):
    answer = shared_wadi.api.post("/data/metrics", [metric(), metric(collectedAt=now_ms() - 32 * DAY)]).expect(202)

    [rejected] = answer.json()["rejected"]
    assert "retention" in rejected["reason"]
