"""The configuration file, then the environment, then options."""

import pytest

from tests.harness.commands import failure_of, output_of
from tests.harness.records import execution, unique
from tests.harness.wadi import run_wadi


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "wadi.yaml").write_text(text)
        return ["--config", str(tmp_path / "wadi.yaml")]

    return write


@pytest.mark.parametrize(
    ("environment", "options", "winner"),
    [
        ({}, [], "from_file"),
        ({"WADI_CLICKHOUSE_DATABASE": "from_environment"}, [], "from_environment"),
        ({"WADI_CLICKHOUSE_DATABASE": "from_environment"}, ["--set", "clickhouse.database=from_option"], "from_option"),
    ],
)
def test_later_sources_override_earlier_ones(embedded_fleet, config, environment, options, winner):
    arguments = [*config("clickhouse:\n  database: from_file\n"), *options]

    wadi = embedded_fleet.create(arguments=arguments, environment=environment).start()

    assert wadi.scalar("SELECT database FROM system.tables WHERE name = 'executions'") == winner


def test_a_key_with_hyphens_has_an_environment_variable(embedded_fleet):
    wadi = embedded_fleet.create(environment={"WADI_INGESTION_BUFFER_CAPACITY": "2"}).start()

    assert wadi.api.post("/data/executions", [execution() for _ in range(3)]).status == 413


def test_the_data_directory_is_under_the_working_directory_by_default(tmp_path):
    output_of(run_wadi("init", cwd=tmp_path))

    assert (tmp_path / "wadi-data" / "clickhouse").is_dir()


def test_the_clickhouse_option_names_a_server(tmp_path, clickhouse):
    tenant = unique("t")

    output_of(run_wadi("init", "--clickhouse", clickhouse.url, "--set", f"tenant={tenant}", cwd=tmp_path))

    assert clickhouse.scalar(f"SELECT count() FROM wadi_{tenant}.executions") == 0


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("ingestion.batch-sise=5", "ingestion.batch-sise"),
        ("ingestion.batch-size=many", "ingestion.batch-size"),
        ("ingestion.batch-size=0", "ingestion.batch-size"),
        ("ingestion.flush-interval-ms=1.5s", "ingestion.flush-interval-ms"),
        ("ingestion.batch-size", "ingestion.batch-size"),
        ("tenant=a`; b", "tenant"),
        ("clickhouse.database=a.b", "clickhouse.database"),
    ],
)
def test_a_wrong_setting_is_named_and_nothing_is_created(tmp_path, setting, named):
    assert named in failure_of(run_wadi("init", "--set", setting, cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("ingestion:\n  batch-sise: 5\n", "ingestion.batch-sise"),
        ("ingestoin:\n  batch-size: 5\n", "ingestoin"),
        ("ingestion:\n  batch-size: [5]\n", "ingestion.batch-size"),
        ("ingestion: [unclosed\n", "wadi.yaml"),
    ],
)
def test_a_wrong_configuration_file_is_refused(tmp_path, config, text, named):
    assert named in failure_of(run_wadi("init", *config(text), cwd=tmp_path))


def test_a_missing_configuration_file_is_refused(tmp_path):
    assert "absent.yaml" in failure_of(run_wadi("init", "--config", "absent.yaml", cwd=tmp_path))


def test_a_wrong_environment_value_is_refused(tmp_path):
    message = failure_of(run_wadi("init", cwd=tmp_path, environment={"WADI_INGESTION_BATCH_SIZE": "many"}))

    assert "WADI_INGESTION_BATCH_SIZE" in message or "ingestion.batch-size" in message
