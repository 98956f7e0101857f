"""What is stored for what was given. The rules are the same for every way in, and are tried here over HTTP."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.cdr.calls import call, days_ago, message, recent_day, table
from tests.harness.records import DAY, epoch_ms, now_ms, unique


@pytest.fixture(scope="module")
def german(module_fleet):
    return module_fleet.start({"cdr.region": "DE", "cdr.timezone": "Europe/Berlin"})


def stored_as(wadi, member, values, columns=None, **members):
    """For each value of a member, what the table then has."""
    prefix = unique("case-")
    wadi.store(
        *(call(raw_id=f"{prefix}{n:03}", **members | {member: value}) for n, value in enumerate(values)), feed="cdr"
    )
    rows = wadi.tuples(f"SELECT {columns or member} FROM {table(wadi)} WHERE raw_id LIKE '{prefix}%' ORDER BY raw_id")
    return dict(zip(values, (row[0] if len(row) == 1 else row for row in rows), strict=True))


def reason_for(wadi, **members):
    return wadi.api.post("/data/cdr", call(**members)).expect(400).json()["rejected"][0]["reason"]


@pytest.mark.parametrize("member", ["msisdn", "called_number"])
def test_one_number_in_every_spelling_is_one_number(german, member):
    spellings = ["+4915112345678", "004915112345678", "4915112345678", 4915112345678, "0151 12345678"]
    spellings += ["+49 (0) 151 123-456-78", "tel:+4915112345678", "4915112345678.0", "'+4915112345678"]

    assert set(stored_as(german, member, spellings).values()) == {"+4915112345678"}


def test_short_codes_extensions_and_withheld_callers_are_kept_as_given(german):
    given = ["110", "22122", "1001", "*100#", "anonymous", "Unknown", "sip:alice@example.com", "+0000000000"]

    assert list(stored_as(german, "msisdn", given).values()) == given


def test_a_foreign_number_without_a_plus_is_not_taken_for_a_national_one(german):
    expected = {"33612345678": "+33612345678", "033612345678": "+4933612345678", "12125550123": "+12125550123"}

    assert stored_as(german, "msisdn", list(expected)) == expected


@pytest.mark.parametrize(
    ("region", "expected"),
    [
        (
            "",
            {"4915112345678": "+4915112345678", "004915112345678": "+4915112345678", "0151 12345678": "0151 12345678"},
        ),
        ("US", {"(656) 555-1234": "+16565551234", "12125550123": "+12125550123", "0114915112345678": "+4915112345678"}),
        ("IT", {"02 1234 5678": "+390212345678", "3123456789": "+393123456789"}),
    ],
)
def test_national_numbers_follow_the_region(embedded_fleet, region, expected):
    assert stored_as(embedded_fleet.start({"cdr.region": region}), "msisdn", list(expected)) == expected


def test_identifiers_are_kept_whole(german):
    members = {"imsi": "001010123456789", "imei": "490154203237519"}

    found = stored_as(german, "cell_id", [2**36 - 1], "cell_id, imsi, imei", **members)

    assert found == {2**36 - 1: ("68719476735", *members.values())}


@pytest.mark.parametrize("member", ["msisdn", "called_number", "imsi", "imei", "raw_id"])
def test_a_number_that_a_spreadsheet_has_rounded_is_rejected(german, member):
    assert f"{member} '4.91511E+12' has lost digits" in reason_for(german, **{member: "4.91511E+12"})


def test_an_address_that_is_not_ipv4_is_kept_and_not_shown_as_one(german):
    expected = {"10.1.2.3": ("10.1.2.3", ""), "2001:db8::1": ("0.0.0.0", "2001:db8::1"), "": ("0.0.0.0", "")}

    assert stored_as(german, "source_ip", list(expected), "source_ip, source_ip_other", msisdn="7001") == expected
    assert {row["sourceIp"] for row in german.get("/cdr/subscribers/7001")["data"]} == set(expected)


def test_codes_have_one_spelling(german):
    services = {"voice": "VOICE", "Call": "VOICE", "sms": "SMS", "MMS": "MMS", "gprs": "DATA"}
    radios = {
        "GSM": "2G",
        "umts": "3G",
        "HSPA+": "3G",
        "LTE": "4G",
        "E-UTRAN": "4G",
        "NR": "5G",
        "WLAN": "WLAN",
        "": "",
    }

    assert stored_as(german, "service_type", list(services)) == services
    assert stored_as(german, "radio_access_type", list(radios)) == radios


def test_one_instant_in_every_spelling_is_one_instant(german):
    utc = recent_day(25) + timedelta(hours=5)
    local = utc.astimezone(ZoneInfo("Europe/Berlin"))
    patterns = ["%Y-%m-%d %H:%M:%S", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%Y%m%d%H%M%S"]
    spellings = [epoch_ms(utc), epoch_ms(utc) // 1000, utc.isoformat(), local.isoformat(), f"{utc:%F %T}.000 UTC"]
    patterns += ["%d %b %Y %H:%M", "%d-%b-%y %H:%M:%S"]
    spellings += [local.strftime(pattern) for pattern in patterns]

    found = stored_as(german, "session_start_time", spellings, "toUnixTimestamp64Milli(session_start_time)")

    assert found == dict.fromkeys(spellings, epoch_ms(utc))


def test_a_count_may_have_its_thousands_marked(german):
    spellings = ["1234567", "1,234,567", "1.234.567", "1\u202f234\u202f567", "1'234'567", "1234567,00"]

    assert set(stored_as(german, "bytes_uplink", spellings).values()) == {1_234_567}


def test_the_end_and_the_duration_give_each_other(german):
    start = epoch_ms(days_ago(1))
    both = "duration_seconds, dateDiff('second', session_start_time, session_end_time)"

    by_duration = stored_as(german, "duration_seconds", [65, "00:01:05", "65.0"], both, session_start_time=start)
    by_end = stored_as(german, "session_end_time", [start + 65_000, start - 5000], both, session_start_time=start)

    assert set(by_duration.values()) == {(65, 65)}
    assert list(by_end.values()) == [(65, 65), (0, -5)]


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"raw_id": None}, "raw_id is required"),
        ({"msisdn": " "}, "msisdn is required"),
        ({"service_type": "fax"}, "service_type must be VOICE, SMS, MMS or DATA, not 'fax'"),
        ({"session_start_time": "2026-02-30 10:00:00"}, "session_start_time must be a date and time"),
        ({"session_start_time": "03/04/2026 10:00"}, "cdr.date-format"),
        ({"session_start_time": now_ms() - 91 * DAY}, "older than the retention of 90 days"),
        ({"session_start_time": now_ms() + 3 * DAY}, "more than two days ahead"),
        ({"duration_seconds": 1.5}, "duration_seconds must be a whole number"),
        ({"duration_seconds": 2**32}, "duration_seconds must be a whole number"),
        ({"bytes_uplink": -1}, "bytes_uplink must be a whole number"),
        ({"bytes_uplink": "1.000"}, "bytes_uplink must be a whole number"),
        ({"cell_id": {"lac": 1}}, "cell_id must be a string"),
    ],
)
def test_a_value_that_cannot_be_stored_exactly_is_rejected_by_name(german, members, reason):
    assert reason in reason_for(german, **members)


def test_a_malformed_record_does_not_stop_its_neighbours(german):
    cell = unique("cell-")
    body = b"\n".join([message(call(cell_id=cell)), b'{"password": "hunter2", "raw_id"', message(call(cell_id=cell))])

    receipt = german.api.post("/data/cdr", body).expect(202).json()
    german.wait_until_stored()

    assert (receipt["accepted"], [reject["index"] for reject in receipt["rejected"]]) == (2, [1])
    assert german.scalar(f"SELECT count() FROM {table(german)} WHERE cell_id = '{cell}'") == 2
    kept = german.tuples("SELECT position, payload FROM rejects WHERE feed = 'cdr' AND code = 'malformed'")
    assert kept == [(1, '{"password": "***", "raw_id"')]


@pytest.mark.parametrize(
    ("key", "value"), [("cdr.region", "Germany"), ("cdr.timezone", "Berlin"), ("cdr.date-format", "DD/MM")]
)
def test_a_wrong_convention_stops_start_up(embedded_fleet, key, value):
    assert f"not '{value}'" in embedded_fleet.create({key: value}).refusal_to_start()
