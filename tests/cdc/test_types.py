"""Every type of a real database, whose server is at UTC+05:30, by snapshot and by stream."""

from datetime import datetime

from tests.cdc import all_types
from tests.cdc.sites import DIRECT, EVERY, POSTGRES, differences, on
from tests.harness.cdc import column_types, copied_rows


def copy_twice(site, columns):
    """The same values arrive by snapshot with ids from 1, and by stream with ids from 101. Returns one of the two."""
    site.execute(f"{all_types.create('edges', columns)}; {all_types.insert('edges', columns, 1)}")
    mirror = site.start()
    mirror.wait_for_table("edges", "live")
    site.execute(all_types.insert("edges", columns, 101))
    count = site.source.scalar("SELECT count(*) FROM edges")
    mirror.wait_for(lambda: mirror.wadi.scalar(f"SELECT count() FROM {mirror.view('edges')}") == count, "all rows")
    rows = sorted(copied_rows(mirror.wadi, mirror.view("edges")), key=lambda row: row["id"])
    values = {name: [row[name] for row in rows] for name in columns}
    assert {name: both[: count // 2] for name, both in values.items()} == {
        name: both[count // 2 :] for name, both in values.items()
    }
    return mirror, {name: both[: len(columns[name]) - 2] for name, both in values.items()}


@on(*EVERY)
def test_every_type_reads_as_at_the_source(site):
    columns = all_types.MYSQL
    if site.source.example == "postgres":
        columns = all_types.POSTGRES
        site.execute(all_types.POSTGRES_PRELUDE)
    mirror = site.copy(f"{all_types.create('typed', columns)}; {all_types.insert('typed', columns, 1)}", "typed")
    site.execute(all_types.insert("typed", columns, 101))

    mirror.wait_until_equal("typed")
    types = column_types(mirror.wadi, mirror.view("typed"))
    assert types.pop("id") == "Int32"
    expected = {name: kind if "Array" in kind else f"Nullable({kind}" for name, (_, kind, *_) in columns.items()}
    assert {name: kind for name, kind in types.items() if not kind.startswith(expected[name])} == {}
    assert mirror.table("typed")["standIns"] == 0
    assert differences(mirror) == []


@on(*EVERY)
def test_null_is_not_replaced_by_the_default(site):
    create = "CREATE TABLE notes (id integer PRIMARY KEY, body varchar(9) DEFAULT 'none', stars integer DEFAULT 3)"
    mirror = site.copy(f"{create}; INSERT INTO notes VALUES (1, NULL, NULL)", "notes")
    site.execute("INSERT INTO notes VALUES (2, NULL, NULL)")

    mirror.wait_for_rows("notes", [{"id": key, "body": None, "stars": None} for key in (1, 2)])


@on(*POSTGRES)
def test_far_years_are_exact_and_infinity_is_a_counted_stand_in(site):
    far = ("'0001-01-01 00:00:00+00'", "'9999-12-31 00:00:00+00'", "'infinity'", "'-infinity'")
    mirror, values = copy_twice(site, {f"a_{kind}": (kind, "", *far) for kind in ("date", "timestamp", "timestamptz")})

    for column in values.values():
        assert column[:2] == [datetime.fromisoformat("0001-01-01"), datetime.fromisoformat("9999-12-31")]
        assert [str(value)[:10] for value in column[2:]] == ["9999-12-31", "0000-01-01"]
    mirror.wait_for(lambda: mirror.table("edges")["standIns"] == 12, "twelve stand-ins to be counted")


@on(*DIRECT)
def test_nan_is_a_counted_null_and_a_huge_number_stays_exact(site):
    columns = {"price": ("numeric(10,2)", "", "'NaN'", "1.5"), "plain": ("numeric", "", "1e60", "1e-40")}
    mirror, values = copy_twice(site, columns)

    assert values == {"price": [None, 1.5], "plain": ["1" + "0" * 60, "0." + "0" * 39 + "1"]}
    mirror.wait_for(lambda: mirror.table("edges")["standIns"] == 2, "two stand-ins to be counted")


@on("kafka-mysql")
def test_zero_dates_are_null_and_far_years_are_exact(site):
    far = ("'0000-00-00'", "'0001-01-01'", "'9999-12-31'")
    _, values = copy_twice(site, {"day": ("date", "", *far), "stamp": ("datetime(6)", "", *far)})

    expected = [None, datetime.fromisoformat("0001-01-01"), datetime.fromisoformat("9999-12-31")]
    assert values == {"day": expected, "stamp": expected}
