#include "backup/restore.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/hash.hpp"

namespace wadi::backup {
namespace {

using clickhouse::Engine;
using clickhouse::Role;
using clickhouse::Server;

std::vector<json::value> definitions_in(const json::object& manifest) {
  std::vector<json::value> all;
  for (const char* kind : {"tables", "views"}) std::ranges::copy(manifest.at(kind).as_array(), back_inserter(all));
  return all;
}

std::vector<std::string> databases_in(const json::object& manifest) {
  std::set<std::string> names;
  for (const auto& entry : definitions_in(manifest)) names.insert(text_of(entry.at("database")));
  return {names.begin(), names.end()};
}

void write_file(const std::filesystem::path& directory, const std::string& name, std::string_view content) {
  if (name.starts_with('/') || name.contains("..")) fail(Fault::Invalid, "the backup names the outside file {}", name);
  if (create_directories((directory / name).parent_path())) sync_directory(directory);
  replace_file(directory / name, content);
}

/// All but the rows of an insert into a table of the manifest, which must exist.
clickhouse::Insert insert_into(const Destination& destination, const json::value& table) {
  clickhouse::Query query;
  query.sql = fmt::format("SELECT name, type FROM system.columns WHERE database = {} AND table = {}",
                          query.bind(text_of(table.at("database"))), query.bind(text_of(table.at("name"))));
  std::map<std::string, std::string> types;
  for (const auto& row : destination.engine.rows(query, Role::Writer))
    types[text_of(row.at("name"))] = text_of(row.at("type"));
  std::vector<std::string> structure;
  for (const auto& name : table.at("columns").as_array()) {
    structure.push_back(clickhouse::quote_identifier(text_of(name)) + " " + types[text_of(name)]);
  }
  return {.table = sql_name(table),
          .column_names = sql_columns(table),
          .structure = fmt::format("{}", fmt::join(structure, ", ")),
          .shard_key = destination.shard_key(table)};
}

void load_piece(const json::object& manifest, const json::value& piece, std::string_view content,
                const Destination& destination) {
  if (content.empty()) return;
  clickhouse::Insert insert = insert_into(destination, manifest.at("tables").at(integer_of(piece.at("table"))));
  insert.native = {content};
  insert.id = fmt::format("wadi-restore-{:x}", random_id());
  destination.engine.insert(insert);
}

/// A view may read another, so those that fail are tried again for as long as any succeeds.
std::vector<std::string> create_views(json::array views, const Server& server) {
  while (true) {
    json::array failed;
    std::vector<std::string> problems;
    for (const auto& view : views) {
      try {
        server.engine.run({text_of(view.at("create"))});
      } catch (const clickhouse::StatementError& error) {
        failed.push_back(view);
        problems.push_back(fmt::format("the view {} was not restored: {}", sql_name(view), error.what()));
      }
    }
    if (failed.size() == views.size()) return problems;
    views = std::move(failed);
  }
}

/// Makes the tables, has `load` fill them, and makes the views.
std::vector<std::string> rebuild(const json::object& manifest, const Destination& destination,
                                 const std::function<void()>& load) {
  for (const std::string& database : databases_in(manifest)) create_database(destination.engine, database);
  const std::vector<Server> servers = servers_of(destination.engine);
  std::vector<std::pair<const Server*, std::string>> made;
  try {
    for (const auto& table : manifest.at("tables").as_array()) {
      for (const Server& server : servers) {
        server.create_table(sql_name(table), text_of(table.at("create")), destination.shard_key(table));
        made.emplace_back(&server, sql_name(table));
      }
    }
    load();
    std::set<std::string> problems;
    for (const Server& server : servers) {
      for (std::string& problem : create_views(manifest.at("views").as_array(), server))
        problems.insert(std::move(problem));
    }
    return {problems.begin(), problems.end()};
  } catch (const std::exception&) {
    // If this fails too, ClickHouse is away; that is the cause to report, and the next restore names what is left.
    for (const auto& [server, table] : made) server->drop_table(table);
    throw;
  }
}

/// Counts a table's rows in a way that neither a merge nor expiry before `time` changes.
clickhouse::Query steady_count(const json::value& table, Millis time) {
  const std::string statement = text_of(table.at("create"));
  std::string sql = "SELECT count() FROM " + sql_name(table);
  if (!text_of(table.at("engine")).starts_with("MergeTree")) sql += " FINAL";
  constexpr std::string_view opening = " TTL ";
  const auto expiry = statement.find(opening, statement.find(") ENGINE = "));
  if (expiry == std::string::npos) return {sql};
  const auto begin = expiry + opening.size();
  const std::string rule = statement.substr(begin, statement.find(" SETTINGS ", begin) - begin);
  // A user's table may have rules that are more than an instant.
  if (std::ranges::any_of(std::array{",", " TO ", " WHERE ", " GROUP BY ", " RECOMPRESS "},
                          [&](const char* word) { return rule.contains(word); })) {
    return {sql};
  }
  return {fmt::format("{} WHERE {} > toDateTime({})", sql, rule, time / second_ms)};
}

}  // namespace

void require_empty_databases(const json::object& manifest, Engine& engine) {
  std::set<std::string> used;
  for (const Server& server : servers_of(engine)) {
    clickhouse::Query query;
    query.sql = "SELECT DISTINCT database FROM system.tables WHERE database IN " +
                query.bind(with_rows_databases(server, databases_in(manifest)));
    for (const auto& row : server.engine.rows(query, Role::Setup)) used.insert(text_of(row.at("database")));
  }
  if (used.empty()) return;
  fail(Fault::Conflict, "ClickHouse has tables in {}; rename or drop these databases, or restore to another server",
       fmt::join(used, ", "));
}

std::vector<std::string> restore(ArchiveReader& archive, const Destination& destination,
                                 const std::filesystem::path& directory) {
  const json::object& manifest = archive.manifest();
  return rebuild(manifest, destination, [&] {
    for (const auto& piece : manifest.at("pieces").as_array()) {
      const std::string content = archive.next();
      if (const auto* file = piece.as_object().if_contains("file")) {
        write_file(directory, text_of(*file), content);
      } else {
        load_piece(manifest, piece, content, destination);
      }
    }
  });
}

Copied copy_tables(const Snapshot& snapshot, Engine& origin, const Destination& destination) {
  const json::object& manifest = snapshot.manifest();
  Copied copied;
  copied.view_problems = rebuild(manifest, destination, [&] {
    const json::array& pieces = manifest.at("pieces").as_array();
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (pieces[i].as_object().contains("table")) load_piece(manifest, pieces[i], snapshot.read(i), destination);
    }
    for (const auto& table : manifest.at("tables").as_array()) {
      const clickhouse::Query count = steady_count(table, now() + hour_ms);
      const std::int64_t expected = origin.number(count, Role::Writer);
      if (const std::int64_t found = destination.engine.number(count, Role::Writer); found != expected) {
        fail(Fault::Conflict,
             "{} has {} rows, but its copy has {}, so the copies are dropped; stop whatever else writes there, and try "
             "again",
             sql_name(table), expected, found);
      }
      copied.rows += expected;
    }
  });
  return copied;
}

}  // namespace wadi::backup
