"""Wadi pushes back while the disk still has room."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness.records import execution

MIB = 2**20


def test_senders_wait_while_the_reserve_is_touched_and_go_on_once_it_is_free(embedded_fleet, tmp_path):
    calls = tmp_path / "calls.jsonl"
    calls.write_text('{"raw_id": "not a whole record"}\n')
    # Unlike the disk, this file system is not being filled by other tests.
    with TemporaryDirectory(dir="/dev/shm") as directory:
        wadi = embedded_fleet.create({"ingestion.min-free-bytes": shutil.disk_usage(directory).free - 24 * MIB})
        wadi.data_dir = Path(directory, "data")
        wadi.start().store(execution())

        ballast = Path(directory, "ballast")
        ballast.write_bytes(bytes(48 * MIB))
        refusal = wadi.api.post("/data/executions", execution()).expect(503)
        assert refusal.headers["Retry-After"]
        assert "min-free-bytes" in refusal.text
        assert "min-free-bytes" in wadi.api.get("/health").expect(503).text
        assert "min-free-bytes" in wadi.cli("cdr", "import", calls).stderr
        assert wadi.scalar("SELECT count() FROM executions") == 1

        ballast.unlink()
        wadi.store(execution())
        wadi.api.get("/health").expect(200)
        assert wadi.scalar("SELECT count() FROM executions") == 2
        assert wadi.stop() == 0
