"""The disk under the spool fills, tears a write or flips a byte."""

import resource

import pytest

from tests.harness.fleet import NO_FLUSH, QUICK_FLUSH
from tests.harness.records import execution
from tests.harness.recount import assert_matches_recount
from tests.harness.waiting import wait_until


@pytest.fixture
def records():
    return [execution() for _ in range(20)]


@pytest.fixture
def killed(fleet, records):
    """A dead server whose records are in its spool and nowhere else."""
    wadi = fleet.start(NO_FLUSH)
    for record in records:
        wadi.send(record)
    wadi.kill()
    wadi.settings |= QUICK_FLUSH
    return wadi


def locate(wadi, record):
    marker = record["executionId"].encode()
    [segment] = [path for path in (wadi.data_dir / "spool").glob("*.segment") if marker in path.read_bytes()]
    return segment, segment.read_bytes().index(marker)


def assert_recovers_with(wadi, survivors):
    later = execution()
    wadi.start().store(later)
    wadi.crash_and_restart().wait_until_stored()
    assert_matches_recount(wadi, [*survivors, later])


def test_a_torn_last_write_is_dropped(killed, records):
    segment, offset = locate(killed, records[-1])
    segment.write_bytes(segment.read_bytes()[:offset])

    assert_recovers_with(killed, records[:-1])


def test_zeros_after_the_last_write_cost_nothing(killed, records):
    segment, _ = locate(killed, records[-1])
    segment.write_bytes(segment.read_bytes() + bytes(4096))

    assert_recovers_with(killed, records)


def test_a_flipped_byte_is_reported_and_costs_only_its_record(killed, records):
    segment, offset = locate(killed, records[10])
    content = bytearray(segment.read_bytes())
    content[offset] ^= 0x01
    segment.write_bytes(content)

    killed.start().wait_until_stored()

    assert killed.get("/status")["damagedBytes"] > 0
    assert "damage" in killed.log().lower()
    assert_matches_recount(killed, records[:10] + records[11:])


def test_damage_across_a_frame_header_costs_only_the_records_it_touches(killed, records):
    (segment, first), (_, last) = locate(killed, records[10]), locate(killed, records[11])
    content = bytearray(segment.read_bytes())
    content[first:last] = b"\xff" * (last - first)
    segment.write_bytes(content)

    assert_recovers_with(killed, records[:10] + records[12:])


def test_a_full_disk_gets_503_and_the_server_recovers_by_itself(fleet, records):
    # A limit on file size makes writes stop half-way and then fail, as a full disk does, and needs no privileges.
    wadi = fleet.create()
    wadi.launcher = ["env", "--ignore-signal=XFSZ"]
    wadi.start().store(*records[:10])
    refused = [execution(inputBody="x" * 1000) for _ in range(200)]

    unlimited = resource.prlimit(wadi.pid, resource.RLIMIT_FSIZE, (50_000, resource.RLIM_INFINITY))
    for _ in range(3):
        assert wadi.api.post("/data/executions", refused).expect(503).headers["Retry-After"]
    resource.prlimit(wadi.pid, resource.RLIMIT_FSIZE, unlimited)

    wait_until(lambda: wadi.api.post("/data/executions", records[10:]).expect(202, 503).status == 202, "recovery")
    wadi.wait_until_stored()
    wadi.kill()
    assert_recovers_with(wadi, records)
