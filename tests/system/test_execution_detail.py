"""One execution: its step tree, its relatives, its diagram and its logs."""

from urllib.parse import quote

import pytest

from tests.harness.pages import all_rows, search_ids
from tests.harness.records import MINUTE, diagram, execution, iso, log_entry, now_ms, running, step, unique
from tests.harness.recount import all_steps

TREE = [("split", [("bean", [("log", [])]), ("to", [])]), ("done", [])]


def detail_of(wadi, record, **params):
    return wadi.get(f"/executions/{quote(record['executionId'], safe='')}", params)


def shape(steps):
    return [(found["processorId"], shape(found["children"])) for found in steps]


def nested(tree):
    return [step(name, children=nested(children)) for name, children in tree]


FLAT = [
    step("split", seq=10),
    step("bean", seq=20, parentSeq=10),
    step("log", seq=30, parentSeq=20),
    step("to", seq=40, parentSeq=10),
    step("done", seq=50),
]


@pytest.mark.parametrize("steps", [nested(TREE), FLAT, FLAT[::-1]], ids=["children", "seq", "seq, children first"])
def test_either_notation_gives_the_same_tree(shared_wadi, steps):
    record = execution(processors=steps)
    shared_wadi.store(record)

    assert shape(detail_of(shared_wadi, record)["processors"]) == TREE


def test_a_step_whose_parent_is_missing_is_not_lost(shared_wadi):
    record = execution(processors=[step("orphan", seq=1, parentSeq=99), step("child", seq=2, parentSeq=1)])
    shared_wadi.store(record)

    assert shape(detail_of(shared_wadi, record)["processors"]) == [("orphan", [("child", [])])]


def test_a_step_that_runs_three_times_is_three_steps(shared_wadi):
    runs = [step("bean1", iteration=n, outputBody=f"run {n}") for n in range(3)]
    record = execution(applicationId=unique("app-"), processors=[step("loop1", children=runs)])
    shared_wadi.store(record)

    [loop] = detail_of(shared_wadi, record)["processors"]
    metrics = shared_wadi.get("/routes/metrics/processors", application=record["applicationId"])

    assert [(run["iteration"], run["outputBody"]) for run in loop["children"]] == [(n, f"run {n}") for n in range(3)]
    assert {entry["processorId"]: entry["totalCount"] for entry in metrics} == {"loop1": 1, "bean1": 3}


def test_fifty_thousand_steps_come_in_pages_and_the_failed_one_is_reachable(shared_wadi):
    parts = [step("bean1", iteration=n, inputBody=f"part {n}") for n in range(50_000)]
    parts[43_210] |= {"status": "FAILED", "errorMessage": "bad part"}
    record = execution(processors=[step("split1", children=parts)])
    shared_wadi.store(record)

    first = detail_of(shared_wadi, record)
    [parent] = detail_of(shared_wadi, record, stepStatus="FAILED")["processors"]
    bodies, offset = [], 0
    while offset is not None:
        page = detail_of(shared_wadi, record, stepOffset=offset, stepLimit=10_000)
        bodies += [part["inputBody"] for part in page["processors"][0]["children"]]
        offset = page["nextStepOffset"]

    assert (first["stepCount"], first["failedStepCount"], len(list(all_steps(first)))) == (50_001, 1, 1000)
    assert [(part["iteration"], part["errorMessage"]) for part in parent["children"]] == [(43_210, "bad part")]
    assert bodies == [part["inputBody"] for part in parts]
    assert search_ids(shared_wadi, text="part 49999") == [record["executionId"]]


def test_steps_nested_two_hundred_deep_come_back(shared_wadi):
    tree = []
    for level in range(200):
        tree = [(f"level{level}", tree)]
    record = execution(processors=nested(tree))
    shared_wadi.store(record)

    assert shape(detail_of(shared_wadi, record)["processors"]) == tree


def test_a_running_execution_has_no_end_yet(shared_wadi):
    record = running(execution(inputBody="hello"))
    shared_wadi.store(record)

    detail = detail_of(shared_wadi, record)

    assert [detail[name] for name in ("status", "endTime", "durationMs", "inputBody")] == [
        "RUNNING",
        None,
        None,
        "hello",
    ]


def test_an_id_may_hold_any_character(shared_wadi):
    record = execution(executionId=unique("a/b c+%41?#'{x}é"))
    shared_wadi.store(record)

    assert detail_of(shared_wadi, record)["executionId"] == record["executionId"]


def test_executions_that_share_an_id_get_409_until_a_filter_picks_one(shared_wadi):
    first = execution(environmentId="production", inputBody="first")
    later = first | {"startTime": first["startTime"] + 1, "inputBody": "later"}
    shared_wadi.store(first, later, first | {"environmentId": "staging", "inputBody": "staged"})

    conflict = shared_wadi.api.get(f"/executions/{first['executionId']}").expect(409)

    assert all(word in conflict.text for word in ("staging", iso(first["startTime"]), iso(later["startTime"])))
    assert detail_of(shared_wadi, first, environment="staging")["inputBody"] == "staged"
    assert detail_of(shared_wadi, first, startTime=iso(later["startTime"]))["inputBody"] == "later"
    assert shared_wadi.api.get(f"/executions/{first['executionId']}", {"application": "other"}).status == 404


def test_relatives_and_logs_are_found_from_the_detail(shared_wadi):
    correlation, exchange = unique("correlation-"), unique("exchange-")
    record = execution(correlationId=correlation, exchangeId=exchange)
    relative = execution(correlationId=correlation, applicationId="billing", instanceId="node-2")
    shared_wadi.store(record, relative, execution())
    shared_wadi.store(log_entry(exchangeId=exchange, message="mine"), log_entry(), feed="logs")

    detail = detail_of(shared_wadi, record)

    related = search_ids(shared_wadi, correlationId=detail["correlationId"])
    assert sorted(related) == sorted([record["executionId"], relative["executionId"]])
    assert [row["message"] for row in all_rows(shared_wadi, "/logs", {"exchangeId": detail["exchangeId"]})] == ["mine"]


def test_an_execution_names_the_diagram_that_its_instance_used_then(shared_wadi):
    owner = {"applicationId": unique("app-")}

    def deploy(instance, label):
        nodes = [{"id": "from1", "type": "from", "label": label}]
        shared_wadi.store(diagram(**owner, instanceId=instance, nodes=nodes, edges=[]), feed="diagrams")

    def run(instance):
        record = execution(**owner, instanceId=instance, startTime=now_ms())
        shared_wadi.store(record)
        return record

    deploy("node-1", "old")
    deploy("node-2", "old")
    before = run("node-1")
    deploy("node-1", "new")
    upgraded, left_behind = run("node-1"), run("node-2")
    deploy("node-1", "old")
    rolled_back = run("node-1")

    hashes = [detail_of(shared_wadi, r)["diagramContentHash"] for r in (before, upgraded, left_behind, rolled_back)]

    labels = [shared_wadi.get(f"/diagrams/{content_hash}")["nodes"][0]["label"] for content_hash in hashes]
    assert labels == ["old", "new", "old", "old"]
    versions = shared_wadi.get("/diagrams", application=owner["applicationId"], routeId="orders")
    assert {version["contentHash"]: sorted(version["instanceIds"]) for version in versions} == {
        hashes[0]: ["node-1", "node-2"],
        hashes[1]: ["node-1"],
    }


def test_a_route_without_a_diagram_has_no_hash(shared_wadi):
    record = execution(routeId=unique("route-"), startTime=now_ms() - MINUTE)
    shared_wadi.store(record)

    assert detail_of(shared_wadi, record)["diagramContentHash"] is None
    assert shared_wadi.api.get(f"/diagrams/{'0' * 64}").expect(404).json()["error"]
