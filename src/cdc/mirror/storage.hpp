#pragma once

#include <span>

#include "cdc/mirror/state.hpp"
#include "clickhouse/cluster.hpp"

namespace wadi::cdc {

/// Any bytes as a String in a statement.
std::string bytes_sql(std::string_view bytes);

/// A SELECT of RowBinary `rows` whose columns are `structure`, as in "c1 Int32, c2 String".
std::string rows_sql(std::string_view structure, std::string_view rows);

/// The stored names of some columns between commas, and the same with their types.
std::string names_sql(const Layout& layout, std::span<const std::size_t> places);
std::string structure_sql(const Layout& layout, std::span<const std::size_t> places);

/// Creates a tenant's database for mirror tables if need be. One that is not the tenant's to use is a Fault::Invalid.
void prepare_database(clickhouse::Engine& engine, const std::string& database, const std::string& tenant);

/// A mirrored table in ClickHouse: its stored copies, and the view over one of them.
class Storage {
 public:
  /// How the name of every stored copy begins.
  static constexpr std::string_view table_prefix = "_wadi_";

  Storage(clickhouse::Engine& engine, std::string database, const std::string& owner, const Definition& definition);

  [[nodiscard]] std::string table_name() const { return name_of(definition_.copy); }
  [[nodiscard]] std::string table_sql() const { return qualified(table_name()); }
  [[nodiscard]] std::string view_sql() const { return qualified(definition_.view); }
  [[nodiscard]] std::string shard_key() const { return clickhouse::shard_key_over(sorting_key()); }

  /// A SELECT of the source's current rows, under the stored names.
  [[nodiscard]] std::string current_rows_sql() const;

  /// `wanted` if nothing else has that name, else with the first number that makes it so.
  [[nodiscard]] std::string free_view_name(const std::string& wanted) const;

  /// Makes the tables and the view match the definition. It is safe to repeat.
  void settle() const;

  /// Fills the definition's copy from an earlier one, for a change that ALTER cannot make.
  void rebuild_from(int earlier_copy, const Layout& earlier) const;

  void delete_below(const Version& version) const;

 private:
  [[nodiscard]] std::string name_of(int copy) const { return prefix_ + std::to_string(copy); }
  [[nodiscard]] std::string qualified(std::string_view name) const;
  [[nodiscard]] std::string select_sql(bool with_source_names) const;
  [[nodiscard]] std::string view_comment() const { return "Wadi mirror " + prefix_; }
  [[nodiscard]] std::string sorting_key() const;
  void create(const clickhouse::Server& server) const;
  void alter(const clickhouse::Server& server, const std::vector<std::string>& commands) const;
  /// Gives the commands that drop the columns which the definition lacks.
  [[nodiscard]] std::vector<std::string> provide_columns(const clickhouse::Server& server) const;
  void drop_other_copies(const clickhouse::Server& server) const;

  clickhouse::Engine& engine_;
  std::string database_;
  std::string prefix_;
  const Definition& definition_;
};

}  // namespace wadi::cdc
