"""C14: spans arrive in any order, any number of times, or never."""

import itertools
import random

import pytest

from tests.harness.records import DAY, MINUTE, now_ms
from tests.otlp.exports import detail, execution_id, failure, found, outline, send, span, store
from tests.otlp.trees import assert_holds_exactly, random_trace


def family():
    root = span("order", lasts=20)
    child = span("pay", root, lasts=10)
    return [root, child, span("card", child, attributes={"bank": "north"}, **failure("Declined", "insufficient funds"))]


def step_totals(wadi, application):
    steps = wadi.get("/routes/metrics/processors", application=application, groupBy="id")
    return {step["processorId"]: (step["totalCount"], step["failedCount"]) for step in steps}


def assert_is_whole(wadi, application, root):
    execution = detail(wadi, root)
    assert outline(execution["processors"]) == "pay(card!)"
    card = execution["processors"][0]["children"][0]
    assert (card["errorType"], card["attributes"], card["durationMs"]) == ("Declined", {"bank": "north"}, 5)
    for filters in ({"id": root["traceId"]}, {"attr": "bank:north"}, {"word": "funds"}, {"processorId": "card"}):
        assert [one["executionId"] for one in found(wadi, application=application, **filters)] == [execution_id(root)]
    assert wadi.tuples(
        f"SELECT execution_id, processor_id, seq, parent_seq FROM processor_executions"
        f" WHERE application_id = '{application}' ORDER BY seq"
    ) == [(execution_id(root), "pay", 1, None), (execution_id(root), "card", 2, 1)]
    assert step_totals(wadi, application) == {"pay": (1, 0), "card": (1, 1)}
    assert wadi.get("/search/stats", application=application)["totalCount"] == 1


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))), ids=str)
def test_any_order_gives_one_whole_execution_and_resends_change_nothing(shared_wadi, application, order):
    spans = family()

    for index in order:
        store(shared_wadi, [spans[index]], application)
        store(shared_wadi, [spans[index]], application)
    store(shared_wadi, spans[1:], application)
    store(shared_wadi, spans + spans, application)

    assert_is_whole(shared_wadi, application, spans[0])


@pytest.mark.parametrize("order", [(2, 1, 0), (0, 2, 1)], ids=str)
def test_a_kill_between_the_parts(wadi, order):
    spans = family()

    for index in order:
        store(wadi, [spans[index]])
        wadi.crash_and_restart()

    assert_is_whole(wadi, "shop", spans[0])


def test_a_resend_may_bring_more_steps(shared_wadi, application):
    spans = family()

    store(shared_wadi, spans[:2], application)
    store(shared_wadi, spans, application)

    assert_is_whole(shared_wadi, application, spans[0])


def test_a_late_step_stands_among_its_siblings_by_its_start(shared_wadi):
    root = span("order")

    store(shared_wadi, [root, span("first", root), span("third", root, after=3)])
    store(shared_wadi, [span("second", root, after=2)])

    assert outline(detail(shared_wadi, root)["processors"]) == "first second third"


def test_without_its_parent_it_is_incomplete_and_never_counted(shared_wadi, application):
    root, *steps = family()

    store(shared_wadi, steps, application)

    for filters in (
        {"status": "INCOMPLETE"},
        {"correlationId": root["traceId"]},
        {"status": "INCOMPLETE", "word": "funds"},
    ):
        (shown,) = found(shared_wadi, application=application, **filters)
        assert (shown["status"], shown["executionId"], shown["errorType"]) == (
            "INCOMPLETE",
            root["traceId"],
            "Declined",
        )
    partial = shared_wadi.get(f"/executions/{root['traceId']}")
    assert (partial["status"], outline(partial["processors"])) == ("INCOMPLETE", "pay(card!)")
    assert partial["processors"][0]["children"][0]["attributes"] == {"bank": "north"}
    owned = f"WHERE application_id = '{application}'"
    assert shared_wadi.scalar(f"SELECT count() FROM processor_executions {owned}") == 2
    assert shared_wadi.scalar(f"SELECT count() FROM executions {owned}") == 0
    assert shared_wadi.get("/search/stats", application=application)["totalCount"] == 0
    assert step_totals(shared_wadi, application) == {}

    store(shared_wadi, [root], application)

    assert_is_whole(shared_wadi, application, root)
    assert found(shared_wadi, application=application, status="INCOMPLETE") == []
    shared_wadi.api.get(f"/executions/{root['traceId']}").expect(404)


def test_spans_that_are_each_others_parents_stop_nothing(shared_wadi, application):
    first = span("first")
    second = span("second", first)
    first["parentSpanId"] = second["spanId"]

    store(shared_wadi, [first, second, span("good")], application)

    assert len(found(shared_wadi, application=application)) == 1
    assert shared_wadi.get(f"/executions/{first['traceId']}")["status"] == "INCOMPLETE"


def test_a_step_that_starts_over_a_day_after_its_execution_stays_apart(shared_wadi, application):
    root = span("order", start=now_ms() - 3 * DAY)
    spans = [root, span("soon", root, after=DAY - MINUTE), span("too late", root, after=2 * DAY)]

    for sent in ([spans[0]], [spans[1]], [spans[2]], spans):
        store(shared_wadi, sent, application)

    assert outline(detail(shared_wadi, root)["processors"]) == "soon"
    assert outline(shared_wadi.get(f"/executions/{root['traceId']}")["processors"]) == "too late"


def test_a_wide_and_deep_execution_in_many_requests(shared_wadi, application):
    root = span("split")
    chain = [root]
    for _ in range(450):
        chain.append(span("deeper", chain[-1]))
    steps = [span("item", root) for _ in range(20_000)] + chain[1:]

    for first in range(0, len(steps), 5000):
        store(shared_wadi, steps[first : first + 5000], application)
    assert shared_wadi.get(f"/executions/{root['traceId']}", stepLimit=10)["stepCount"] == len(steps)
    store(shared_wadi, [root], application)

    assert detail(shared_wadi, root, stepLimit=10)["stepCount"] == len(steps)
    assert step_totals(shared_wadi, application) == {"item": (20_000, 0), "deeper": (450, 0)}


def test_a_dismissed_applications_spans_are_gone_and_can_come_again(shared_wadi, application):
    spans = family()
    for one in (*spans, span("orphan", span("absent"))):
        store(shared_wadi, [one], application)

    shared_wadi.api.request("DELETE", f"/catalog/{application}", params={"environment": "default"}).expect(204)

    assert shared_wadi.scalar(f"SELECT count() FROM processor_executions WHERE application_id = '{application}'") == 0
    store(shared_wadi, spans, application)
    assert_is_whole(shared_wadi, application, spans[0])


def test_shuffled_traces_with_repeats_equal_a_recount(wadi, seed):
    chance = random.Random(seed)
    midnight = now_ms() // DAY * DAY - DAY
    spans = [one for _ in range(150) for one in random_trace(chance, midnight + chance.randrange(-20, 20))]
    sent = spans + chance.sample(spans, len(spans) // 2)
    chance.shuffle(sent)

    for first in range(0, len(sent), 60):
        chance.choice([send, store])(wadi, sent[first : first + 60])
    wadi.wait_until_stored()

    assert_holds_exactly(wadi, spans)
    counters = wadi.counters("spans")
    assert (counters["stored"], counters["duplicate"]) == (len(spans), len(sent) - len(spans))
