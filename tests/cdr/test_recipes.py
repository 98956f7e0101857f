"""The recipes of docs/call-records.md, with the statements that stand there."""

import re
from contextlib import contextmanager

import pytest

from tests.cdr.calls import call, database, stored, table
from tests.harness.build import REPOSITORY
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.commands import output_of
from tests.harness.records import MINUTE, now_ms


def recipe(heading, wadi):
    section = (REPOSITORY / "docs/call-records.md").read_text().partition(f"### {heading}\n")[2].partition("\n#")[0]
    return [sql.replace("telecom.", f"{database(wadi)}.") for sql in re.findall(r"```sql\n(.*?)```", section, re.S)]


@pytest.fixture
def administer(backend, tmp_path):
    """Stops Wadi, and gives a connection that may change its database."""
    if backend and "clickhouse.cluster" in backend.settings:
        pytest.skip("the recipes are statements for a single server")

    @contextmanager
    def connect(wadi):
        assert wadi.stop() == 0
        if backend:
            yield backend
            return
        link = tmp_path / "opened/data"
        if not link.exists():
            link.parent.mkdir()
            link.symlink_to(wadi.data_dir / "clickhouse")
        with ClickHouseServer(link.parent) as opened:
            yield opened

    return connect


def history(wadi, number):
    return [(row["rawId"], row["cellId"]) for row in wadi.get(f"/cdr/subscribers/{number}")["data"]]


def test_a_deleted_record_is_replaced_by_its_correction(fleet, administer):
    wadi = fleet.start()
    wrong = call(raw_id="a1", msisdn="7001", called_number="7002", cell_id="wrong")
    other = wrong | {"raw_id": "a2", "cell_id": "other", "session_start_time": now_ms() - 9 * MINUTE}
    wadi.store(wrong, other, feed="cdr")
    [delete] = recipe("Corrections", wadi)

    with administer(wadi) as clickhouse:
        clickhouse.execute(delete)
    wadi.start().store(wrong | {"cell_id": "right"}, feed="cdr")

    expected = [("a1", "right"), ("a2", "other")]
    assert [(row["raw_id"], row["cell_id"]) for row in stored(wadi)] == expected
    assert history(wadi, 7001) == history(wadi, 7002) == expected
    assert {row["cellId"] for row in wadi.get("/cdr/reports/cells")["data"]} == {"right", "other"}


def test_a_wrong_table_is_assessed_backed_up_reset_and_loaded_again(fleet, administer):
    wadi = fleet.start({"cdr.timezone": "Asia/Tokyo"})
    first = call(raw_id="a1", called_number="7002", source_ip="10.1.2.3", duration_seconds=65, imsi="001010123456789")
    wadi.store(first, call(raw_id="a2", source_ip="2001:db8::1", bytes_downlink=2**40), feed="cdr")
    every_value = "SELECT * EXCEPT processed_at FROM {} ORDER BY raw_id"
    before = wadi.sql(every_value.format(table(wadi)))
    with administer(wadi) as clickhouse:
        clickhouse.execute(
            f"CREATE TABLE {table(wadi)}_theirs ENGINE = MergeTree ORDER BY raw_id AS SELECT * FROM {table(wadi)}"
        )
        clickhouse.execute(f"DROP TABLE {table(wadi)}")
        clickhouse.execute(f"RENAME TABLE {table(wadi)}_theirs TO {table(wadi)}")
    assert "its engine is 'MergeTree'" in wadi.refusal_to_start()
    assess, back_up, export = recipe("If the table differs", wadi)

    with administer(wadi) as clickhouse:
        definition, count = (clickhouse.query(statement, "TSVRaw").decode() for statement in assess.split(";"))
        clickhouse.execute(back_up)
        exported = clickhouse.query(export, "TSV").decode()
    output_of(wadi.cli("init"))
    account = output_of(wadi.cli("cdr", "import", "-", stdin=exported))

    assert "ENGINE = MergeTree" in definition
    assert count == "2\n"
    assert account == "read 2 = loaded 2 + rejected 0\n"
    assert wadi.start().sql(every_value.format(table(wadi))) == before
    assert wadi.sql(every_value.format(f"{table(wadi)}_backup")) == before
