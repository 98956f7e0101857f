"""Each statistic equals a plain recount of random input, for random filters, windows and time zones (`--seed`)."""

import random
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from operator import itemgetter
from zoneinfo import ZoneInfo

import pytest

from tests.harness import expected_statistics as expected
from tests.harness.records import DAY, HOUR, MINUTE, epoch_ms, now_ms, window
from tests.harness.recount import all_steps, distinct_executions
from tests.harness.traffic import Traffic

ZONES = ["UTC", "Europe/Berlin", "America/St_Johns", "Asia/Kathmandu", "Pacific/Kiritimati"]
ROUTE = ("environmentId", "applicationId", "routeId")
SCOPES = {
    "environment": ("environmentId", ["production", "staging"]),
    "application": ("applicationId", ["billing", "shop"]),
    "routeId": ("routeId", ["invoices", "orders"]),
}


@dataclass
class Question:
    params: dict
    first_ms: int
    end_ms: int
    at_any_time: list

    @property
    def records(self):
        return expected.between(self.at_any_time, self.first_ms, self.end_ms)


@pytest.fixture(scope="module")
def executions(shared_wadi, seed):
    chance, now = random.Random(seed), now_ms()
    records = Traffic(chance, now - 9 * DAY, now).records(3000) + Traffic(chance, now - 2 * HOUR, now).records(1000)
    chance.shuffle(records)
    for first in range(0, len(records), 700):
        shared_wadi.store(*records[first : first + 700])
    return distinct_executions(records)


@pytest.fixture
def questions(request, executions, seed):
    chance = random.Random(f"{request.node.originalname} {seed}")

    def question(zone):
        scope = {name: chance.choice(values) for name, (_, values) in SCOPES.items() if chance.random() < 0.35}
        in_scope = [r for r in executions if all(r[SCOPES[name][0]] == value for name, value in scope.items())]
        end = now_ms() - chance.choice([0, chance.randrange(HOUR), chance.randrange(3 * DAY)])
        first = end - chance.randrange(MINUTE, chance.choice([HOUR, DAY, 8 * DAY]))
        return Question(scope | window(first, end) | {"tz": zone}, first, end, in_scope)

    return [question(zone) for zone in ZONES for _ in range(5)]


def assert_has(answer, members, question):
    assert {name: answer[name] for name in members} == members, question.params


def assert_groups(answer, records, key, figures, question):
    groups = expected.grouped(records, itemgetter(*key))
    assert sorted(map(itemgetter(*key), answer)) == sorted(groups), question.params
    for entry in answer:
        assert_has(entry, figures(groups[itemgetter(*key)(entry)]), question)


def steps_of(records):
    return [{name: record[name] for name in ROUTE} | step for record in records for step in all_steps(record)]


def assert_series(buckets, records, question):
    starts = [epoch_ms(bucket["time"]) for bucket in buckets]
    assert starts[0] <= question.first_ms
    assert all(earlier < later for earlier, later in pairwise(starts))
    for bucket, first, end in zip(buckets, starts, [*starts[1:], question.end_ms], strict=True):
        assert_has(bucket, expected.bucket(expected.between(records, first, end)), question)


def test_totals(shared_wadi, questions):
    for question, threshold in zip(questions, [None, 0, 37, 150, 1001] * len(ZONES), strict=True):
        day_before = expected.between(question.at_any_time, question.first_ms - DAY, question.end_ms - DAY)

        answer = shared_wadi.get("/search/stats", question.params, thresholdMs=threshold)

        assert_has(
            answer, expected.totals(question.records, day_before, 300 if threshold is None else threshold), question
        )


def test_today_begins_at_local_midnight(shared_wadi, questions):
    def today(question):
        zone = question.params["tz"]
        date = datetime.now(ZoneInfo(zone)).date()
        return sum(expected.local_start(record, zone).date() == date for record in question.at_any_time)

    for question in questions:
        # Midnight may pass during the request.
        before = today(question)
        answer = shared_wadi.get("/search/stats", question.params)
        assert answer["totalToday"] in (before, today(question)), question.params


def test_time_series(shared_wadi, questions):
    for question, count in zip(questions, [1, 2, 7, 24, 100] * len(ZONES), strict=True):
        buckets = shared_wadi.get("/search/stats/timeseries", question.params, buckets=count)["buckets"]

        assert len(buckets) <= count
        assert_series(buckets, question.records, question)


@pytest.mark.parametrize(("path", "member"), [("by-app", "applicationId"), ("by-route", "routeId")])
def test_grouped_time_series(shared_wadi, questions, path, member):
    for question in questions:
        groups = expected.grouped(question.records, lambda record: record[member])

        answer = shared_wadi.get(f"/search/stats/timeseries/{path}", question.params, buckets=6)

        assert answer.keys() == groups.keys(), question.params
        for name, records in groups.items():
            assert_series(answer[name]["buckets"], records, question)


@pytest.mark.parametrize(("group", "member"), [("application", "applicationId"), ("route", "routeId")])
def test_sla(shared_wadi, questions, group, member):
    for question in questions:
        groups = expected.grouped(question.records, lambda record: record[member])
        wanted = {name: expected.sla(records, 123) for name, records in groups.items() if expected.durations(records)}

        answer = shared_wadi.get("/search/stats/sla", question.params, groupBy=group, thresholdMs=123)

        assert {name for name, entry in answer.items() if entry["total"]} == wanted.keys(), question.params
        for name, members in wanted.items():
            assert_has(answer[name], members, question)


def test_punchcard(shared_wadi, questions):
    for question in questions:
        answer = shared_wadi.get("/search/stats/punchcard", question.params)

        cells = {(cell.pop("weekday"), cell.pop("hour")): cell for cell in answer if cell["totalCount"]}
        assert cells == expected.punchcard(question.records, question.params["tz"]), question.params


def test_top_errors(shared_wadi, questions):
    for question in questions:
        failures = expected.with_status(question.records, "FAILED")
        groups = expected.grouped(failures, lambda record: (expected.error_type(record), record["routeId"]))

        answer = shared_wadi.get("/search/errors/top", question.params, limit=500)

        assert [entry["count"] for entry in answer] == sorted((entry["count"] for entry in answer), reverse=True)
        entries = expected.grouped(answer, lambda entry: (entry["errorType"], entry["routeId"]))
        assert entries.keys() == groups.keys(), question.params
        for key, records in groups.items():
            recent = expected.between(records, question.end_ms - 4 * MINUTE - 1, question.end_ms)
            assert sum(entry["count"] for entry in entries[key]) == len(records)
            assert sum(entry["velocity"] for entry in entries[key]) == pytest.approx(len(recent) / 5)
            assert max(epoch_ms(entry["lastSeen"]) for entry in entries[key]) == max(r["startTime"] for r in records)


@pytest.mark.parametrize(("group", "key"), [("id", (*ROUTE, "processorId")), ("type", ("processorType",))])
def test_steps(shared_wadi, questions, group, key):
    for question in questions:
        answer = shared_wadi.get("/routes/metrics/processors", question.params, groupBy=group)

        assert_groups(answer, steps_of(question.records), key, expected.latencies, question)


@pytest.mark.parametrize(("group", "key"), [("route", ROUTE), ("application", ROUTE[:2])])
def test_routes(shared_wadi, questions, group, key):
    for question in questions:
        answer = shared_wadi.get("/routes/metrics", question.params, groupBy=group)

        assert_groups(answer, question.records, key, expected.bucket, question)


def test_totals_and_series_of_one_step(shared_wadi, questions):
    for question in questions:
        runs = [step for step in steps_of(question.records) if step["processorId"] == "to1"]

        totals = shared_wadi.get("/search/stats", question.params, processorId="to1")
        series = shared_wadi.get("/search/stats/timeseries", question.params, processorId="to1", buckets=5)

        assert_has(totals, expected.counts(runs) | {"p95LatencyMs": expected.percentile(runs, 0.95)}, question)
        assert_series(series["buckets"], runs, question)


def test_top_errors_of_steps(shared_wadi, questions):
    for question in questions:
        failures = expected.with_status(steps_of(question.records), "FAILED")
        typed = [step | {"errorType": expected.error_type(step)} for step in failures]

        answer = shared_wadi.get("/search/errors/top", question.params, level="step", limit=500)

        key = (*ROUTE, "processorId", "errorType")
        assert_groups(answer, typed, key, lambda steps: {"count": len(steps)}, question)
