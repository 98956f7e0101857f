"""Writes this version's fixture: a data directory, a backup of it, and what they hold.

Run `build/venv/bin/python -m tests.formats.make_fixture` for each release, and keep the files of earlier ones.
"""

import json
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.cdc.events import lines, order, wal
from tests.cdr.calls import call
from tests.harness.commands import output_of
from tests.harness.fleet import NO_FLUSH, QUICK_FLUSH
from tests.harness.records import diagram, execution, log_entry, metric
from tests.harness.traffic import recent_records
from tests.harness.wadi import Wadi
from tests.otlp import exports

# The longest there is, so that no row expires for 50 years.
RETENTION = dict.fromkeys(["clickhouse.ttl-days", "clickhouse.stats-ttl-days", "cdr.ttl-days"], 50 * 365)
COMPARED = """executions processor_executions route_diagrams agent_metrics logs route_catalog rejects
    stats_1m_route stats_1m_processor_detail telecom.cdr_records shop.orders"""


def send_every_feed(wadi, seed):
    wadi.send(*recent_records(20, seed))
    wadi.send(diagram(routeId=f"route-{seed}"), feed="diagrams")
    wadi.send(metric(), feed="metrics")
    wadi.send(log_entry(), feed="logs")
    wadi.send(call(), feed="cdr")
    wadi.api.post("/data/executions", {"routeId": f"incomplete-{seed}"}).expect(400)
    root = exports.span("GET /orders", kind=exports.SERVER)
    exports.send(wadi, [root, exports.span("load", root)])


def import_orders(wadi, *events):
    output_of(wadi.cli("cdc", "import", "-", "--table", "shop.orders", "--key", "id", stdin=lines(*events)))


def fill(wadi):
    """Leaves records of every feed in the tables, and more of them in the spool."""
    wadi.start().store(execution(applicationId="dismissed"))
    wadi.api.request("DELETE", "/catalog/dismissed").expect(204)
    wadi.api.request("PUT", "/sla/thresholds", body={"application": "shop", "thresholdMs": 200}).expect(200, 204)
    wadi.api.post("/agents/register", {"instanceId": "till-1", "applicationId": "tills"}).expect(200)
    import_orders(wadi, order("c", 1, "tea", wal(100)), order("c", 2, "rice", wal(200)), order("d", 2, None, wal(300)))
    send_every_feed(wadi, seed=1)
    wadi.settings |= NO_FLUSH
    send_every_feed(wadi.restart(), seed=2)
    wadi.kill()


def main():
    with TemporaryDirectory() as scratch:
        wadi = Wadi(Path(scratch), QUICK_FLUSH | RETENTION)
        version = output_of(wadi.cli("--version")).split()[1]
        try:
            fill(wadi)
            wadi.token = wadi.create_token("admin", "--name", "fixture")
            output_of(wadi.cli("backup", wadi.directory / "backup.wadi"))
            with tarfile.open(Path(__file__).with_name(f"wadi-{version}.tar.xz"), "w:xz") as fixture:
                for name in ("data", "backup.wadi"):
                    fixture.add(wadi.directory / name, name)

                wadi.settings |= QUICK_FLUSH
                wadi.start().wait_until_stored()
                rows = {table: wadi.sql(f"SELECT * FROM {table}") for table in COMPARED.split()}
                (wadi.directory / "expected.json").write_text(json.dumps({"token": wadi.token, "rows": rows}))
                fixture.add(wadi.directory / "expected.json", "expected.json")
        finally:
            wadi.kill()


if __name__ == "__main__":
    main()
