"""What each shard holds, asked without Wadi."""


def rows_table(database, table):
    return f"`_shard_{database}`.`{table}`"


def counts(cluster, database, table, condition="1"):
    query = f"SELECT count() FROM {rows_table(database, table)} WHERE {condition}"
    return [server.scalar(query) for server in cluster.servers]


def assert_spread_by(cluster, database, table, key):
    """Every shard has rows, and only its own."""
    remainders = f"SELECT DISTINCT {key} % {len(cluster.servers)} FROM {rows_table(database, table)}"
    assert [server.column(remainders) for server in cluster.servers] == [[n] for n in range(len(cluster.servers))]
