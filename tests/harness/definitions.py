"""The engines, keys and retention of a Wadi's tables."""

from tests.harness.client import Client
from tests.harness.wadi import Wadi


def table_definitions(wadi: Wadi, database: str | None = None) -> list[tuple[str, str]]:
    """Names and engines. On a cluster, those of the tables that hold the rows, which Wadi's users cannot see."""
    database = database or wadi.database
    query = "SELECT name, engine_full FROM system.tables WHERE database = '{}' ORDER BY name"
    if "clickhouse.cluster" not in wadi.settings:
        return [(name, engine) for name, engine in wadi.tuples(query.format(database))]
    last_server = Client(str(wadi.settings["clickhouse.url"]).rpartition(",")[2])
    statement = query.format(f"_shard_{database}") + " FORMAT JSONCompact"
    rows = last_server.request("POST", "/", body=statement.encode()).expect(200).json()["data"]
    return [(name, engine) for name, engine in rows]
