#include "backup/snapshot.hpp"

#include <algorithm>
#include <set>
#include <thread>

namespace wadi::backup {
namespace {

using clickhouse::Query;
using clickhouse::quote_identifier;
using clickhouse::Role;
using clickhouse::Server;

/// A copy is named `_backup_ID_NUMBER`.
constexpr std::string_view copy_pattern = "'^_backup_([0-9a-f]{16})_[0-9]+$'";
constexpr int attempts = 10;
constexpr std::chrono::milliseconds pause_between_attempts{500};
constexpr std::int64_t piece_bytes = 16 << 20;

void drop_copy(const Server& shard, const std::string& name) {
  shard.engine.run({fmt::format("DROP TABLE IF EXISTS {} SYNC SETTINGS max_table_size_to_drop = 0", name)});
}

}  // namespace

Snapshot::Snapshot(clickhouse::Engine& engine, const Subject& subject, std::string id)
    : engine_(engine), shards_(shards_of(engine)), id_(std::move(id)), manifest_(subject.describe()) {
  for (int attempt = 1; !try_to_copy(subject); ++attempt) {
    if (attempt == attempts) fail(Fault::Unavailable, "the tables' definitions keep changing; try the backup again");
    std::this_thread::sleep_for(pause_between_attempts);
  }
  list_pieces();
}

/// False if a table was made, changed or dropped meanwhile: the positions or a view could then name what is not there.
bool Snapshot::try_to_copy(const Subject& subject) {
  const auto state = [&] {
    return std::pair(read_catalog(subject), engine_.rows({subject.epoch_query}, Role::Writer));
  };
  const auto before = state();
  if (has_unsettled_columns(subject)) return false;
  sort_out(before.first);
  const json::array& tables = manifest_.at("tables").as_array();
  const auto copy_tables = [&] {
    manifest_["takenAt"] = format_instant(now());
    for (std::size_t i = 0; i < tables.size(); ++i) {
      for (const Server& shard : shards_) {
        shard.engine.run({fmt::format("ALTER TABLE {} ATTACH PARTITION ALL FROM {}", copy_name(i),
                                      shard.rows_table(sql_name(tables[i])))});
      }
    }
  };
  try {
    for (std::size_t i = 0; i < tables.size(); ++i) {
      for (const Server& shard : shards_) make_copy(shard, i);
    }
    files_ = subject.hold_still(copy_tables);
  } catch (const clickhouse::StatementError&) {
    if (state() == before) throw;
    return false;
  }
  return state() == before;
}

void Snapshot::make_copy(const Server& shard, std::size_t table) const {
  const json::value& original = manifest_.at("tables").at(table);
  // A copy of a replicated table must not become one of its replicas.
  const std::string definition = shard.cluster != nullptr ? clickhouse::plain_definition(text_of(original.at("create")))
                                                          : " AS " + shard.rows_table(sql_name(original));
  drop_copy(shard, copy_name(table));
  shard.engine.run({"CREATE TABLE " + copy_name(table) + definition});
  shard.engine.run({fmt::format(R"(
      ALTER TABLE {} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 0,
        max_number_of_merges_with_ttl_in_pool = 0, fsync_part_directory = 0)",
                                copy_name(table))});
}

json::array Snapshot::read_catalog(const Subject& subject) const {
  Query query;
  query.sql = fmt::format(R"(
      SELECT database, name, uuid, engine, create_table_query AS create, sorting_key AS sortingKey, columns
      FROM system.tables
      LEFT JOIN (
        SELECT database, table AS name, arraySort(groupArray(columns.name)) AS columns FROM system.columns
        WHERE database IN {0} AND default_kind IN ('', 'DEFAULT') GROUP BY database, table
      ) AS listed USING (database, name)
      WHERE database IN {0} AND NOT (database = {1} AND match(name, {3}))
      ORDER BY (database, name) != ({4}, {2}), database, name)",
                          query.bind(with_rows_databases(shards_.front(), subject.databases())),
                          query.bind(subject.database), query.bind(subject.positions_table), copy_pattern,
                          query.bind(shards_.front().rows_database(subject.database)));
  // A user may have made a table on any one server.
  json::array catalog;
  std::set<std::string> names;
  for (const Server& server : servers_of(engine_)) {
    for (json::value& entry : server.engine.rows(query, Role::Writer)) {
      if (names.insert(sql_name(entry)).second) catalog.push_back(std::move(entry));
    }
  }
  return catalog;
}

/// Until such a mutation is done, only the table itself knows how to read its older parts.
bool Snapshot::has_unsettled_columns(const Subject& subject) const {
  Query query;
  query.sql = fmt::format(R"(
      SELECT count() FROM {}
      WHERE NOT is_done AND database IN {} AND match(command, '(RENAME|DROP) COLUMN'))",
                          system_table(engine_, "mutations"),
                          query.bind(with_rows_databases(shards_.front(), subject.databases())));
  return engine_.number(query, Role::Writer) > 0;
}

void Snapshot::sort_out(const json::array& catalog) {
  for (const char* kind : {"tables", "views", "leftOut"}) manifest_[kind].emplace_array();
  const Server& server = shards_.front();
  std::set<std::string> names;
  for (const json::value& entry : catalog) names.insert(sql_name(entry));
  for (json::value entry : catalog) {
    const std::string engine = text_of(entry.at("engine"));
    bool is_table = engine.ends_with("MergeTree") && !engine.starts_with("Replicated") &&
                    !entry.at("name").as_string().starts_with(".inner");
    if (server.cluster != nullptr) {
      if (engine == "Distributed" && names.contains(server.rows_table(sql_name(entry)))) continue;
      // The backup describes a table as a single server would hold it.
      const std::string database = clickhouse::database_served_by(text_of(entry.at("database")));
      is_table = !database.empty() && engine.ends_with("MergeTree");
      if (is_table) {
        entry.at("database") = database;
        entry.at("create") =
            "CREATE TABLE " + sql_name(entry) + clickhouse::plain_definition(text_of(entry.at("create")));
      }
    }
    entry.as_object().erase("uuid");
    const char* other_kind = engine == "View" ? "views" : "leftOut";
    manifest_[is_table ? "tables" : other_kind].as_array().push_back(std::move(entry));
  }
}

void Snapshot::list_pieces() {
  json::array pieces;
  for (const auto& [path, content] : files_) pieces.push_back(json::object{{"file", path}});
  for (std::size_t table = 0; table < manifest_.at("tables").as_array().size(); ++table) {
    // Oldest first: among rows of one key, a ReplacingMergeTree keeps the one that came last.
    const Query parts{fmt::format(R"(
        SELECT name, rows, data_uncompressed_bytes AS bytes FROM system.parts
        WHERE active AND database = currentDatabase() AND table = '{}' ORDER BY min_block_number)",
                                  copy_name(table))};
    for (const Server& shard : shards_) {
      for (const auto& part : shard.engine.rows(parts, Role::Writer)) {
        const std::int64_t rows = integer_of(part.at("rows"));
        const std::int64_t step = 1 + (rows / (1 + (integer_of(part.at("bytes")) / piece_bytes)));
        for (std::int64_t from = 0; from < rows; from += step) {
          pieces.push_back(json::object{{"table", table},
                                        {"shard", shard.shard},
                                        {"part", part.at("name")},
                                        {"from", from},
                                        {"to", std::min(rows, from + step)}});
        }
      }
    }
  }
  manifest_["pieces"] = std::move(pieces);
}

std::string Snapshot::read(std::size_t piece) const {
  const json::object& entry = manifest_.at("pieces").at(piece).as_object();
  if (const auto* path = entry.if_contains("file")) return std::string(files_.at(text_of(*path)).bytes);

  const auto table = static_cast<std::size_t>(integer_of(entry.at("table")));
  const std::string part = clickhouse::quote_string(text_of(entry.at("part")));
  clickhouse::Engine& shard = shards_.at(integer_of(entry.at("shard")) - 1).engine;
  std::string rows =
      shard.execute(Role::Writer,
                    {fmt::format("SELECT {} FROM {} WHERE _part = {} AND _part_offset >= {} AND _part_offset < {} "
                                 "SETTINGS max_threads = 1, os_thread_priority = 5",
                                 sql_columns(manifest_.at("tables").at(table)), copy_name(table), part,
                                 integer_of(entry.at("from")), integer_of(entry.at("to")))},
                    "Native");
  // All of a piece's rows may be deleted ones. A part that has gone gives the same answer, and must not pass for that.
  const Query is_there{fmt::format("SELECT count() FROM system.parts WHERE active AND table = '{}' AND name = {}",
                                   copy_name(table), part)};
  if (rows.empty() && shard.number(is_there, Role::Writer) == 0) {
    fail(Fault::Conflict, "the backup's copy of {} was changed; try again", sql_name(manifest_.at("tables").at(table)));
  }
  return rows;
}

std::string Snapshot::copy_name(std::size_t table) const { return fmt::format("_backup_{}_{}", id_, table); }

void Snapshot::drop_copies(clickhouse::Engine& engine, const std::vector<std::string>& kept_ids) {
  Query query;
  query.sql = fmt::format(R"(
      SELECT name FROM system.tables
      WHERE database = currentDatabase() AND match(name, {0}) AND NOT has({1}, extract(name, {0})))",
                          copy_pattern, query.bind(kept_ids));
  for (const Server& shard : shards_of(engine)) {
    for (const auto& copy : shard.engine.rows(query, Role::Writer)) drop_copy(shard, text_of(copy.at("name")));
  }
}

std::vector<std::string> with_rows_databases(const Server& server, std::vector<std::string> databases) {
  for (std::size_t i = 0, given = databases.size(); i < given; ++i)
    databases.push_back(server.rows_database(databases[i]));
  return databases;
}

std::string sql_name(const json::value& entry) {
  return quote_identifier(text_of(entry.at("database"))) + "." + quote_identifier(text_of(entry.at("name")));
}

std::string sql_columns(const json::value& table) {
  std::vector<std::string> names;
  for (const auto& name : table.at("columns").as_array()) names.push_back(quote_identifier(text_of(name)));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace wadi::backup
