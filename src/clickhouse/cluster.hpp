#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clickhouse/engine.hpp"

// On a cluster, the rows of the table `db.t` are in `_shard_db.t` on each server, and `db.t` is a Distributed table
// over those. So a query reads the same on any back end, and only what defines or changes a table goes to each server.
namespace wadi::clickhouse {

/// The only server, or one of a cluster. Tables are named as `Table::sql_name` gives them, and as queries know them.
struct Server {
  /// Reaches this server alone.
  Engine& engine;
  const Cluster* cluster = nullptr;
  /// Both count from 1.
  int shard = 1;
  int replica = 1;
  /// As the cluster's definition has it.
  std::string address;

  /// Where this server keeps its rows of a database or table.
  [[nodiscard]] std::string rows_database(std::string_view database) const;
  [[nodiscard]] std::string rows_table(std::string_view table) const;

  /// The engine of the table that queries name, as system.tables gives it back. Only for a cluster.
  [[nodiscard]] std::string distributed_engine(std::string_view table, std::string_view shard_key) const;

  /// `statement` creates the table on a single server. What exists is left as it is.
  void create_table(std::string_view table, std::string_view statement, std::string_view shard_key) const;

  /// Changes columns or indexes. Call it for every server, in their order.
  void alter_table(std::string_view table, std::string_view commands, std::string_view shard_key) const;

  /// Gives the table that queries name the columns of the one that holds the rows.
  void publish_table(std::string_view table, std::string_view shard_key) const;

  void drop_table(std::string_view table) const;

  [[nodiscard]] bool is_replicated() const;
};

struct Cluster {
  std::string name;
  /// Where unqualified names are looked up.
  std::string database;
  int shards = 1;
  bool is_replicated = false;
  /// By shard, then by replica.
  std::vector<Server> servers;
};

std::vector<Server> servers_of(Engine& engine);

/// The first replica of each shard. Rows are stored and changed there, and ClickHouse passes that on.
std::vector<Server> shards_of(Engine& engine);

/// Creates it where it is missing. A Fault::Conflict if the cluster's shards are not those that were given its rows.
void create_database(Engine& engine, const std::string& database, std::string_view comment = {});

/// Returns once every replica has the rows that its shard has been given.
void await_replicas(Engine& engine, std::string_view table);

/// The database whose rows `rows_database` holds; empty if it is no such database.
std::string database_served_by(std::string_view rows_database);

/// What follows the table's name in a CREATE TABLE statement, as a single server needs it.
std::string plain_definition(std::string_view statement);

/// An engine as system.tables gives it, without its replication.
std::string plain_engine(std::string_view engine);

/// A shard key that keeps equal values of these columns together.
std::string shard_key_over(std::string_view columns);

/// A system table, with the rows of one replica of each shard, as it stands after FROM.
std::string system_table(Engine& engine, std::string_view name);

/// `urls` are those of all the cluster's servers. It does not connect before its first statement.
std::unique_ptr<Engine> make_cluster_engine(std::string name, const std::vector<std::string>& urls,
                                            const HttpClientOptions& options, std::string database, Limits limits);

}  // namespace wadi::clickhouse
