"""`wadi sql` and `wadi status`: on a free data directory, through the server that holds it, and by URL."""

import json
import os
import pty
import subprocess
from functools import partial

import pytest

from tests.harness.build import built
from tests.harness.commands import failure_of, output_of
from tests.harness.proxy import Fault
from tests.harness.records import execution
from tests.harness.wadi import child_environment, run_wadi

QUERY = "SELECT execution_id, duration_ms FROM executions ORDER BY execution_id"


@pytest.fixture(scope="module", params=["free directory", "held directory", "url"])
def cli(request, module_fleet, tmp_path_factory):
    wadi = module_fleet.start()
    wadi.api.post("/data/executions", [execution(executionId="a"), execution(executionId="b"), {}]).expect(202)
    wadi.wait_until_stored()
    if request.param == "free directory":
        wadi.stop()
    if request.param == "url":
        return partial(by_url, wadi.url, tmp_path_factory.mktemp("elsewhere"))
    return wadi.cli


def by_url(url, directory, *arguments):
    return run_wadi(*arguments, "--server", url, cwd=directory)


def test_sql_prints_tsv_into_a_pipe(cli):
    assert output_of(cli("sql", QUERY)) == "a\t25\nb\t25\n"


def test_sql_prints_the_format_that_is_asked_for(cli):
    assert output_of(cli("sql", QUERY, "--format", "CSVWithNames")) == '"execution_id","duration_ms"\n"a",25\n"b",25\n'


def test_sql_names_the_mistake_in_a_query(cli):
    assert "no_such_column" in failure_of(cli("sql", "SELECT no_such_column FROM executions"))


def test_sql_cannot_write_or_read_files(cli, tmp_path):
    (tmp_path / "private").write_text("private text")

    failure_of(cli("sql", "TRUNCATE TABLE direct_executions"))
    failure_of(cli("sql", f"SELECT file('{tmp_path}/private')"))
    failure_of(cli("sql", f"SELECT 1 INTO OUTFILE '{tmp_path}/written'"))

    assert not (tmp_path / "written").exists()
    assert output_of(cli("sql", "SELECT count() FROM executions")) == "2\n"


def test_status_gives_each_feeds_counts(cli):
    feeds = {feed["name"]: feed for feed in json.loads(output_of(cli("status", "--json")))["feeds"]}
    [line] = [line for line in output_of(cli("status")).splitlines() if line.startswith("executions")]

    assert feeds.keys() >= {"executions", "diagrams", "metrics", "logs"}
    assert feeds["executions"].items() >= {"received": 3, "stored": 2, "rejected": 1, "waiting": 0}.items()
    assert {"3", "2", "1"} <= set(line.split())


def test_sql_prints_a_table_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    command = [built("bin/wadi"), "sql", "SELECT 6 * 7 AS answer"]
    output_of(run_wadi("init", cwd=tmp_path))

    subprocess.run(command, stdout=terminal, cwd=tmp_path, env=child_environment(None), check=True, timeout=60)

    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert all(part in shown for part in ("answer", "42", "│"))


def test_a_second_server_on_one_data_directory_is_refused(wadi):
    assert str(wadi.data_dir) in wadi.refusal_to_start()
    assert output_of(wadi.cli("sql", "SELECT 1")) == "1\n"


def test_commands_work_on_the_directory_of_a_killed_server(wadi):
    wadi.store(execution())
    wadi.kill()

    assert output_of(wadi.cli("sql", "SELECT count() FROM executions")) == "1\n"


def test_a_port_in_use_is_named(embedded_fleet):
    address = f"127.0.0.1:{embedded_fleet.start().port}"

    assert address in failure_of(embedded_fleet.create().cli("serve", "--listen", address))


def test_a_server_that_does_not_answer_is_named(tmp_path, proxy):
    proxy.inject(Fault.DROP_REQUEST, times=None)

    assert proxy.url in failure_of(by_url(proxy.url, tmp_path, "status"))


@pytest.mark.parametrize("arguments", [["frobnicate"], ["sql"], ["init", "--no-such-option"]], ids=" ".join)
def test_a_wrong_command_line_fails_with_one_line(tmp_path, arguments):
    assert failure_of(run_wadi(*arguments, cwd=tmp_path))


def test_help_lists_the_commands(tmp_path):
    words = output_of(run_wadi("--help", cwd=tmp_path)).split()

    assert {"serve", "sql", "init", "retention", "status"} <= set(words)
