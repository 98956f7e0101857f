"""Log entries: sent, filtered and paged."""

import pytest

from tests.harness.pages import all_rows, pages
from tests.harness.records import iso, log_entry, minutes_ago, unique

START = minutes_ago(10)


@pytest.fixture
def application():
    return unique("app-")


def messages(wadi, **filters):
    return [row["message"] for row in all_rows(wadi, "/logs", filters)]


def test_every_member_comes_back(shared_wadi, application):
    entry = log_entry(
        applicationId=application,
        timestamp=iso(START + 7),
        threadName="Camel thread #3",
        stackTrace="java.io.IOException\n\tat a.B.c(B.java:1)",
        mdc={"orderId": "4711"},
        exchangeId="exchange-1",
    )
    shared_wadi.store(entry, feed="logs")

    [row] = all_rows(shared_wadi, "/logs", {"application": application})

    assert {name: row.get(name) for name in entry} == entry


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["Staging", "100% Failed", "Slow_call", "Started"]),
        ({"level": "ERROR"}, ["100% Failed"]),
        ({"exchangeId": "exchange-1"}, ["Slow_call"]),
        ({"instanceId": "node-2"}, ["100% Failed"]),
        ({"environment": "staging"}, ["Staging"]),
        ({"q": "sTa"}, ["Staging", "Started"]),
        ({"q": "%"}, ["100% Failed"]),
        ({"q": "_"}, ["Slow_call"]),
        ({"from": iso(START + 1), "to": iso(START + 3)}, ["100% Failed", "Slow_call"]),
    ],
    ids=str,
)
def test_filters_pick_entries_newest_first(shared_wadi, application, filters, expected):
    entries = [
        {"message": "Started"},
        {"message": "Slow_call", "level": "WARN", "exchangeId": "exchange-1"},
        {"message": "100% Failed", "level": "ERROR", "instanceId": "node-2"},
        {"message": "Staging", "environmentId": "staging"},
    ]
    shared_wadi.store(
        *(log_entry(applicationId=application, timestamp=START + n, **entry) for n, entry in enumerate(entries)),
        feed="logs",
    )

    assert messages(shared_wadi, application=application, **filters) == expected


def test_entries_of_one_millisecond_are_each_on_one_page_while_more_arrive(shared_wadi, application):
    entries = [log_entry(applicationId=application, timestamp=START) for _ in range(252)]
    shared_wadi.store(*entries, feed="logs")
    seen = []

    for page in pages(shared_wadi, "/logs", {"application": application, "limit": 50}):
        seen += [row["message"] for row in page]
        shared_wadi.store(*(log_entry(applicationId=application, timestamp=START + n) for n in (0, 1)), feed="logs")

    assert len(seen) == len(set(seen))
    assert {entry["message"] for entry in entries} <= set(seen)


def test_a_resent_request_adds_no_entry(wadi):
    entries = [log_entry(), log_entry()]
    wadi.store(*entries, feed="logs")

    wadi.restart().store(*entries, feed="logs")

    assert sorted(messages(wadi)) == sorted(entry["message"] for entry in entries)
