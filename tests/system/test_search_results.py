"""Orders, match highlights, suggestions and export."""

import csv
import io

import pytest

from tests.harness.client import parse_json
from tests.harness.pages import all_rows, search_ids
from tests.harness.records import execution, failed_execution, minutes_ago, step, unique


@pytest.fixture
def application():
    return unique("app-")


def export(wadi, **params):
    return wadi.api.get("/search/executions/export", params).expect(200)


def csv_rows(response):
    return list(csv.DictReader(io.StringIO(response.body.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("sort", "member", "descending"),
    [
        ("newest", "startTime", True),
        ("oldest", "startTime", False),
        ("slowest", "durationMs", True),
        ("fastest", "durationMs", False),
    ],
)
def test_every_order_pages_through_ties(shared_wadi, application, sort, member, descending):
    start = minutes_ago(3000)
    records = [
        execution(applicationId=application, startTime=start + n % 7 * 20_000_000, durationMs=n % 5) for n in range(60)
    ]
    shared_wadi.store(*records)

    rows = all_rows(shared_wadi, "/search/executions", {"application": application, "sort": sort, "limit": 8})

    assert sorted(row["executionId"] for row in rows) == sorted(record["executionId"] for record in records)
    assert [row[member] for row in rows] == sorted((row[member] for row in rows), reverse=descending)


@pytest.mark.parametrize("search", ["text", "word", "textInBody"])
def test_a_result_says_which_step_and_text_matched(shared_wadi, search):
    needle = unique("Needle")
    steps = [step("first", outputBody="nothing"), step("second", outputBody=f"{'é' * 300} {needle} {'ü' * 300}")]
    shared_wadi.store(execution(processors=steps))

    [row] = shared_wadi.get("/search/executions", {search: needle.lower()})["data"]

    match = row["match"]
    assert (match["processorId"], match["field"], match["text"]) == ("second", "outputBody", needle)
    assert match["before"].endswith("éé ")
    assert match["after"].startswith(" üü")


def test_a_steps_attribute_finds_its_execution(shared_wadi):
    invoice = unique("invoice-")
    record = execution(processors=[step("a"), step("b", attributes={"invoice": invoice})])
    shared_wadi.store(record)

    assert search_ids(shared_wadi, attr=f"invoice:{invoice}") == [record["executionId"]]


def test_half_an_id_is_found_as_text_and_a_whole_one_as_an_id(shared_wadi):
    ids = {name: unique("ID-") for name in ("executionId", "exchangeId", "correlationId")}
    shared_wadi.store(execution(**ids))

    for value in ids.values():
        assert search_ids(shared_wadi, text=value[5:].upper()) == [ids["executionId"]]
        assert search_ids(shared_wadi, id=value) == [ids["executionId"]]
        assert search_ids(shared_wadi, id=value[5:]) == []


def test_attribute_keys_and_values_are_suggested(shared_wadi, application):
    attributes = [{"channel": "web", "city": "Bonn"}, {"channel": "wap"}, {"channel": "web", "order": "1"}]
    shared_wadi.store(*(execution(applicationId=application, attributes=each) for each in attributes))
    shared_wadi.store(execution(attributes={"channel": "walk-in", "colour": "red"}))

    def suggestions(kind, **params):
        return sorted(shared_wadi.get(f"/search/attributes/{kind}", params, application=application))

    assert suggestions("keys") == ["channel", "city", "order"]
    assert suggestions("keys", prefix="c") == ["channel", "city"]
    assert suggestions("values", key="channel") == ["wap", "web"]
    assert suggestions("values", key="channel", prefix="we") == ["web"]
    assert suggestions("values", key="channel", prefix="%") == []


def test_an_export_has_every_match_in_the_order_of_the_search(shared_wadi, application):
    shared_wadi.store(*(failed_execution(applicationId=application) for _ in range(12_000)))
    shared_wadi.store(execution(applicationId=application))
    filters = {"application": application, "status": "FAILED"}

    lines = [parse_json(line) for line in export(shared_wadi, **filters, format="jsonl").body.splitlines()]
    as_csv = export(shared_wadi, **filters, format="csv")

    ids = [line["executionId"] for line in lines]
    assert len(set(ids)) == len(ids) == 12_000
    assert ids[:500] == [
        row["executionId"] for row in shared_wadi.get("/search/executions", filters, limit=500)["data"]
    ]
    assert [row["executionId"] for row in csv_rows(as_csv)] == ids
    assert as_csv.headers.get_content_type() == "text/csv"
    assert as_csv.headers["Transfer-Encoding"] == "chunked"
    assert len(csv_rows(export(shared_wadi, **filters, format="csv", limit=3))) == 3


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1"])
def test_a_formula_is_exported_as_text(shared_wadi, application, text):
    shared_wadi.store(failed_execution(applicationId=application, errorMessage=text, routeId=text, correlationId=text))

    [row] = csv_rows(export(shared_wadi, application=application, format="csv"))

    assert [row[column] for column in ("errorMessage", "routeId", "correlationId")] == [f"'{text}"] * 3
    assert export(shared_wadi, application=application, format="jsonl").json()["errorMessage"] == text


def test_quotes_commas_and_line_breaks_survive_an_export(shared_wadi, application):
    message = 'said "no", then\nleft 🚢'
    shared_wadi.store(failed_execution(applicationId=application, errorMessage=message))

    [row] = csv_rows(export(shared_wadi, application=application, format="csv"))

    assert row["errorMessage"] == message


def test_an_export_with_a_wrong_filter_gets_400_and_no_file(shared_wadi):
    assert shared_wadi.api.get("/search/executions/export", {"status": "PAUSED"}).expect(400).json()["error"]
