#pragma once

#include <functional>
#include <map>

#include "base/file.hpp"
#include "clickhouse/cluster.hpp"

namespace wadi::backup {

/// By path in the data directory.
using Files = std::map<std::string, MappedBytes>;

/// What a backup covers.
struct Subject {
  /// The tenant's main database, which must be the engine's default one.
  std::string database;
  /// All of the tenant's, as they are now.
  std::function<std::vector<std::string>()> databases;
  /// A table of the main database that says how far the others have been written. It is copied first, so that it may be
  /// behind them, and is never ahead.
  std::string positions_table;
  /// A query whose answer changes with any act that a copy must not catch half-way.
  std::string epoch_query;
  /// Runs `copy_tables` while the tables stay in step with the files, and gives those.
  std::function<Files(const std::function<void()>& copy_tables)> hold_still;
  /// Members of the manifest. It runs before anything is copied.
  std::function<json::object()> describe;
};

/// A tenant's tables and files at one moment, to be read at leisure.
///
/// Each table's parts are attached to a copy that never merges. Those are hard links, so it takes a moment whatever the
/// size, and it needs nothing but SQL, so it works on any back end. Each shard copies its own.
class Snapshot {
 public:
  Snapshot(clickhouse::Engine& engine, const Subject& subject, std::string id);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  [[nodiscard]] const json::object& manifest() const { return manifest_; }

  /// The content of one of the manifest's pieces.
  [[nodiscard]] std::string read(std::size_t piece) const;

  /// Drops the tables of every snapshot but those with these ids.
  static void drop_copies(clickhouse::Engine& engine, const std::vector<std::string>& kept_ids);

 private:
  [[nodiscard]] json::array read_catalog(const Subject& subject) const;
  [[nodiscard]] bool has_unsettled_columns(const Subject& subject) const;
  [[nodiscard]] std::string copy_name(std::size_t table) const;
  bool try_to_copy(const Subject& subject);
  void sort_out(const json::array& catalog);
  void make_copy(const clickhouse::Server& shard, std::size_t table) const;
  void list_pieces();

  clickhouse::Engine& engine_;
  std::vector<clickhouse::Server> shards_;
  std::string id_;
  json::object manifest_;
  Files files_;
};

/// These databases, and those in which `server` keeps their rows.
std::vector<std::string> with_rows_databases(const clickhouse::Server& server, std::vector<std::string> databases);

/// The name of a manifest's table or view, as it stands in a statement.
std::string sql_name(const json::value& entry);

/// The columns that a manifest's table stores, likewise.
std::string sql_columns(const json::value& table);

}  // namespace wadi::backup
