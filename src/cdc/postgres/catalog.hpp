#pragma once

#include "cdc/postgres/values.hpp"

namespace wadi::cdc::postgres {

/// A captured table, as the source's catalog has it.
struct SourceTable {
  TableName name;
  std::uint32_t oid = 0;
  bool is_partitioned = false;
  /// For itself, or for each partition that is published as such: what follows FROM in a SELECT of its published rows.
  std::vector<std::string> row_sources;

  Layout layout;
  /// For the layout's columns, in a SELECT of them alone.
  std::vector<TextImage::Source> sources;
  /// Their types and modifiers, as the stream names them.
  std::vector<std::pair<std::uint32_t, int>> type_ids;
  std::int64_t estimated_rows = -1;

  /// Why it cannot be mirrored, each with the SQL that mends that.
  std::vector<std::pair<std::string, std::string>> problems;
  bool lacks_identity = false;
  /// Its publication leaves out some kinds of change.
  bool misses_changes = false;

  /// Changes when the table is created or published again, or when other rows or values are to be captured.
  std::string identity;
  /// The files of its rows, or of its partitions. One that was attached with rows in it begins with `+`.
  std::vector<std::string> files;
  /// Changes with every ALTER of a column.
  std::string column_edits;
  int last_origin = 0;
  /// A hash of the file's lists of columns.
  std::uint64_t column_filter = 0;
  /// A sorted hash for each label of its enums. Renaming one changes rows unseen.
  std::vector<std::uint64_t> labels;

  [[nodiscard]] std::string copy_sql(const std::string& row_source) const;
};

class Catalog {
 public:
  /// With `all_tables` it lists what the file captures, whether or not that is published.
  Catalog(Connection& connection, const ConnectorFile& file, bool all_tables = false);

  /// True if anything has changed since the last call.
  bool refresh();

  [[nodiscard]] const std::map<TableName, SourceTable>& tables() const { return tables_; }
  /// Null for a relation that is not captured.
  [[nodiscard]] const SourceTable* table_of(std::uint32_t relation) const;

  /// Whether the relation was there at the last reading, captured or not.
  [[nodiscard]] bool is_listed(std::uint32_t relation) const { return by_relation_.contains(relation); }

  /// A column of this name and type as the file has it mirrored, and how its values are read.
  std::pair<Column, Reading> column_of(const TableName& table, const std::string& name, std::uint32_t type,
                                       int modifier);

  [[nodiscard]] const Capture& capture() const { return capture_; }

 private:
  SourceTable describe(const json::value& listing);
  void add_column(const json::value& listing, SourceTable& table);
  void choose_key(const json::value& listing, SourceTable& table) const;

  Connection& connection_;
  const ConnectorFile& file_;
  const Capture capture_;
  const std::string sql_;
  Types types_;
  Connection::Rows listings_;
  std::map<TableName, SourceTable> tables_;
  std::map<std::uint32_t, const SourceTable*> by_relation_;
};

/// How far the server has written, or as a standby replayed, its log.
inline constexpr std::string_view current_lsn_sql =
    "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END";

}  // namespace wadi::cdc::postgres
