"""Filters, order and pages of the execution search."""

import random

import pytest

from tests.harness.pages import all_rows, pages, search_ids
from tests.harness.records import DAY, HOUR, execution, iso, minutes_ago, now_ms, running, unique
from tests.harness.recount import distinct_executions
from tests.harness.traffic import Traffic

NOW = now_ms()

# A filter's name, values to try, and whether a record passes it.
FILTERS = {
    "environment": (["production", "staging"], lambda record, value: record["environmentId"] == value),
    "application": (["billing", "shop"], lambda record, value: record["applicationId"] == value),
    "routeId": (["orders", "refunds", "order"], lambda record, value: record["routeId"] == value),
    "status": (["RUNNING", "COMPLETED", "FAILED"], lambda record, value: record["status"] == value),
    "instanceId": (["node-0", "node-1"], lambda record, value: record["instanceId"] == value),
    "correlationId": (["order-1", "order-11"], lambda record, value: record["correlationId"] == value),
    "durationMin": ([1, 100, 1000], lambda record, value: record.get("durationMs", -1) >= value),
    "durationMax": ([50, 100, 1000], lambda record, value: record.get("durationMs", value + 1) <= value),
    "attr": (["channel:web", "channel:app"], lambda record, value: value[8:] == record["attributes"]["channel"]),
    "timeFrom": ([NOW - HOUR, NOW - 2 * DAY], lambda record, value: record["startTime"] >= value),
    "timeTo": ([NOW - HOUR, NOW - 2 * DAY], lambda record, value: record["startTime"] < value),
}


@pytest.fixture(scope="module")
def executions(shared_wadi, seed):
    records = Traffic(random.Random(seed), NOW - 5 * DAY, NOW).records(700)
    for record in records:
        number = int(record["executionId"], 16)
        record["instanceId"], record["correlationId"] = f"node-{number % 3}", f"order-{number % 13}"
        record["attributes"] = {"channel": ["web", "app"][number % 2]}
    for first in range(0, len(records), 300):
        shared_wadi.store(*records[first : first + 300])
    return sorted(distinct_executions(records), key=lambda record: -record["startTime"])


def test_any_mix_of_filters_finds_what_a_plain_scan_finds(shared_wadi, executions, seed):
    chance = random.Random(seed)
    mixes = [[name] for name in FILTERS] + [chance.sample(list(FILTERS), chance.randint(2, 4)) for _ in range(40)]
    ours = {record["executionId"] for record in executions}

    for mix in mixes:
        filters = {name: chance.choice(FILTERS[name][0]) for name in mix}
        expected = [
            record["executionId"]
            for record in executions
            if all(FILTERS[name][1](record, value) for name, value in filters.items())
        ]
        if filters.get("timeFrom", 0) < filters.get("timeTo", NOW):
            found = search_ids(shared_wadi, **filters, limit=200)
            assert [name for name in found if name in ours] == expected, filters


def test_post_takes_the_same_members_as_get(shared_wadi, executions):
    filters = {
        "status": "FAILED",
        "durationMin": 20,
        "attr": ["channel:web"],
        "timeFrom": iso(NOW - 3 * DAY),
        "limit": 7,
    }

    answer = shared_wadi.api.post("/search/executions", filters | {"unknown": 1, "text": None}).expect(200).json()

    assert len(answer["data"]) == 7
    assert answer["data"] == shared_wadi.get("/search/executions", filters)["data"]


def test_a_page_has_fifty_rows_and_at_most_five_hundred(shared_wadi, executions):
    too_many = shared_wadi.api.get("/search/executions", {"limit": 501}).expect(200, 400)

    assert len(shared_wadi.get("/search/executions")["data"]) == 50
    assert len(shared_wadi.get("/search/executions", limit=500)["data"]) == 500
    assert too_many.status == 400 or len(too_many.json()["data"]) == 500


def test_a_row_summarises_its_execution(shared_wadi):
    record = execution(applicationId=unique("app-"), correlationId="c", status="FAILED", errorMessage="no")
    record["startTime"] = iso(record["startTime"])
    shared_wadi.store(running(record))
    shared_wadi.store(record)

    [row] = all_rows(shared_wadi, "/search/executions", {"application": record["applicationId"]})

    assert {name: row.get(name) for name in record} == record


def test_bounds_include_their_start_and_durations_include_both_ends(shared_wadi):
    application, start = unique("app-"), minutes_ago(5) + 500
    shared_wadi.store(
        *(execution(applicationId=application, executionId=f"{n}", startTime=start + n, durationMs=n) for n in range(4))
    )

    assert search_ids(shared_wadi, application=application, timeFrom=iso(start + 1), timeTo=iso(start + 3)) == [
        "2",
        "1",
    ]
    assert search_ids(shared_wadi, application=application, durationMin=1, durationMax=2) == ["2", "1"]


def test_every_attribute_filter_must_match(shared_wadi):
    order = unique("order-")
    shared_wadi.store(
        execution(executionId=f"{order}-both", attributes={"order": order, "callback": "http://a:80/x"}),
        execution(executionId=f"{order}-one", attributes={"order": order}),
        execution(executionId=f"{order}-swapped", attributes={"callback": order, "order": "http://a:80/x"}),
    )

    assert search_ids(shared_wadi, attr=[f"order:{order}", "callback:http://a:80/x"]) == [f"{order}-both"]


def test_rows_of_one_millisecond_are_each_on_one_page_while_more_arrive(shared_wadi):
    application, instant = unique("app-"), minutes_ago(3)
    # Pairs share an id, and differ only in their environment.
    rows = [(f"id-{n // 2}", f"environment-{n % 2}") for n in range(252)]
    shared_wadi.store(
        *(execution(applicationId=application, executionId=i, environmentId=e, startTime=instant) for i, e in rows)
    )
    seen = []

    for page in pages(shared_wadi, "/search/executions", {"application": application, "limit": 50}):
        seen += [(row["executionId"], row["environmentId"]) for row in page]
        shared_wadi.store(*(execution(applicationId=application, startTime=instant + n) for n in (0, 0, 1, 1000)))

    assert len(seen) == len(set(seen))
    assert set(rows) <= set(seen)


@pytest.mark.parametrize(
    "params",
    [
        {"status": "PAUSED"},
        {"timeFrom": "yesterday"},
        {"durationMin": "long"},
        {"limit": "-1"},
        {"cursor": "made up"},
        {"sort": "1; DROP TABLE executions"},
    ],
    ids=lambda params: next(iter(params)),
)
def test_a_wrong_parameter_is_named(shared_wadi, params):
    assert next(iter(params)) in shared_wadi.api.get("/search/executions", params).expect(400).json()["error"]
