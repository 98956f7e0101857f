#include "cdc/mirror/storage.hpp"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace wadi::cdc {
namespace {

using clickhouse::Query;
using clickhouse::quote_identifier;
using clickhouse::quote_string;
using clickhouse::Role;
using clickhouse::Server;

/// ClickHouse names a file after a view, and spends three bytes on each that is not a letter or digit.
constexpr std::size_t max_escaped_name = 150;

std::string shortened(std::string name) {
  const auto escaped_size = [&] {
    return name.size() + (2 * std::ranges::count_if(name, [](char c) { return !is_alphanumeric(c) && c != '_'; }));
  };
  for (std::size_t characters = name.size(); escaped_size() > max_escaped_name;) {
    name.resize(first_characters(name, --characters).size());
  }
  return name;
}

std::string joined(const Layout& layout, std::span<const std::size_t> places, const auto& text_of_column) {
  std::string text;
  for (const std::size_t place : places) text += (text.empty() ? "" : ", ") + text_of_column(layout.columns[place]);
  return text;
}

std::string typed(const Column& column) { return column.stored_name() + " " + column.type.sql(); }

}  // namespace

std::string bytes_sql(std::string_view bytes) {
  return fmt::format("unhex('{}')", absl::BytesToHexString({bytes.data(), bytes.size()}));
}

std::string rows_sql(std::string_view structure, std::string_view rows) {
  return fmt::format("SELECT * FROM format(RowBinary, {}, {})", quote_string(structure), bytes_sql(rows));
}

std::string names_sql(const Layout& layout, std::span<const std::size_t> places) {
  return joined(layout, places, std::mem_fn(&Column::stored_name));
}

std::string structure_sql(const Layout& layout, std::span<const std::size_t> places) {
  return joined(layout, places, typed);
}

void prepare_database(clickhouse::Engine& engine, const std::string& database, const std::string& tenant) {
  if (shortened(database) != database || database.contains('\0')) {
    fail(Fault::Invalid, "the database's name is too long or has a NUL in it; name another");
  }
  const std::string mark = "Wadi mirrors of tenant " + tenant;
  Query query;
  query.sql = fmt::format(R"(
      SELECT comment, name IN (SELECT name FROM {1} WHERE kind = 'database') AS isOwn,
             name IN (SELECT database FROM system.tables WHERE database = {0}) AS hasTables
      FROM system.databases WHERE name = {0})",
                          query.bind(database), StateUpdate::table().sql_name());
  const json::array found = engine.rows(query, Role::Writer);
  // On a cluster, an earlier attempt may have reached only some of the servers.
  if (found.empty() || found.front().at("isOwn") != 0 || found.front().at("comment") == mark.c_str()) {
    create_database(engine, database, mark);
    return;
  }
  const json::value& existing = found.front();
  // The tenant's users may read all of a database that holds mirror tables.
  if (existing.at("hasTables") != 0 || existing.at("comment") != "" || database == "default") {
    fail(Fault::Invalid,
         "the database {} belongs to ClickHouse, to another feed or to someone else; name a new or an empty one",
         database);
  }
  create_database(engine, database, mark);
  for (const Server& server : servers_of(engine)) {
    server.engine.run(
        {fmt::format("ALTER DATABASE {} MODIFY COMMENT {}", quote_identifier(database), quote_string(mark))});
  }
}

Storage::Storage(clickhouse::Engine& engine, std::string database, const std::string& owner,
                 const Definition& definition)
    : engine_(engine),
      database_(std::move(database)),
      prefix_(fmt::format("{}{:016x}_", table_prefix,
                          hash64(definition.source.name, hash64(definition.source.schema, hash64(owner))))),
      definition_(definition) {}

std::string Storage::qualified(std::string_view name) const {
  return quote_identifier(database_) + "." + quote_identifier(name);
}

std::string Storage::current_rows_sql() const { return select_sql(/*with_source_names=*/false); }

std::string Storage::select_sql(bool with_source_names) const {
  const Layout& layout = definition_.layout;
  const std::string columns = joined(layout, layout.places(), [&](const Column& column) {
    return fmt::format("_wadi_row.{} AS {}", column.stored_name(),
                       with_source_names ? quote_identifier(column.name) : column.stored_name());
  });
  if (!layout.key.empty()) {
    return fmt::format("SELECT {} FROM {} AS _wadi_row FINAL WHERE _wadi_row._deleted = 0", columns, table_sql());
  }
  return fmt::format(
      "SELECT {0} FROM (SELECT {1}, sum(1 - 2 * _deleted) AS _times FROM {2} FINAL GROUP BY {1}) AS _wadi_row "
      "ARRAY JOIN range(greatest(_wadi_row._times, 0)) AS _wadi_time",
      columns, names_sql(layout, layout.places()), table_sql());
}

std::string Storage::free_view_name(const std::string& wanted) const {
  const std::string stem = shortened(wanted);
  Query query;
  query.sql =
      fmt::format("SELECT name FROM system.tables WHERE database = {} AND startsWith(name, {}) AND comment != {}",
                  query.bind(database_), query.bind(stem), query.bind(view_comment()));
  std::set<std::string> taken;
  for (const json::value& row : engine_.rows(query, Role::Writer)) taken.insert(text_of(row.at("name")));
  std::string name = stem;
  for (int number = 2; taken.contains(name); ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

std::string Storage::sorting_key() const {
  const Layout& layout = definition_.layout;
  return layout.key.empty() ? "_version, _deleted" : names_sql(layout, layout.key);
}

void Storage::create(const Server& server) const {
  const Layout& layout = definition_.layout;
  clickhouse::Table table{.database = database_,
                          .name = table_name(),
                          .engine = "ReplacingMergeTree(_version)",
                          .order_by = sorting_key(),
                          // Small granules keep the look-up of an unchanged large value cheap.
                          .settings = {"allow_nullable_key = 1", "index_granularity_bytes = 2097152"}};
  for (const Column& column : layout.columns) table.columns.push_back({column.stored_name(), column.type.sql()});
  table.columns.push_back({"_version", "UInt256"});
  table.columns.push_back({"_deleted", "UInt8"});
  server.create_table(table_sql(), table.create_statement(), shard_key());
}

void Storage::alter(const Server& server, const std::vector<std::string>& commands) const {
  if (commands.empty()) {
    // An earlier attempt may have stopped between changing the table and publishing that.
    server.publish_table(table_sql(), shard_key());
  } else {
    server.alter_table(table_sql(), fmt::format("{}", fmt::join(commands, ", ")), shard_key());
  }
}

std::vector<std::string> Storage::provide_columns(const Server& server) const {
  Query query;
  query.sql = fmt::format("SELECT name, type FROM system.columns WHERE database = {} AND table = {} AND name LIKE 'c%'",
                          query.bind(server.rows_database(database_)), query.bind(table_name()));
  std::map<std::string, std::string> found;
  for (const json::value& row : server.engine.rows(query, Role::Writer))
    found[text_of(row.at("name"))] = text_of(row.at("type"));

  std::vector<std::string> changes;
  const bool exists = !found.empty();
  for (const Column& column : definition_.layout.columns) {
    const auto stored = found.extract(column.stored_name());
    if (stored.empty()) {
      changes.push_back("ADD COLUMN " + typed(column) + (column.fill.empty() ? "" : " DEFAULT " + column.fill));
    } else if (stored.mapped() != column.type.sql()) {
      changes.push_back("MODIFY COLUMN " + typed(column));
    }
  }
  exists ? alter(server, changes) : create(server);

  changes.clear();
  for (const auto& [name, type] : found) changes.push_back("DROP COLUMN " + quote_identifier(name));
  return changes;
}

void Storage::settle() const {
  // Every server has the columns before any view names them, and keeps the old ones until none does.
  std::vector<std::pair<Server, std::vector<std::string>>> drops;
  for (const Server& server : servers_of(engine_)) drops.emplace_back(server, provide_columns(server));
  if (definition_.shown_copy == definition_.copy) {
    for (const Server& server : servers_of(engine_)) {
      server.engine.run({fmt::format("CREATE OR REPLACE VIEW {} AS ({}) COMMENT {}", view_sql(),
                                     select_sql(/*with_source_names=*/true), quote_string(view_comment()))});
    }
  }
  for (const auto& [server, commands] : drops) {
    alter(server, commands);
    drop_other_copies(server);
  }
}

void Storage::drop_other_copies(const Server& server) const {
  if (definition_.copy == 1) return;
  Query query;
  query.sql =
      fmt::format("SELECT name FROM system.tables WHERE database = {} AND startsWith(name, {}) AND name NOT IN {}",
                  query.bind(server.rows_database(database_)), query.bind(prefix_),
                  query.bind({table_name(), name_of(definition_.shown_copy)}));
  for (const json::value& row : server.engine.rows(query, Role::Writer))
    server.drop_table(qualified(row.at("name").as_string()));
}

void Storage::rebuild_from(int earlier_copy, const Layout& earlier) const {
  for (const Server& server : servers_of(engine_)) server.drop_table(table_sql());
  for (const Server& server : servers_of(engine_)) create(server);
  const Layout& layout = definition_.layout;
  const std::string values = joined(layout, layout.places(), [&](const Column& column) {
    if (std::ranges::count(earlier.columns, column.id, &Column::id) > 0) return column.stored_name();
    return column.fill.empty() ? fmt::format("defaultValueOfTypeName({})", quote_string(column.type.sql()))
                               : column.fill;
  });
  engine_.run({fmt::format("INSERT INTO {} SELECT {}, _version, _deleted FROM {} FINAL", table_sql(), values,
                           qualified(name_of(earlier_copy)))});
  await_replicas(engine_, table_sql());
}

void Storage::delete_below(const Version& version) const {
  const auto bytes = std::bit_cast<std::array<char, sizeof version>>(version);
  for (const Server& shard : shards_of(engine_)) {
    shard.engine.run({fmt::format("ALTER TABLE {} DELETE WHERE _version < reinterpretAsUInt256({})",
                                  shard.rows_table(table_sql()), bytes_sql({bytes.data(), bytes.size()}))});
  }
}

}  // namespace wadi::cdc
