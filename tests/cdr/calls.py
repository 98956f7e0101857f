"""Builders for call records, and what the tests of every way in ask of the table."""

import json
from datetime import UTC, datetime, timedelta

from tests.harness.records import MINUTE, now_ms, unique

TABLE_COLUMNS = """raw_id, msisdn, called_number, service_type, radio_access_type, cell_id, imsi,
    toUnixTimestamp64Milli(session_start_time) AS start, duration_seconds, bytes_downlink, termination_cause"""


def call(**members):
    """A member set to None is left out."""
    defaults = {
        "raw_id": unique("call-"),
        "msisdn": "+4915112345678",
        "service_type": "VOICE",
        "session_start_time": now_ms() - MINUTE,
    }
    return {name: value for name, value in (defaults | members).items() if value is not None}


def message(record):
    return json.dumps(record).encode()


def days_ago(days):
    return datetime.now(UTC).replace(hour=10, minute=30, second=0, microsecond=0) - timedelta(days=days)


def recent_day(day):
    """That day of the month, one or two months ago, in a month of another number."""
    month = days_ago(35).replace(day=15)
    return (month if month.month != day else month - timedelta(days=30)).replace(day=day)


def database(wadi):
    return wadi.database.replace("wadi", "telecom", 1)


def table(wadi):
    return f"{database(wadi)}.cdr_records"


def stored(wadi, condition="1"):
    return wadi.sql(f"SELECT {TABLE_COLUMNS} FROM {table(wadi)} FINAL WHERE {condition} ORDER BY raw_id, start")


def stored_ids(wadi):
    return [row["raw_id"] for row in stored(wadi)]
