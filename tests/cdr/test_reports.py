"""The reports against a recount, with every record sent twice."""

import csv
import io
import random
from collections import defaultdict

import pytest

from tests.cdr.calls import call, table
from tests.harness.pages import all_rows
from tests.harness.records import HOUR, iso, now_ms, window
from tests.harness.waiting import wait_until

END = now_ms() // HOUR * HOUR
WINDOW = window(END - 6 * HOUR, END)
NUMBERS = [f"+49151123456{number:02}" for number in range(12)]


@pytest.fixture(scope="module")
def records(seed):
    draw = random.Random(seed)
    return [
        call(
            msisdn=draw.choice(NUMBERS),
            called_number=draw.choice(NUMBERS),
            service_type=draw.choice(["VOICE", "SMS", "DATA"]),
            radio_access_type=draw.choice(["4G", "5G"]),
            cell_id=draw.choice(["north", "south", "=1+1", "o'clock"]),
            session_start_time=END - draw.randint(1, 16) * HOUR // 2,
            duration_seconds=15 * draw.randrange(40),
            bytes_uplink=draw.randrange(10**6),
            bytes_downlink=draw.randrange(10**10),
            termination_cause=draw.choice(["NORMAL", "BUSY"]),
        )
        for _ in range(600)
    ]


@pytest.fixture(scope="module")
def loaded(module_fleet, backend, records):
    wadi = module_fleet.start({"cdr.region": "DE"})
    wadi.store(*records, feed="cdr")
    if backend:
        backend.execute(f"SYSTEM STOP MERGES {table(wadi)}")
    wadi.store(*records, feed="cdr")
    return wadi


def recount(records, key):
    totals = defaultdict(lambda: {"sessions": 0, "minutes": 0, "bytesUplink": 0, "bytesDownlink": 0})
    for record in records:
        if record["session_start_time"] >= END - 6 * HOUR:
            total = totals[key(record)]
            total["sessions"] += 1
            total["minutes"] += record["duration_seconds"] / 60
            total["bytesUplink"] += record["bytes_uplink"]
            total["bytesDownlink"] += record["bytes_downlink"]
    return totals


def as_csv(wadi, path, params):
    return list(csv.DictReader(io.StringIO(wadi.api.get(path, params | {"format": "csv"}).expect(200).text)))


def test_traffic_by_time_service_and_radio(loaded, records):
    report = loaded.get("/cdr/reports/traffic", WINDOW, buckets=6)

    found = {(row.pop("time"), row.pop("serviceType"), row.pop("radioAccessType")): row for row in report["data"]}

    assert report["edges"] == [iso(END - hours * HOUR) for hours in range(6, -1, -1)]
    assert found == recount(
        records, lambda r: (iso(r["session_start_time"] // HOUR * HOUR), r["service_type"], r["radio_access_type"])
    )


@pytest.mark.parametrize(
    ("name", "key", "member"),
    [
        ("cells", "cellId", "cell_id"),
        ("subscribers", "msisdn", "msisdn"),
        ("causes", "terminationCause", "termination_cause"),
    ],
)
def test_rankings(loaded, records, name, key, member):
    totals = recount(records, lambda record: record[member])
    measures = {
        "sessions": lambda total: total["sessions"],
        "minutes": lambda total: total["minutes"],
        "bytes": lambda total: total["bytesUplink"] + total["bytesDownlink"],
    }

    for sort, measure in measures.items():
        ranked = sorted((-measure(total), value) for value, total in totals.items())
        expected = [{key: value, **totals[value]} for _, value in ranked[:3]]
        assert loaded.get(f"/cdr/reports/{name}", WINDOW, sort=sort, limit=3)["data"] == expected


def test_filters_take_any_spelling_and_any_text(loaded, records):
    chosen = [
        r for r in records if (r["service_type"], r["radio_access_type"], r["cell_id"]) == ("SMS", "4G", "o'clock")
    ]

    report = loaded.get("/cdr/reports/cells", WINDOW, serviceType="sms", radioAccessType="LTE", cellId="o'clock")

    assert report["data"] == [{"cellId": "o'clock", **recount(chosen, lambda _: 0)[0]}]
    assert "serviceType" in loaded.api.get("/cdr/reports/cells", {"serviceType": "fax"}).expect(400).text


def test_a_history_has_both_roles_once_newest_first(loaded, records):
    number = NUMBERS[3]
    expected = {
        record["raw_id"]: "caller" if record["msisdn"] == number else "callee"
        for record in records
        if number in (record["msisdn"], record["called_number"])
    }

    rows = all_rows(loaded, "/cdr/subscribers/0151%2012345603", {"limit": 17})

    assert sorted((row["rawId"], row["role"]) for row in rows) == sorted(expected.items())
    assert [row["startTime"] for row in rows] == sorted((row["startTime"] for row in rows), reverse=True)
    assert [row["rawId"] for row in as_csv(loaded, f"/cdr/subscribers/{number}", {})] == [row["rawId"] for row in rows]


def test_a_corrected_callee_leaves_the_old_callees_history(loaded):
    record = call(msisdn="7001", called_number="7002", session_start_time=END - 9 * HOUR)
    loaded.store(record, feed="cdr")
    loaded.store(record | {"called_number": "7003"}, feed="cdr")

    assert [len(loaded.get(f"/cdr/subscribers/{number}")["data"]) for number in (7001, 7002, 7003)] == [1, 0, 1]

    loaded.store(record, feed="cdr")

    assert [len(loaded.get(f"/cdr/subscribers/{number}")["data"]) for number in (7001, 7002, 7003)] == [1, 1, 0]


def test_a_callees_pages_skip_nothing_among_equal_times_filters_and_redirected_calls(loaded):
    calls = [
        call(
            msisdn=f"71{n % 3}", called_number="7100", cell_id=f"c{n % 2}", session_start_time=END - 9 * HOUR - n // 20
        )
        for n in range(40)
    ]
    loaded.store(*calls, feed="cdr")
    loaded.store(*(record | {"called_number": "7199"} for record in calls[:15]), feed="cdr")

    rows = all_rows(loaded, "/cdr/subscribers/7100", {"limit": 2, "cellId": "c1"})

    assert sorted(row["rawId"] for row in rows) == sorted(record["raw_id"] for record in calls[15::2])


def test_a_history_gives_each_kind_of_address(loaded):
    addresses = ["10.1.2.3", "2001:db8::1", ""]
    loaded.store(
        *(call(msisdn="7200", source_ip=ip, session_start_time=END - 9 * HOUR - n) for n, ip in enumerate(addresses)),
        feed="cdr",
    )

    assert [row["sourceIp"] for row in loaded.get("/cdr/subscribers/7200")["data"]] == addresses


def test_csv_has_the_same_figures_and_runs_no_formula(loaded, records):
    totals = recount(records, lambda record: record["cell_id"].replace("=", "'="))

    rows = as_csv(loaded, "/cdr/reports/cells", WINDOW)

    assert {row.pop("cellId"): {name: float(value) for name, value in row.items()} for row in rows} == totals


def test_the_demo_has_call_records(embedded_fleet):
    wadi = embedded_fleet.create(arguments=["--demo"]).start()

    rows = wait_until(lambda: wadi.get("/cdr/reports/traffic")["data"], "the demo's call records")

    assert {row["serviceType"] for row in rows} >= {"VOICE", "SMS", "DATA"}
    assert wadi.counters("cdr")["rejected"] == 0
