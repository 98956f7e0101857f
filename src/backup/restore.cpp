#include "backup/restore.hpp"

#include <set>

#include "backup/snapshot.hpp"
#include "base/hash.hpp"

namespace wadi::backup {
namespace {

using clickhouse::Engine;
using clickhouse::Role;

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

void load_pieces(ArchiveReader& archive, Engine& engine, const std::filesystem::path& directory) {
  for (const auto& piece : archive.manifest().at("pieces").as_array()) {
    const std::string content = archive.next();
    if (const auto* file = piece.as_object().if_contains("file")) {
      write_file(directory, text_of(*file), content);
    } else if (!content.empty()) {
      const json::value& table = archive.manifest().at("tables").at(integer_of(piece.at("table")));
      engine.insert({.table = sql_name(table),
                     .column_names = sql_columns(table),
                     .native = {content},
                     .id = fmt::format("wadi-restore-{:x}", random_id())});
    }
  }
}

/// A view may read another, so those that fail are tried again for as long as any succeeds.
std::vector<std::string> create_views(json::array views, Engine& engine) {
  while (true) {
    json::array failed;
    std::vector<std::string> problems;
    for (const auto& view : views) {
      try {
        engine.run({text_of(view.at("create"))});
      } catch (const clickhouse::StatementError& error) {
        failed.push_back(view);
        problems.push_back(fmt::format("the view {} was not restored: {}", sql_name(view), error.what()));
      }
    }
    if (failed.size() == views.size()) return problems;
    views = std::move(failed);
  }
}

}  // namespace

void require_empty_databases(const json::object& manifest, Engine& engine) {
  clickhouse::Query query;
  query.sql = "SELECT DISTINCT database FROM system.tables WHERE database IN " + query.bind(databases_in(manifest));
  std::vector<std::string> used;
  for (const auto& row : engine.rows(query, Role::Setup)) used.push_back(text_of(row.at("database")));
  if (used.empty()) return;
  fail(Fault::Conflict, "ClickHouse has tables in {}; rename or drop these databases, or restore to another server",
       fmt::join(used, ", "));
}

std::vector<std::string> restore(ArchiveReader& archive, Engine& engine, const std::filesystem::path& directory) {
  const json::object& manifest = archive.manifest();
  for (const std::string& database : databases_in(manifest)) {
    engine.run({"CREATE DATABASE IF NOT EXISTS " + clickhouse::quote_identifier(database)}, Role::Setup);
  }
  std::vector<std::string> made;
  try {
    for (const auto& table : manifest.at("tables").as_array()) {
      engine.run({text_of(table.at("create"))});
      made.push_back(sql_name(table));
    }
    load_pieces(archive, engine, directory);
    return create_views(manifest.at("views").as_array(), engine);
  } catch (const std::exception&) {
    // If this fails too, ClickHouse is away; that is the cause to report, and the next restore names what is left.
    for (const std::string& table : made)
      engine.run({"DROP TABLE " + table + " SYNC SETTINGS max_table_size_to_drop = 0"});
    throw;
  }
}

}  // namespace wadi::backup
