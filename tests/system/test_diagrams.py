"""A diagram is stored once for each definition, whoever sends it."""

import re

import pytest

from tests.harness.records import diagram, unique


@pytest.fixture
def definition():
    """A diagram that no other test has."""
    label = unique("label-")
    return diagram(routeId=unique("route-"), nodes=[{"id": "from1", "type": "from", "label": label}], edges=[])


def hashes(wadi):
    return set(wadi.column("SELECT content_hash FROM route_diagrams"))


def test_instances_that_send_one_definition_share_its_hash(shared_wadi, definition):
    reordered = dict(reversed(definition.items())) | {"nodes": [dict(reversed(definition["nodes"][0].items()))]}
    with_extras = definition | {"nodes": [definition["nodes"][0] | {"endpointUri": None, "fromANewerAgent": 1}]}
    before = hashes(shared_wadi)

    for number, notation in enumerate([definition, definition, reordered, with_extras]):
        shared_wadi.store(notation | {"instanceId": f"node-{number}"}, feed="diagrams")

    [content_hash] = hashes(shared_wadi) - before
    assert re.fullmatch("[0-9a-f]{64}", content_hash)


def test_any_change_of_the_definition_is_a_new_diagram(shared_wadi, definition):
    [node] = definition["nodes"]
    versions = [
        definition,
        definition | {"nodes": [node | {"endpointUri": "direct:a"}]},
        definition | {"nodes": [node | {"children": [{"id": "log1", "type": "log"}]}]},
        definition | {"nodes": [node, {"id": "log1", "type": "log"}]},
        definition | {"edges": [{"source": "from1", "target": "from1"}]},
    ]
    before = hashes(shared_wadi)

    shared_wadi.store(*versions, feed="diagrams")

    assert len(hashes(shared_wadi) - before) == len(versions)


def test_a_diagram_resent_after_a_restart_adds_no_row(wadi, definition):
    wadi.store(definition, feed="diagrams")

    wadi.restart().store(definition, feed="diagrams")

    assert wadi.scalar("SELECT count() FROM route_diagrams") == 1
