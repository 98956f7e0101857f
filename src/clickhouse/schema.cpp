#include "clickhouse/schema.hpp"

#include <algorithm>
#include <map>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "clickhouse/cluster.hpp"
#include "clickhouse/retention.hpp"

namespace wadi::clickhouse {
namespace {

constexpr std::string_view view_mark = "Wadi view ";

struct MigrationRows : Block {
  NumberColumn<std::uint32_t> version{this, "version", "UInt32"};
  TextColumn description{this, "description"};
  InstantColumn applied_at{this, "applied_at"};
};

struct View {
  std::string name;
  std::string select;
  /// Changes with the definition, and tells Wadi's views from others.
  std::string comment;
};

std::vector<View> parse_views(std::string_view script) {
  constexpr std::string_view opening = "CREATE VIEW ";
  std::vector<View> views;
  for (const std::string& statement : split(script, ";")) {
    const auto name = statement.find(opening) + opening.size();
    const auto keyword = statement.find(" AS", name);
    std::string select = statement.substr(keyword + 3);
    std::string comment = fmt::format("{}{:016x}", view_mark, hash64(select));
    views.push_back({statement.substr(name, keyword - name), std::move(select), std::move(comment)});
  }
  return views;
}

/// A database's tables and views as they are, by name.
using Found = std::map<std::string, json::object>;

Found describe(Engine& engine, const std::string& database) {
  Query query;
  query.sql = fmt::format(R"(
      SELECT name, engine, engine_full, sorting_key, partition_key, comment, columns
      FROM system.tables
      LEFT JOIN (
        SELECT table AS name, mapFromArrays(groupArray(columns.name), groupArray(type)) AS columns
        FROM system.columns WHERE database = {0} GROUP BY table
      ) AS listed USING name
      WHERE database = {0})",
                          query.bind(database));
  Found found;
  for (auto& row : engine.rows(query, Role::Setup)) found.emplace(text_of(row.at("name")), row.as_object());
  return found;
}

[[noreturn]] void refuse(const std::string& database, const std::string& name, std::string_view difference) {
  fail(
      Fault::Conflict,
      "table {0}.{1} is not the one that Wadi needs: {2}. Nothing was changed. Look at it with `SHOW CREATE TABLE "
      "{0}.{1}`, move it aside with `RENAME TABLE {0}.{1} TO {0}.{1}_backup`, and start again; or use another database",
      database, name, difference);
}

void verify(const std::string& database, const Table& table, const json::object& found, bool is_replicated) {
  std::vector<std::string> differences;
  const auto compare = [&](std::string_view what, std::string_view actual, std::string_view expected) {
    if (actual != expected) differences.push_back(fmt::format("{} is '{}', not '{}'", what, actual, expected));
  };
  std::string engine = text_of(found.at("engine_full"));
  engine.resize(
      std::min({engine.find(" PARTITION BY"), engine.find(" PRIMARY KEY"), engine.find(" ORDER BY"), engine.size()}));
  if (engine.empty()) engine = text_of(found.at("engine"));
  if (engine.starts_with("Distributed(")) differences.emplace_back("it spans a cluster, so set clickhouse.cluster");
  if (is_replicated && plain_engine(engine) == engine) differences.emplace_back("it is not replicated");
  compare("its engine", is_replicated ? plain_engine(engine) : engine, table.engine);
  std::string_view sorting_key = found.at("sorting_key").as_string();
  if (sorting_key.starts_with('(') && sorting_key.ends_with(')'))
    sorting_key = sorting_key.substr(1, sorting_key.size() - 2);
  compare("its sorting key", sorting_key, table.order_by);
  compare("its partition key", found.at("partition_key").as_string(), table.partition_key());
  std::vector<std::string> missing;
  for (const auto& column : table.columns) {
    if (const auto* type = found.at("columns").as_object().if_contains(column.name)) {
      compare("the type of column " + column.name, type->as_string(), column.type);
    } else {
      missing.push_back(column.name);
    }
  }
  if (!missing.empty()) differences.push_back(fmt::format("it lacks the columns {}", fmt::join(missing, ", ")));
  if (!differences.empty()) refuse(database, table.name, fmt::format("{}", fmt::join(differences, "; ")));
}

/// What one server has of a schema.
class Holdings {
 public:
  Holdings(Server server, const std::string& database)
      : server_(std::move(server)),
        database_(database),
        named_(describe(server_.engine, database)),
        with_rows_(server_.cluster != nullptr ? describe(server_.engine, server_.rows_database(database)) : named_) {}

  [[nodiscard]] bool has(const Table& table) const {
    return named_.contains(table.name) && with_rows_.contains(table.name);
  }

  void check(const Table& table) const {
    if (server_.cluster != nullptr && named_.contains(table.name)) {
      const std::string expected = server_.distributed_engine(qualified(table), table.shard_key);
      if (text_of(named_.at(table.name).at("engine_full")) != expected) {
        refuse(database_, table.name, fmt::format("on {} its engine is not {}", server_.address, expected));
      }
    }
    if (!with_rows_.contains(table.name)) return;
    verify(server_.rows_database(database_), table, with_rows_.at(table.name), server_.is_replicated());
  }

  void check(const View& view) const {
    if (named_.contains(view.name) && !text_of(named_.at(view.name).at("comment")).starts_with(view_mark)) {
      refuse(database_, view.name, "Wadi keeps a view under this name, and did not create this one");
    }
  }

  void alter(const Alteration& alteration) const {
    const Table& table = *alteration.table;
    if (has(table)) server_.alter_table(qualified(table), alteration.commands, table.shard_key);
  }

  void create(const Table& table) const {
    if (!has(table)) server_.create_table(qualified(table), table.create_statement(), table.shard_key);
  }

  void create(const View& view) const {
    const bool exists = named_.contains(view.name);
    if (exists && named_.at(view.name).at("comment").as_string() == view.comment) return;
    server_.engine.run(
        {fmt::format("CREATE {} {}.{} AS ({}\n) COMMENT {}", exists ? "OR REPLACE VIEW" : "VIEW IF NOT EXISTS",
                     quote_identifier(database_), view.name, view.select, quote_string(view.comment))});
  }

 private:
  [[nodiscard]] std::string qualified(const Table& table) const {
    return quote_identifier(database_) + "." + quote_identifier(table.name);
  }

  Server server_;
  std::string database_;
  Found named_;
  Found with_rows_;
};

std::vector<Holdings> survey(Engine& engine, const std::string& database) {
  std::vector<Holdings> all;
  for (const Server& server : servers_of(engine)) all.emplace_back(server, database);
  return all;
}

void record(Engine& engine, const Table& history, const Migration& migration) {
  MigrationRows rows;
  rows.version.add(migration.version);
  rows.description.add(migration.description);
  rows.applied_at.add(now());
  rows.insert_into(engine, {.table = history.sql_name()});
}

/// Returns the version that the database is at: 0 if its creation has never been completed.
std::int64_t migrate(Engine& engine, const Schema& schema, const Table& history) {
  std::int64_t version = engine.number({"SELECT max(version) FROM " + history.sql_name()}, Role::Writer);
  if (version > schema.migrations.back().version) {
    fail(Fault::Conflict, "database {} has schema version {}, but this Wadi knows only up to {}; run a newer Wadi",
         schema.database, version, schema.migrations.back().version);
  }
  for (const Migration& migration : schema.migrations) {
    if (version == 0 || migration.version <= version) continue;
    for (const Holdings& server : survey(engine, schema.database)) {
      for (const Alteration& alteration : migration.alterations) server.alter(alteration);
    }
    record(engine, history, migration);
    version = migration.version;
  }
  return version;
}

}  // namespace

void prepare_schema(Engine& engine, const Schema& schema) {
  const Table history{.database = schema.database,
                      .name = "schema_migrations",
                      .columns = MigrationRows().definitions(),
                      .engine = "ReplacingMergeTree",
                      .order_by = "version"};
  create_database(engine, schema.database);
  std::vector<Holdings> servers = survey(engine, schema.database);
  for (const Holdings& server : servers) server.check(history);
  std::int64_t version = 0;
  if (std::ranges::any_of(servers, [&](const Holdings& server) { return server.has(history); })) {
    for (const Holdings& server : servers) server.create(history);
    version = migrate(engine, schema, history);
    servers = survey(engine, schema.database);
  }

  const std::vector<View> views = parse_views(schema.views);
  for (const Holdings& server : servers) {
    for (const Table* table : schema.tables) server.check(*table);
    for (const View& view : views) server.check(view);
  }

  if (schema.lengthens_retention) lengthen_retention(engine, schema);
  for (const Holdings& server : servers) {
    server.create(history);
    for (const Table* table : schema.tables) server.create(*table);
  }
  for (const Holdings& server : servers) {
    for (const View& view : views) server.create(view);
  }
  if (version == 0) {
    for (const Migration& migration : schema.migrations) record(engine, history, migration);
  }
}

}  // namespace wadi::clickhouse
