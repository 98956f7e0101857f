#include "clickhouse/cluster.hpp"

#include <algorithm>
#include <set>

#include "base/hash.hpp"

namespace wadi::clickhouse {
namespace {

constexpr std::string_view rows_prefix = "_shard_";
constexpr std::string_view replicated = "Replicated";
constexpr std::string_view engine_opening = ") ENGINE = ";

/// A table's database and name, without their quotes and with their escapes, which are those of a string too.
std::pair<std::string, std::string> parts_of(const Cluster& cluster, std::string_view table) {
  constexpr std::string_view dot = "`.`";
  table = table.substr(1, table.size() - 2);
  const auto at = table.find(dot);
  if (at == std::string_view::npos) return {cluster.database, std::string(table)};
  return {std::string(table.substr(0, at)), std::string(table.substr(at + dot.size()))};
}

std::string replicated_definition(const Server& server, std::string_view table, std::string definition) {
  const auto [database, name] = parts_of(*server.cluster, table);
  const std::string arguments =
      fmt::format("'/clickhouse/wadi/{}/{}/{}/{:016x}', {}", server.cluster->name, server.shard, url_encode(database),
                  hash64(name), quote_string(server.address));
  const auto engine = definition.find(engine_opening) + engine_opening.size();
  const auto end = definition.find_first_of("( ", engine);
  if (definition[end] == '(') {
    definition.insert(end + 1, definition[end + 1] == ')' ? arguments : arguments + ", ");
  } else {
    definition.insert(end, "(" + arguments + ")");
  }
  return definition.insert(engine, replicated);
}

void create_distributed(const Server& server, std::string_view verb, std::string_view table, std::string_view key) {
  // A replica must not be read before it has caught up.
  if (server.replica > 1) server.engine.run({"SYSTEM SYNC REPLICA " + server.rows_table(table) + " LIGHTWEIGHT"});
  server.engine.run({fmt::format("{} {} AS {} ENGINE = {}", verb, table, server.rows_table(table),
                                 server.distributed_engine(table, key))});
}

std::string place_of(const Server& server) {
  return fmt::format("shard {} of {}", server.shard, server.cluster->shards);
}

/// Each server's share of a database is marked with its place, because a row's shard follows from their number.
void create_rows_databases(const Cluster& cluster, const std::string& database) {
  if (database.starts_with(rows_prefix)) fail(Fault::Invalid, "a database's name must not begin with {}", rows_prefix);
  const std::string name = cluster.servers.front().rows_database(database);
  Query query;
  query.sql = fmt::format(R"(
      SELECT comment, (SELECT count() FROM system.tables WHERE database = {0}) AS tables
      FROM system.databases WHERE name = {0})",
                          query.bind(name));
  std::set<int> shards_with_it;
  std::vector<const Server*> unmarked;
  bool is_in_use = false;
  for (const Server& server : cluster.servers) {
    const json::array found = server.engine.rows(query, Role::Setup);
    const std::string mark = found.empty() ? "" : text_of(found.front().at("comment"));
    if (mark.empty()) {
      unmarked.push_back(&server);
    } else if (mark != place_of(server)) {
      fail(Fault::Conflict,
           "{} holds {} of the database {}, but is now {}. Put the cluster's definition back; to change the shards, "
           "restore a backup to the new ones",
           server.address, mark, database, place_of(server));
    }
    if (found.empty()) continue;
    shards_with_it.insert(server.shard);
    is_in_use |= integer_of(found.front().at("tables")) > 0;
  }
  for (const Server* server : unmarked) {
    if (!is_in_use || shards_with_it.contains(server->shard)) continue;
    fail(Fault::Conflict,
         "{} has lost its share of the database {}. Restore a backup, or accept the loss with `CREATE DATABASE {}` "
         "there",
         server->address, database, name);
  }
  for (const Server* server : unmarked) {
    server->engine.run({"CREATE DATABASE IF NOT EXISTS " + quote_identifier(name)}, Role::Setup);
    server->engine.run(
        {fmt::format("ALTER DATABASE {} MODIFY COMMENT '{}'", quote_identifier(name), place_of(*server))}, Role::Setup);
  }
}

}  // namespace

bool Server::is_replicated() const { return cluster != nullptr && cluster->is_replicated; }

std::string Server::rows_database(std::string_view database) const {
  return fmt::format("{}{}", cluster != nullptr ? rows_prefix : "", database);
}

std::string Server::rows_table(std::string_view table) const {
  if (cluster == nullptr) return std::string(table);
  const auto [database, name] = parts_of(*cluster, table);
  return fmt::format("`{}`.`{}`", rows_database(database), name);
}

std::string Server::distributed_engine(std::string_view table, std::string_view shard_key) const {
  const auto [database, name] = parts_of(*cluster, table);
  return fmt::format("Distributed('{}', '{}', '{}', {})", cluster->name, rows_database(database), name,
                     shard_key.empty() ? "0" : shard_key);
}

void Server::create_table(std::string_view table, std::string_view statement, std::string_view shard_key) const {
  if (cluster == nullptr) {
    engine.run({std::string(statement)});
    return;
  }
  std::string definition = plain_definition(statement);
  if (is_replicated()) definition = replicated_definition(*this, table, std::move(definition));
  engine.run({"CREATE TABLE IF NOT EXISTS " + rows_table(table) + definition});
  create_distributed(*this, "CREATE TABLE IF NOT EXISTS", table, shard_key);
}

void Server::alter_table(std::string_view table, std::string_view commands, std::string_view shard_key) const {
  // Reads convert old parts by themselves, so only replicas, which learn of it in the background, are waited for.
  if (replica == 1) {
    engine.run({fmt::format("ALTER TABLE {} {} SETTINGS alter_sync = {}, mutations_sync = 0", rows_table(table),
                            commands, is_replicated() ? 2 : 0)});
  }
  publish_table(table, shard_key);
}

void Server::publish_table(std::string_view table, std::string_view shard_key) const {
  if (cluster != nullptr) create_distributed(*this, "CREATE OR REPLACE TABLE", table, shard_key);
}

void Server::drop_table(std::string_view table) const {
  const auto drop = [&](std::string_view name) {
    engine.run({fmt::format("DROP TABLE IF EXISTS {} SYNC SETTINGS max_table_size_to_drop = 0", name)});
  };
  drop(table);
  if (cluster != nullptr) drop(rows_table(table));
}

std::vector<Server> servers_of(Engine& engine) {
  const Cluster* cluster = engine.cluster();
  return cluster != nullptr ? cluster->servers : std::vector{Server{.engine = engine}};
}

std::vector<Server> shards_of(Engine& engine) {
  std::vector<Server> first_replicas;
  for (const Server& server : servers_of(engine)) {
    if (server.replica == 1) first_replicas.push_back(server);
  }
  return first_replicas;
}

void create_database(Engine& engine, const std::string& database, std::string_view comment) {
  if (const Cluster* cluster = engine.cluster()) create_rows_databases(*cluster, database);
  std::string statement = "CREATE DATABASE IF NOT EXISTS " + quote_identifier(database);
  if (!comment.empty()) statement += " COMMENT " + quote_string(comment);
  for (const Server& server : servers_of(engine)) server.engine.run({statement}, Role::Setup);
}

void await_replicas(Engine& engine, std::string_view table) {
  for (const Server& server : servers_of(engine)) {
    if (server.replica > 1) server.engine.run({"SYSTEM SYNC REPLICA " + server.rows_table(table) + " LIGHTWEIGHT"});
  }
}

std::string database_served_by(std::string_view rows_database) {
  return std::string(rows_database.starts_with(rows_prefix) ? rows_database.substr(rows_prefix.size()) : "");
}

std::string plain_definition(std::string_view statement) {
  const auto columns = statement.find(" (`");
  const auto opening = statement.find(engine_opening);
  if (columns == std::string_view::npos || opening == std::string_view::npos) {
    fail(Fault::Invalid, "a cluster cannot take this table: {}", statement);
  }
  const auto engine = opening + engine_opening.size();
  return std::string(statement.substr(columns, engine - columns)) + plain_engine(statement.substr(engine));
}

std::string plain_engine(std::string_view engine) {
  if (!engine.starts_with(replicated)) return std::string(engine);
  engine.remove_prefix(replicated.size());
  // The first two arguments are quoted: the path, and the replica's name.
  const auto open = engine.find('(');
  auto last_quote = open;
  for (int quote = 0; quote < 4; ++quote) last_quote = engine.find('\'', last_quote + 1);
  const std::string_view rest = engine.substr(last_quote + 1);
  return rest.starts_with(')') ? fmt::format("{}{}", engine.substr(0, open), rest.substr(1))
                               : fmt::format("{}({}", engine.substr(0, open), rest.substr(2));
}

// In a tuple, a null has a hash like any other value.
std::string shard_key_over(std::string_view columns) { return fmt::format("cityHash64(tuple({}))", columns); }

std::string system_table(Engine& engine, std::string_view name) {
  const Cluster* cluster = engine.cluster();
  return cluster != nullptr ? fmt::format("cluster('{}', system.{})", cluster->name, name)
                            : fmt::format("system.{}", name);
}

}  // namespace wadi::clickhouse
