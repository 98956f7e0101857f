"""User SQL reads the tenant's tables and nothing else. Every file and port named here is the test's own."""

import pytest

from tests.harness.records import execution, unique

PRIVATE = "private-text"

ALLOWED = [
    "SELECT count() FROM executions",
    "select count() from {database}.executions;",
    "SELECT count() FROM `executions` AS e WHERE e.route_id NOT IN ('file(x)', 'DROP TABLE executions')",
    "/* INSERT INTO x */ SELECT 1 -- INTO OUTFILE 'x'",
    "WITH recent AS (SELECT * FROM executions) SELECT count() FROM recent",
    "SELECT count() FROM executions WHERE route_id IN (SELECT route_id FROM stats_1m_route)",
    "SELECT count() FROM executions AS e LEFT JOIN processor_executions AS p USING (execution_id)",
    "SELECT sum(n) FROM (SELECT 1 AS n UNION ALL SELECT 0)",
    "SELECT 1 AS file",
    "SELECT user + tid + hostname - 5 FROM (SELECT 1 AS user, 2 AS tid, 3 AS hostname)",
    "SELECT count() FROM system.tables WHERE database = '{database}' AND name = 'executions'",
]

WRITES = [
    "INSERT INTO direct_executions (execution_id) VALUES ('forged')",
    "TRUNCATE TABLE direct_executions",
    "DROP TABLE direct_executions",
    "DELETE FROM direct_executions WHERE 1",
    "ALTER TABLE direct_executions DELETE WHERE 1",
    "RENAME TABLE direct_executions TO moved",
    "CREATE TABLE mine ENGINE = Memory AS SELECT 1",
    "CREATE TEMPORARY TABLE mine AS SELECT 1",
    "OPTIMIZE TABLE direct_executions FINAL",
    "SYSTEM STOP MERGES direct_executions",
    "SET readonly = 0",
    "USE system",
    "SELECT 1; TRUNCATE TABLE direct_executions",
    "SELECT 1 SETTINGS readonly = 0",
    "SELECT 1 SETTINGS max_execution_time = 0, max_memory_usage = 0",
    "SELECT * FROM (SELECT 1 SETTINGS max_memory_usage = 0)",
]

FILES = [
    "SELECT file('{file}')",
    "SELECT `file`('{file}')",
    "SELECT file /* apart */ ('{file}')",
    "SELECT `\\x66ile`('{file}')",
    "SELECT * FROM file('{file}', LineAsString)",
    "SELECT * FROM '{file}'",
    "SELECT * FROM `{file}`",
    "SELECT 1 WHERE 'x' IN `{file}`",
    "WITH file('{file}') AS text SELECT text",
    "SELECT arrayMap(x -> file(x), ['{file}'])",
    "SELECT arrayMap(file, ['{file}'])",
    "SELECT * APPLY file FROM (SELECT '{file}')",
    "SELECT * APPLY (x -> file(x)) FROM (SELECT '{file}')",
    "SELECT * REPLACE (file(path) AS path) FROM (SELECT '{file}' AS path)",
    "SELECT * FROM view(SELECT file('{file}'))",
    "SELECT count() FROM executions SETTINGS additional_result_filter = 'throwIf(1, file(''{file}''))'",
    "DESCRIBE file('{file}', CSVWithNames)",
    "EXPLAIN SYNTAX SELECT file('{file}')",
    "SELECT 1 INTO OUTFILE '{file}.out'",
    "SELECT 1 INTO OUTFILE '{file}' TRUNCATE",
    "INSERT INTO FUNCTION file('{file}.out', CSV) SELECT 1",
]

CONNECTIONS = [
    "SELECT * FROM url('http://127.0.0.1:{port}/ping', LineAsString)",
    "SELECT 1 WHERE 'x' IN (SELECT * FROM url('http://127.0.0.1:{port}/ping', LineAsString))",
    "SELECT 1 WHERE 'x' IN url('http://127.0.0.1:{port}/ping', LineAsString)",
    "SELECT * FROM executions, url('http://127.0.0.1:{port}/ping', LineAsString) AS other",
    "SELECT * FROM `http://127.0.0.1:{port}/ping`",
    "DESCRIBE url('http://127.0.0.1:{port}/ping', CSV)",
]

OTHER_TENANT = [
    "SELECT execution_id FROM {other}.executions",
    "SELECT execution_id FROM `{other}`.`direct_executions`",
    "SELECT (SELECT any(execution_id) FROM {other}.executions)",
    "SELECT 1 FROM executions AS mine CROSS JOIN {other}.executions AS theirs",
    "SELECT 1 WHERE 1 IN {other}.schema_migrations",
    "SELECT in(1, {other}.schema_migrations)",
    "SELECT execution_id FROM merge('{other}', '^direct_executions$')",
    "SELECT hasColumnInTable('{other}', 'executions', 'status')",
    "SHOW CREATE TABLE {other}.executions",
    "SELECT query FROM system.processes",
]


@pytest.fixture(scope="module")
def server(shared_wadi):
    shared_wadi.store(execution())
    return shared_wadi


def refusal(wadi, query, **members):
    return wadi.api.post("/sql", {"query": query, **members}).expect(400).json()["error"]


@pytest.mark.parametrize("query", ALLOWED)
def test_ordinary_queries_run(server, query):
    assert server.scalar(query.format(database=server.database)) == 1


def test_the_format_is_json_unless_another_is_asked_for(server):
    assert server.api.post("/sql", {"query": "SELECT 'a' AS x"}).expect(200).json()["data"] == [{"x": "a"}]
    assert server.query("SELECT 'a', 1", "CSV") == b'"a",1\n'
    assert server.query("SELECT 1", "Parquet").startswith(b"PAR1")


def test_json_output_is_valid_whatever_the_values(server):
    assert server.tuples("SELECT nan, unhex('FF')") == [(None, "\ufffd")]


@pytest.mark.parametrize("query", ["", "SELEC 1", "SELECT nothing FROM executions", "SELECT * FROM no_such_table"])
def test_a_mistake_in_the_query_gets_400(server, query):
    assert refusal(server, query)


@pytest.mark.parametrize("query", WRITES)
def test_nothing_can_be_changed(server, query):
    assert refusal(server, query)
    assert server.scalar("SELECT count() FROM executions") == 1


@pytest.mark.parametrize("query", FILES)
def test_local_files_are_out_of_reach(server, tmp_path, query):
    file = tmp_path / "private.csv"
    file.write_text(PRIVATE)

    assert PRIVATE not in refusal(server, query.format(file=file))
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {file: PRIVATE}


def test_the_format_cannot_carry_more_sql(server, tmp_path):
    assert refusal(server, "SELECT 1", format=f"CSV INTO OUTFILE '{tmp_path}/written'")
    assert refusal(server, "SELECT 1", format="CSV SETTINGS max_memory_usage = 0")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("query", CONNECTIONS)
def test_no_connection_can_be_opened(server, proxy, query):
    assert refusal(server, query.format(port=proxy.port))
    assert proxy.requests == []


def test_another_tenants_databases_are_out_of_reach(http_fleet):
    # The neighbour's name extends this tenant's, so a check by prefix would let it through.
    name = unique("t")
    mine, theirs = http_fleet.start({"tenant": name}), http_fleet.start({"tenant": f"{name}_b"})
    theirs.store(execution(executionId=PRIVATE))

    for query in OTHER_TENANT:
        assert PRIVATE not in refusal(mine, query.format(other=theirs.database))
    for table in ("tables", "columns", "parts"):
        assert theirs.database not in mine.column(f"SELECT DISTINCT database FROM system.{table}")
        assert (
            mine.scalar(
                f"SELECT count() FROM (SELECT * FROM system.{table} AS t WHERE t.database = '{theirs.database}')"
            )
            == 0
        )
    assert mine.scalar("SELECT count() FROM executions") == 0
    assert mine.api.get(f"/executions/{PRIVATE}").status == 404


def test_a_query_that_needs_too_much_memory_is_stopped(server):
    assert refusal(
        server, "SELECT groupArray(repeat('x', 100000) || toString(n)) FROM (SELECT arrayJoin(range(100000)) AS n)"
    )
    assert server.get("/health")["status"] == "UP"
