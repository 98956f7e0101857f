"""A connector file that is wrong fails alone, and its error names the key."""

import json

import pytest

from tests.harness.cdc import EXAMPLES, PASSWORD_VARIABLE, Connector, example
from tests.harness.commands import failure_of, output_of
from tests.harness.fleet import Fleet
from tests.harness.records import unique

PASSWORD = unique("secret")


@pytest.fixture(scope="module")
def servers(tmp_path_factory, kafka):
    """By the mode in which each runs a PostgreSQL connector."""
    with Fleet(tmp_path_factory.mktemp("files")) as fleet:
        yield {
            mode: fleet.create(settings, environment={PASSWORD_VARIABLE: PASSWORD}).start()
            for mode, settings in {"kafka": {"kafka.brokers": kafka.address}, "direct": {}}.items()
        }


@pytest.fixture
def draft(servers, closed_port):
    """A shipped file with changes, not written yet."""

    def make(server, changes=None, kind="postgres", **options):
        name = unique("shop")
        own = {"database.hostname": "127.0.0.1", "database.port": str(closed_port), "topic.prefix": name}
        return Connector(servers[server], name, example(kind)["config"] | own | (changes or {}), **options)

    return make


def refusal(connector):
    return connector.write().wait_for_state("failed")["error"]


def assert_refused_by_key(draft, mode, changes):
    """All files are written first, as the directory is read only once a second."""
    connectors = [(key, draft(mode, {key: value}).write()) for key, value in changes]
    errors = [(key, connector.wait_for_state("failed")["error"]) for key, connector in connectors]
    assert [(key, error) for key, error in errors if key not in error] == []


def test_the_shipped_files_are_accepted_and_hold_no_password(draft):
    kinds = sorted(path.stem for path in EXAMPLES.glob("*.json"))
    assert kinds == ["mariadb", "mysql", "postgres", "sqlserver"]

    for connector in [draft("kafka", kind=kind).write() for kind in kinds]:
        assert connector.config["database.password"] == f"${{env:{PASSWORD_VARIABLE}}}"
        assert connector.wait_for_state("running", "retrying", "failed")["state"] != "failed"


def test_settings_that_protect_the_copy_cannot_be_turned_off(draft):
    contrary = [
        ("topic.creation.default.partitions", "3"),
        ("skipped.operations", "t"),
        ("value.converter.replace.null.with.default", "true"),
        ("key.converter.replace.null.with.default", True),
        ("heartbeat.interval.ms", "0"),
        ("heartbeat.interval.ms", 60_000),
        ("connector.class", None),
        ("topic.prefix", None),
    ]
    assert_refused_by_key(draft, "kafka", contrary)


@pytest.mark.parametrize("converter", ["avro.AvroConverter", "protobuf.ProtobufConverter"])
def test_other_converters_are_refused_by_name(draft, converter):
    error = refusal(draft("kafka", {"value.converter": f"io.confluent.connect.{converter}"}))

    assert all(word in error for word in ("value.converter", "JsonConverter"))
    assert converter.partition(".")[0] in error.lower()


def test_direct_mode_refuses_by_name_what_it_cannot_honour(draft):
    unsupported = [
        ("transforms", "unwrap"),
        ("column.mask.hash.SHA-256.with.salt.pepper", "public.people.name"),
        ("message.key.columns", "public.orders:item"),
        ("snapshot.mode", "when_needed"),
        ("snapshot.select.statement.overrides", "public.orders"),
        ("colum.exclude.list", "public.people.secret"),
        ("column.exclude.list", "public.(unclosed"),
    ]
    assert_refused_by_key(draft, "direct", unsupported)


def test_a_mode_that_cannot_run_says_what_it_needs(draft):
    assert "kafka.brokers" in refusal(draft("direct", kind="mysql"))
    assert "kafka.brokers" in refusal(draft("direct", mode="kafka"))
    assert "PostgreSQL" in refusal(draft("kafka", kind="mysql", mode="direct"))


def test_bad_options_are_named(draft):
    options = {"mode": "fast", "position": ["a", "b", "c", "d"], "topics": "(unclosed", "databse": "shop"}
    connectors = {name: draft("kafka", **{name: value}).write() for name, value in options.items()}

    for name, connector in connectors.items():
        assert name in connector.wait_for_state("failed")["error"]


def test_a_missing_environment_variable_is_named(draft):
    assert "NOT_SET" in refusal(draft("direct", {"database.password": "${env:NOT_SET}"}))


def test_broken_json_is_reported_without_its_text(draft):
    connector = draft("direct")
    connector.path.parent.mkdir(exist_ok=True)
    connector.path.write_text(f'{{"name": "{connector.name}", "config": {{"database.password": "{PASSWORD}",,')

    status = connector.wait_for_state("failed")
    assert "JSON" in status["error"]
    assert PASSWORD not in json.dumps(status) + connector.wadi.log() + output_of(connector.wadi.cli("status"))


def test_a_mended_file_takes_effect_even_as_saved_on_windows(draft):
    connector = draft("kafka", {"skipped.operations": "t"}, kind="sqlserver")
    assert "skipped.operations" in refusal(connector)
    mended = {"name": connector.name, "config": connector.config | {"skipped.operations": "none"}}
    connector.path.write_text(json.dumps(mended, indent=2), encoding="utf-8-sig", newline="\r\n")

    assert connector.wait_for_state("running")["error"] is None


def test_direct_mode_can_be_chosen_beside_kafka(draft):
    status = draft("kafka", mode="direct").write().wait_for_state("retrying")

    assert status["mode"] == "direct"
    assert "refused" in status["error"]


@pytest.mark.parametrize("command", ["check", "verify", "resync", "remove"])
def test_an_unknown_connector_is_named(servers, command):
    wadi = servers["direct"]

    assert "nowhere" in failure_of(wadi.cli("cdc", command, "nowhere"))
    assert "nowhere" in wadi.api.post(f"/cdc/connectors/nowhere/{command}", {}).expect(404).json()["error"]
