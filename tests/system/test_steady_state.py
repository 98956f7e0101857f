"""Parts, memory and disk stay level. These are minutes-long cases in miniature; `python -m bench small` is larger."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.harness.records import execution
from tests.harness.waiting import wait_until


def parts(wadi):
    return wadi.tuples(
        f"SELECT table, name FROM system.parts WHERE active AND database = '{wadi.database}' ORDER BY ALL"
    )


def spool_files(wadi):
    return {path.name: path.stat().st_size for path in (wadi.data_dir / "spool").iterdir()}


def send_one_by_one(wadi, count):
    with ThreadPoolExecutor(16) as senders:
        list(senders.map(lambda _: wadi.send(execution()), range(count)))
    wadi.wait_until_stored()


def test_one_record_requests_leave_parts_and_memory_level(fleet):
    wadi = fleet.start({"ingestion.flush-interval-ms": 200})
    send_one_by_one(wadi, 2000)
    memory = wadi.memory_bytes()

    send_one_by_one(wadi, 6000)

    assert wadi.scalar("SELECT count() FROM executions") == 8000
    assert wadi.memory_bytes() - memory < 150 * 2**20
    wait_until(lambda: len(parts(wadi)) <= 40, "merges to catch up")


def test_an_idle_server_writes_nothing(wadi):
    wadi.store(execution())
    time.sleep(0.5)
    before = parts(wadi), spool_files(wadi)

    # A hundred flush intervals.
    time.sleep(2)

    assert (parts(wadi), spool_files(wadi)) == before


def test_the_spool_gives_back_the_room_of_stored_records(embedded_fleet):
    wadi = embedded_fleet.start()
    megabytes = 400

    for _ in range(megabytes // 20):
        wadi.store(*(execution(inputBody="x" * 100_000) for _ in range(200)))

    wait_until(lambda: sum(spool_files(wadi).values()) < megabytes * 10**6 / 3, "segments to be removed")
