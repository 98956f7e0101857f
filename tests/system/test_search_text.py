"""Substring and whole-word search take their text literally, whatever its case."""

import pytest

from tests.harness.pages import search_ids
from tests.harness.records import execution, step, unique

BODIES = {
    "id": "order ORD-7f3a9c1e4b shipped",
    "mail": "write to Jane.Doe+shop@Example.com today",
    "quote": "it's O'Brien's",
    "percent": "100% done",
    "no percent": "100 is done",
    "underscore": "snake_case",
    "no underscore": "snakeXcase",
    "backslash": "C:\\temp\\new",
    "line break": "C:\temp\new",
    "braces": "hello {x} and {y:String}",
    "pattern": "a.*b [c]",
    "umlaut": "Lieferung nach MÜNCHEN, Größe L",
    "cyrillic": "Накладная готова",
    "japanese": "通関手続きが完了",
}

FRAGMENTS = [
    *("7f3a9", "3A9C1E", "ord-7F3A9C1E4B SHIP", "jane.doe+shop@example.com", "doe+shop@exa", "'", "o'brien", "%"),
    *("100% d", "_", "e_c", "\\", "\\t", "\t", "\\temp\\", "{x}", "{y:String}", ".*", "[c]", "münchen", "GRÖßE"),
    *("наклад", "手続き", "' OR 1=1 --", "not anywhere"),
]

WORDS = {
    "shipped": ["id"],
    "SHIPPED": ["id"],
    "ship": [],
    "7f3a9c1e4b": ["id"],
    "7f3a9": [],
    "ord-7F3A9C1E4B": ["id"],
    "ORD-7f3a9": [],
    "jane.doe+shop@example.com": ["mail"],
    "john.doe+shop@example.com": [],
    "O'Brien": ["quote"],
    "done": ["no percent", "percent"],
    "münchen": ["umlaut"],
    "мнакладная": [],
    "накладная": ["cyrillic"],
}

# Each member that is searched, and the narrower filter that covers it.
PLACES = {
    "inputBody": "textInBody",
    "outputBody": "textInBody",
    "inputHeaders": "textInHeaders",
    "outputHeaders": "textInHeaders",
    "errorMessage": "textInErrors",
    "errorStackTrace": "textInErrors",
}


@pytest.fixture(scope="module")
def find(shared_wadi):
    application = unique("app-")
    # One part each, so that an index which wrongly skips a part loses a result.
    for name, body in BODIES.items():
        shared_wadi.store(execution(applicationId=application, executionId=name, inputBody=body))
    return lambda **filters: sorted(search_ids(shared_wadi, application=application, **filters))


@pytest.mark.parametrize("fragment", FRAGMENTS)
def test_a_substring_matches_literally_in_any_case(find, fragment):
    expected = sorted(name for name, body in BODIES.items() if fragment.lower() in body.lower())

    assert find(textInBody=fragment) == expected
    assert find(text=fragment) == expected


@pytest.mark.parametrize("word", WORDS)
def test_a_word_matches_only_whole_and_in_any_case(find, word):
    assert find(word=word) == WORDS[word]


@pytest.mark.parametrize("member", PLACES)
@pytest.mark.parametrize("holder", ["execution", "step"])
def test_text_is_found_wherever_it_is_and_only_there(shared_wadi, holder, member):
    needle = unique("needle")
    text = f"before {needle} after"
    payload = {member: {"X-Note": text} if "Headers" in member else text}
    in_step = {"processors": [step("first"), step("outer", children=[step("inner", **payload)])]}
    record = execution(**(payload if holder == "execution" else in_step))
    shared_wadi.store(record)

    hits = {name for name in {"text", "word", *PLACES.values()} if search_ids(shared_wadi, **{name: needle.upper()})}

    assert hits == {"text", "word", PLACES[member]}


def test_text_does_not_match_across_two_fields(shared_wadi):
    left, right = unique("left"), unique("right")
    shared_wadi.store(execution(inputBody=left, outputBody=right, processors=[step("a", inputBody=left)]))

    assert [search_ids(shared_wadi, text=left + gap + right) for gap in ("", " ", "\n")] == [[], [], []]
    assert len(search_ids(shared_wadi, text=left)) == 1
