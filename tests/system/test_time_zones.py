"""Answers depend on the zone that is asked for, never on that of the server or the database."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.harness import expected_statistics as expected
from tests.harness.clickhouse import ClickHouseServer
from tests.harness.fleet import Fleet
from tests.harness.pages import all_rows
from tests.harness.records import HOUR, MINUTE, epoch_ms, execution, iso, unique, window
from tests.harness.recount import distinct_executions
from tests.harness.traffic import recent_records

ZONE = "Europe/Berlin"


@pytest.fixture(scope="module", params=["embedded", "http"])
def abroad(request, tmp_path_factory):
    """Wadi runs in Los Angeles, and its ClickHouse server in Kathmandu."""
    directory = tmp_path_factory.mktemp("abroad")
    with (
        ClickHouseServer(directory / "clickhouse", timezone="Asia/Kathmandu") as clickhouse,
        Fleet(directory, clickhouse if request.param == "http" else None) as fleet,
    ):
        settings = {"clickhouse.ttl-days": 400, "clickhouse.stats-ttl-days": 400}
        yield fleet.create(settings, environment={"TZ": "America/Los_Angeles"}).start()


def midnight(date):
    return epoch_ms(datetime.combine(date, time(), ZoneInfo(ZONE)))


def latest_day_of(hours):
    dates = (datetime.now(ZoneInfo(ZONE)).date() - timedelta(days) for days in range(3, 380))
    return next(date for date in dates if midnight(date + timedelta(1)) - midnight(date) == hours * HOUR)


def punchcard(wadi, params):
    answer = wadi.get("/search/stats/punchcard", params)
    return {(cell.pop("weekday"), cell.pop("hour")): cell for cell in answer if cell["totalCount"]}


def test_the_zones_of_server_and_database_change_no_answer(abroad, seed):
    records = recent_records(300, seed, span_ms=20 * HOUR)
    executions = distinct_executions(records)
    staged = [record for record in executions if record["environmentId"] == "staging"]
    abroad.store(*records)

    rows = all_rows(abroad, "/search/executions", {"limit": 500, "environment": "staging"})

    assert sorted(row["startTime"] for row in rows) == sorted(iso(record["startTime"]) for record in staged)
    assert abroad.get("/search/stats")["totalCount"] == 300
    assert punchcard(abroad, {}) == expected.punchcard(executions, "UTC")


@pytest.mark.parametrize("hours", [23, 25])
def test_the_day_on_which_clocks_change_has_its_true_length(abroad, hours):
    application, day = unique("app-"), latest_day_of(hours)
    midnights = [midnight(day + timedelta(days)) for days in range(-1, 3)]
    hourly = range(midnights[0] + 30 * MINUTE, midnights[-1], HOUR)
    records = [execution(applicationId=application, startTime=start) for start in hourly]
    abroad.store(*records)
    params = {"application": application, "tz": ZONE} | window(midnights[0], midnights[-1])

    days = abroad.get("/search/stats/timeseries", params, interval="day")["buckets"]

    assert punchcard(abroad, params) == expected.punchcard(records, ZONE)
    assert [epoch_ms(bucket["time"]) for bucket in days] == midnights[:3]
    assert [bucket["totalCount"] for bucket in days] == [24, hours, 24]


def test_an_unknown_zone_is_refused(abroad):
    assert "Mars/Olympus" in abroad.api.get("/search/stats", {"tz": "Mars/Olympus"}).expect(400).json()["error"]
