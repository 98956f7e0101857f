#pragma once

#include <map>
#include <string>
#include <vector>

#include "cdc/mirror/layout.hpp"
#include "cdc/mirror/version.hpp"
#include "clickhouse/table.hpp"

// All that CDC must remember lies in ClickHouse beside the rows, and is written after them. So it may be behind the
// rows, which a replay mends, and is never ahead of them.

namespace wadi::cdc {

struct TableName {
  std::string schema;
  std::string name;

  [[nodiscard]] std::string text() const { return schema.empty() ? name : schema + "." + name; }
  auto operator<=>(const TableName&) const = default;
};

/// How a table is stored.
struct Definition {
  TableName source;
  std::string view;
  Layout layout;
  /// Each load, and each change of a key's type, makes a new stored table, numbered from 1.
  int copy = 0;
  /// The one that the view reads: an older one during a reload.
  int shown_copy = 0;
  /// False until ClickHouse has been made to match.
  bool is_settled = true;
};

/// A server whose changes have been seen in one generation, and the last of them.
struct Origin {
  std::string name;
  Version high;
  std::uint64_t transaction = 0;
};

/// How far a table has come.
struct Progress {
  std::uint32_t generation = 1;
  /// Changes below it are known to be stored, or to be void.
  Version floor;
  Version high;

  bool is_loading = false;
  bool wants_reload = false;
  /// A halted table takes no changes. An `error` without a halt means that its rows may be wrong.
  bool is_halted = false;
  std::string error;

  Millis last_change_at = 0;
  Millis lag = 0;
  std::uint64_t loaded_rows = 0;
  std::int64_t expected_rows = -1;
  std::uint64_t stand_ins = 0;

  /// What the rows come from: a topic, a file's source table, or a published table. Another value is another source.
  std::string identity;

  // Of Debezium's events.
  Version snapshot;
  Version last;
  /// A hash of the Connect task's run that sent `last`.
  std::uint64_t last_run = 0;
  std::vector<Origin> origins;
  /// Where its topic ended when a resync was asked for; -1 if none is awaited.
  std::int64_t resync_offset = -1;
  /// The offset of the row that ended its last load.
  std::int64_t loaded_at_offset = -1;

  // Of PostgreSQL's catalog.
  std::vector<std::string> files;
  std::string column_edits;
  std::vector<std::uint64_t> labels;
  /// The highest column number that the source had, captured or not.
  int last_origin = 0;
  std::uint64_t column_filter = 0;
};

/// How far a topic or a slot has been read.
struct Bookmark {
  std::uint64_t position = 0;
  /// Tells this topic or server from a later one of the same name.
  std::string identity;
  std::string error;
  bool is_after_delete = false;
  bool is_after_gap = false;

  bool operator==(const Bookmark&) const = default;
};

/// What is known of a connector even without its file.
struct Listing {
  std::string database;
  bool is_direct = false;
  /// Its PostgreSQL replication slot, if it has one.
  std::string slot;

  bool operator==(const Listing&) const = default;
};

/// What is kept for one connector, or for the imports into one database.
struct State {
  std::map<TableName, std::pair<Definition, Progress>> tables;
  std::map<std::string, Bookmark> bookmarks;

  static State load(clickhouse::Engine& engine, const std::string& owner);
};

/// Entries that are stored together or not at all.
class StateUpdate : private clickhouse::Block {
 public:
  explicit StateUpdate(std::string owner = {}) : owner_name_(std::move(owner)) {}

  static const clickhouse::Table& table();
  /// A SELECT of `fixed`, which begins with the main database, and of the databases that hold mirror tables, as `own`.
  static std::string databases_sql(const std::vector<std::string>& fixed);
  static std::map<std::string, Listing> listings(clickhouse::Engine& engine);

  /// A database stays readable after its listing has been emptied.
  void set(const Listing& listing);
  void set(const Definition& definition);
  void set(const TableName& table, const Progress& progress);
  void set(const std::string& name, const Bookmark& bookmark);
  void store(clickhouse::Engine& engine) const;

 private:
  void add(std::string_view kind, std::string_view name, std::string_view value);

  std::string owner_name_;
  clickhouse::TextColumn owner_{this, "owner"};
  clickhouse::TextColumn kind_{this, "kind"};
  clickhouse::TextColumn name_{this, "name"};
  clickhouse::TextColumn value_{this, "value"};
  clickhouse::NumberColumn<std::uint64_t> revision_{this, "revision", "UInt64"};
};

}  // namespace wadi::cdc
