"""`wadi cdr import`, on files as people save them."""

import gzip
import json
import os
import pty
import subprocess
from contextlib import suppress
from datetime import timedelta

import pytest
import zstandard

from tests.cdr.calls import call, days_ago, recent_day, stored, table
from tests.harness.build import REPOSITORY, built
from tests.harness.commands import failure_of, output_of
from tests.harness.records import epoch_ms, json_lines, unique

SAMPLES = REPOSITORY.parent / "shared/samples/cdr"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason=f"{SAMPLES} is absent")

START = days_ago(2)
HEADER = "raw_id,msisdn,service_type,session_start_time,cell_id,imsi,duration_seconds,termination_cause\n"


@pytest.fixture
def load(shared_wadi, tmp_path):
    def run(content, *options, wadi=shared_wadi):
        path = tmp_path / "calls.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return wadi.cli("cdr", "import", path, "--json", *options)

    return run


@pytest.fixture
def cell():
    return unique("cell")


def account(result):
    return tuple(json.loads(result.stdout)[name] for name in ("read", "loaded", "rejected"))


def row(raw_id, cell, start=f"{START:%F %T}", cause="NORMAL"):
    return f"{raw_id},+4915112345678,VOICE,{start},{cell},001010123456789,65,{cause}\n"


def in_cell(wadi, cell):
    return stored(wadi, f"cell_id = '{cell}'")


def test_status_counts_imports_with_and_without_a_server(load, fleet, cell):
    wadi = fleet.create()
    load(HEADER + row("a", cell) + row("a", cell) + row("b", cell, start="never"), wadi=wadi)
    load(HEADER + row("c", cell), wadi=wadi.start())
    wadi.kill()

    lines = {name: counts for name, *counts in map(str.split, filter(None, output_of(wadi.cli("status")).splitlines()))}

    assert lines["cdr-files"][:5] == ["4", "2", "1", "1", "0"]
    assert lines["cdr"][0] == "0"


def starts(wadi, cell):
    return [found["start"] for found in in_cell(wadi, cell)]


SAVED_AS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "title row": lambda text: 'Calls of 5" phones, exported\n\n' + text,
    "blank rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "header case": lambda text: text.replace(HEADER, HEADER.title().replace("_", " ")),
    "spaces": lambda text: text.replace(",", ", "),
    "quoted": lambda text: "".join('"' + line.replace(",", '", "') + '"\n' for line in text.splitlines()),
    "no last line end": lambda text: text.rstrip(),
    "header repeated": lambda text: text + HEADER,
    "gzip": lambda text: gzip.compress(text[:150].encode()) + gzip.compress(text[150:].encode()),
    "zstd": lambda text: zstandard.compress(text.encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_gives_the_same_rows_however_it_was_saved(shared_wadi, load, cell, way):
    result = load(SAVED_AS[way](HEADER + row("a", cell) + row("b", cell)))

    assert account(result) == (2, 2, 0)
    assert [tuple(found.values()) for found in in_cell(shared_wadi, cell)] == [
        (raw_id, "+4915112345678", "", "VOICE", "", cell, "001010123456789", epoch_ms(START), 65, 0, "NORMAL")
        for raw_id in "ab"
    ]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("x,+4915112345678,VOICE\n", "the row has 3 columns, not 8"),
        (row("x", "shifted,by one"), "the row has 9 columns, not 8"),
        ('x,"torn token=hunter2\n', "a quote is not closed"),
        (row("x", "M\xfcnchen"), "cell_id is not UTF-8"),
        ("x" * 9_000_000 + "\n", "the row is longer than"),
    ],
    ids=["short", "shifted", "torn", "latin-1", "endless"],
)
def test_a_bad_row_is_kept_with_its_line_and_stops_no_neighbour(shared_wadi, load, cell, tmp_path, bad, reason):
    content = (HEADER + row("a", cell, cause='"two\nlines"') + bad + row("b", cell, cause='"""x"""')).encode("latin-1")

    load(content)
    result = load(content)

    assert (result.returncode, account(result)) == (0, (3, 2, 1))
    assert f"calls.csv, line 4: {reason}" in result.stderr
    assert [found["termination_cause"] for found in in_cell(shared_wadi, cell)] == ["two\nlines", '"x"']
    [(position, payload)] = shared_wadi.tuples(f"SELECT position, payload FROM rejects WHERE reason LIKE '{tmp_path}%'")
    assert position == 4
    assert payload.startswith(bad.replace("hunter2", "***").strip()[:20])


def test_json_lines_from_standard_input_into_a_free_directory(fleet):
    wadi = fleet.create()
    lines = json_lines([call(raw_id="a")]).decode() + "{oops\n\n" + json_lines([call(raw_id="b")]).decode()

    result = wadi.cli("cdr", "import", "-", stdin=lines)

    assert output_of(result) == "read 3 = loaded 2 + rejected 1\n"
    assert "standard input, line 2: not JSON" in result.stderr
    assert output_of(wadi.cli("sql", f"SELECT raw_id FROM {table(wadi)} ORDER BY 1")) == "a\nb\n"


def test_a_date_that_does_not_tell_day_from_month_needs_the_option(shared_wadi, load, cell):
    day = recent_day(3)
    content = HEADER + row("a", cell, f"{day:%d/%m/%Y %H:%M}")

    assert "line 2: session_start_time" in (refusal := failure_of(load(content)))
    assert "--date-format" in refusal
    assert account(load(content, "--date-format", "dmy")) == (1, 1, 0)
    assert starts(shared_wadi, cell) == [epoch_ms(day)]


@pytest.mark.parametrize("pattern", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
def test_a_later_date_tells_day_from_month(shared_wadi, load, cell, pattern):
    days = [recent_day(3), recent_day(25)]

    load(HEADER + row("a", cell, days[0].strftime(pattern)) + row("b", cell, days[1].strftime(pattern)))

    assert starts(shared_wadi, cell) == [epoch_ms(day) for day in days]


def test_records_older_than_the_retention_are_rejected_not_loaded(shared_wadi, load, cell):
    result = load(HEADER + row("a", cell, f"{days_ago(91):%F %T}") + row("b", cell, f"{days_ago(900):%F %T}"))

    assert (result.returncode, account(result)) == (1, (2, 0, 2))
    assert result.stderr.count("older than the retention of 90 days") == 2
    assert shared_wadi.scalar(f"SELECT count() FROM rejects WHERE code = 'too-old' AND payload LIKE '%{cell}%'") == 2


def test_asterisk_legs_that_share_a_uniqueid_are_all_kept(shared_wadi, load, cell):
    def leg(source, channel, answer, seconds, disposition):
        return (
            f'"","{source}","{cell}","office","""Doe, J."" <{source}>","SIP/1001-01","{channel}","Dial",'
            f'"SIP/a&SIP/b,20","{START:%F %T}",{answer},"{START + timedelta(seconds=70):%F %T}",70,{seconds},'
            f'"{disposition}","DOCUMENTATION","1767000000.42",""\n'
        )

    content = leg("1001", "SIP/a-02", f'"{START:%F %T}"', 65, "ANSWERED") + leg("", "SIP/d-05", "", 0, "BUSY")
    content += leg("1001", "SIP/b-03", "", 0, "NO ANSWER") + leg("1001", "SIP/c-04", "", 0, "NO ANSWER")

    assert account(load(content, "--profile", "asterisk")) == (4, 4, 0)
    assert account(load(content.replace("\n", "\r\n"), "--profile", "asterisk")) == (4, 4, 0)
    rows = stored(shared_wadi, f"called_number = '{cell}'")
    assert sorted((found["msisdn"], found["duration_seconds"], found["termination_cause"]) for found in rows) == [
        ("1001", 0, "NO ANSWER"),
        ("1001", 0, "NO ANSWER"),
        ("1001", 65, "ANSWERED"),
        ("anonymous", 0, "BUSY"),
    ]


def test_freeswitch_with_a_region_and_a_zone(shared_wadi, load):
    uuid = unique("uuid-")
    content = (
        f'"Desk","015112345678","03012345678","default","{START:%F %T}","","{START:%F %T}","9","7",'
        f'"NORMAL_CLEARING","{uuid}","","","PCMA","PCMA"\n'
    )

    output_of(load(content, "--profile", "freeswitch", "--region", "de", "--timezone", "Asia/Tokyo"))

    start = epoch_ms(START - timedelta(hours=9))
    assert [tuple(found.values()) for found in stored(shared_wadi, f"raw_id = '{uuid}'")] == [
        (uuid, "+4915112345678", "+493012345678", "VOICE", "", "", "", start, 7, 0, "NORMAL_CLEARING")
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "A;Kind;When;cell_id\n015112345678;T;{when};{cell}\n",
        '{{"A": "015112345678", "Kind": "t", "When": "{when}", "cell_id": "{cell}"}}',
    ],
)
def test_a_profile_maps_columns_codes_zone_and_date_format(shared_wadi, load, cell, tmp_path, layout):
    profile = tmp_path / "switch.yaml"
    profile.write_text(
        "columns: {msisdn: A, service_type: Kind, session_start_time: When}\ncodes: {service_type: {T: SMS}}\n"
        "region: DE\ntimezone: Asia/Tokyo\ndate-format: '%d %b %Y %H.%M'\n"
    )

    output_of(load(layout.format(when=f"{START + timedelta(hours=9):%d %b %Y %H.%M}", cell=cell), "--profile", profile))

    [found] = in_cell(shared_wadi, cell)
    assert (found["msisdn"], found["service_type"], found["start"]) == ("+4915112345678", "SMS", epoch_ms(START))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("raw_id,msisdn,when\n1,2,3\n", [], "no header row names the columns service_type, session_start_time"),
        (HEADER.replace("imsi", "MSISDN"), [], "two columns are named msisdn"),
        (HEADER.encode("utf-16"), [], "not UTF-8 text"),
        (gzip.compress(HEADER.encode())[:-9], [], "gzip data is damaged or cut short"),
        (zstandard.compress(HEADER.encode())[:-9], [], "zstd data is damaged or cut short"),
        (json.dumps([call()], indent=1), [], "one JSON document"),
        (HEADER, ["--profile", "asterix"], "not asterisk, freeswitch or a file"),
        (HEADER, ["absent.csv"], "absent.csv: cannot be read"),
    ],
    ids=["columns", "twice", "utf-16", "gzip", "zstd", "array", "profile", "absent"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(load, content, options, cause):
    assert cause in failure_of(load(content, *options))


def test_a_file_of_several_batches_shows_progress_and_uses_the_servers_region(embedded_fleet, tmp_path):
    wadi = embedded_fleet.start({"cdr.region": "DE"})
    path = tmp_path / "large.csv"
    line = row("{}", "cell", cause="x" * 1500).replace("+49", "0")
    path.write_text(HEADER + "".join(line.format(number) for number in range(50_000)))
    screen, terminal = pty.openpty()

    command = [built("bin/wadi"), "cdr", "import", path, "--server", wadi.url]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, text=True, check=True, timeout=120)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
        while piece := output.read(4096):
            shown += piece

    assert result.stdout == "read 50000 = loaded 50000 + rejected 0\n"
    assert b"[####" in shown
    assert wadi.tuples(f"SELECT msisdn, uniqExact(raw_id) FROM {table(wadi)} GROUP BY 1") == [
        ("+4915112345678", 50_000)
    ]


@needs_samples
@pytest.mark.parametrize(
    ("name", "profile", "expected"),
    [
        (
            "cdrstats-100.csv",
            "header: [msisdn, name, called_number, total, duration_seconds, termination_cause, raw_id,"
            " session_start_time]\ndefaults: {service_type: VOICE}",
            (100, 99, 1),  # One call lasts -6 seconds.
        ),
        (
            "bandicoot-invalid-rows.csv",
            "columns: {service_type: interaction, msisdn: correspondent_id, session_start_time: datetime,"
            " duration_seconds: call_duration, cell_id: antenna_id}",
            (5, 2, 3),
        ),
    ],
)
def test_public_samples_are_refused_without_a_profile_and_read_with_one(
    embedded_fleet, tmp_path, name, profile, expected
):
    wadi = embedded_fleet.create({"cdr.ttl-days": 18_000})
    (tmp_path / "profile.yaml").write_text(profile)

    assert "--profile" in failure_of(wadi.cli("cdr", "import", SAMPLES / name))
    assert (
        account(wadi.cli("cdr", "import", SAMPLES / name, "--json", "--profile", tmp_path / "profile.yaml")) == expected
    )
    assert int(output_of(wadi.cli("sql", f"SELECT count() FROM {table(wadi)} FINAL"))) == expected[1]
