"""What a sender may post, and the answers it gets."""

import gzip
import json

import pytest
import zstandard

from tests.harness.records import diagram, execution, json_lines, metric, unique

LIMIT = 64 * 2**20

LAYOUTS = {
    "array": lambda records: json.dumps(records).encode(),
    "indented array": lambda records: json.dumps(records, indent=2).encode(),
    "lines": json_lines,
    "lines without a last newline": lambda records: json_lines(records).rstrip(),
    "lines with CRLF and blank lines": lambda records: json_lines(records).replace(b"\n", b"\r\n\r\n"),
}
ENCODINGS = {None: bytes, "gzip": gzip.compress, "zstd": zstandard.compress}


@pytest.fixture
def application():
    return unique("app-")


def post(wadi, body, encoding=None):
    return wadi.api.post("/data/executions", body, headers={"Content-Encoding": encoding})


def stored_ids(wadi, application):
    wadi.wait_until_stored()
    return sorted(wadi.column(f"SELECT execution_id FROM executions WHERE application_id = '{application}'"))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_and_compression_is_stored(shared_wadi, application, layout, encoding):
    records = [execution(applicationId=application, executionId=name) for name in "abc"]

    response = post(shared_wadi, ENCODINGS[encoding](LAYOUTS[layout](records)), encoding)

    assert response.expect(202).json() == {"accepted": 3, "rejected": []}
    assert stored_ids(shared_wadi, application) == ["a", "b", "c"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_single_object_is_stored(shared_wadi, application, indent):
    body = json.dumps(execution(applicationId=application, executionId="a"), indent=indent).encode()

    assert post(shared_wadi, body).expect(202).json()["accepted"] == 1
    assert stored_ids(shared_wadi, application) == ["a"]


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_concatenated_compressed_members_are_all_read(shared_wadi, application, encoding):
    members = [json_lines([execution(applicationId=application, executionId=name)]) for name in "ab"]

    post(shared_wadi, b"".join(map(ENCODINGS[encoding], members)), encoding).expect(202)

    assert stored_ids(shared_wadi, application) == ["a", "b"]


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_a_truncated_compressed_body_is_refused_whole(shared_wadi, application, encoding):
    compressed = ENCODINGS[encoding](json_lines(execution(applicationId=application) for _ in range(5000)))

    assert post(shared_wadi, compressed[:-200], encoding).expect(400).json()["error"]
    assert stored_ids(shared_wadi, application) == []


@pytest.mark.parametrize("body", [b"", b"not json", b'{"routeId": ', b"[1, 2]", b'"text"', b"\xff\xfe\x00", b"{}"])
@pytest.mark.parametrize("feed", ["executions", "diagrams", "metrics"])
def test_a_body_without_a_valid_record_gets_400(shared_wadi, feed, body):
    assert shared_wadi.api.post(f"/data/{feed}", body).expect(400).json()["error"]


@pytest.mark.parametrize(("feed", "build"), [("executions", execution), ("diagrams", diagram), ("metrics", metric)])
def test_unknown_members_are_ignored(shared_wadi, feed, build):
    record = build(fromANewerAgent={"status": "FAILED", "nested": [1, {"routeId": None}]})

    assert shared_wadi.api.post(f"/data/{feed}", record).expect(202).json() == {"accepted": 1, "rejected": []}


@pytest.mark.parametrize("version", [None, "2", "one"])
def test_a_request_without_the_protocol_version_gets_400(shared_wadi, application, version):
    headers = {"X-Cameleer-Protocol-Version": version}

    refusal = shared_wadi.api.post("/data/executions", execution(applicationId=application), headers=headers)

    assert "X-Cameleer-Protocol-Version" in refusal.expect(400).json()["error"]
    assert shared_wadi.api.get("/search/stats", headers=headers).status == 400
    assert stored_ids(shared_wadi, application) == []


def test_unknown_paths_and_methods_get_a_json_error(shared_wadi):
    assert shared_wadi.api.get("/nothing-here").expect(404).json()["error"]
    assert shared_wadi.api.get("/data/executions").expect(405).json()["error"]


def test_a_body_over_the_limit_gets_413(shared_wadi, application):
    body = json_lines([execution(applicationId=application)]).ljust(LIMIT + 1)

    assert post(shared_wadi, body).expect(413).json()["error"]
    assert stored_ids(shared_wadi, application) == []


def test_a_body_of_exactly_the_limit_is_accepted(shared_wadi, application):
    body = json_lines([execution(applicationId=application, executionId="a")]).ljust(LIMIT)

    post(shared_wadi, gzip.compress(body, 1), "gzip").expect(202)

    assert stored_ids(shared_wadi, application) == ["a"]


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_a_small_body_that_inflates_to_gigabytes_gets_413_in_bounded_memory(shared_wadi, encoding):
    two_gigabytes = ENCODINGS[encoding](b" " * 2**24) * 128
    peak_before = shared_wadi.peak_memory_bytes()

    post(shared_wadi, two_gigabytes, encoding).expect(413)

    assert shared_wadi.peak_memory_bytes() - peak_before < 4 * LIMIT


@pytest.mark.parametrize(("opening", "closing"), [(b"[", b"]"), (b'{"children":[', b"]}")])
def test_json_nested_ten_thousand_deep_gets_400(shared_wadi, opening, closing):
    nested = opening * 10_000 + closing * 10_000
    record = json.dumps(execution(processors="NESTED")).encode().replace(b'"NESTED"', b"[" + nested + b"]")

    post(shared_wadi, nested).expect(400)
    post(shared_wadi, record).expect(400)

    assert shared_wadi.get("/health")["status"] == "UP"
