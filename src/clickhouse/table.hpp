#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "clickhouse/block.hpp"

namespace wadi::clickhouse {

enum class Partitioning : std::uint8_t { None, Daily, Monthly };

/// How long the tables that share one setting keep their rows.
class Retention {
 public:
  Retention(std::string setting, int days) : setting_(std::move(setting)), configured_days_(days), days_(days) {}

  [[nodiscard]] const std::string& setting() const { return setting_; }
  [[nodiscard]] int configured_days() const { return configured_days_; }

  /// What the tables really keep: more than is configured, until a shorter retention is applied.
  [[nodiscard]] int days() const { return days_; }
  void set_days(int days) { days_ = days; }

  /// Everything from this instant on is still kept at `time`.
  [[nodiscard]] Millis horizon(Millis time) const { return time - (days() * day_ms); }

 private:
  std::string setting_;
  int configured_days_;
  std::atomic<int> days_;
};

/// The canonical definition of a MergeTree table. Keys are spelled as system.tables gives them back.
struct Table {
  /// Empty for the engine's default database.
  std::string database;
  std::string name;
  std::vector<ColumnDefinition> columns;
  std::string engine = "MergeTree";
  std::string order_by;
  /// A prefix of `order_by`; all of it when empty.
  std::string primary_key;
  /// Decides a row's partition and its expiry.
  std::string time_column;
  Partitioning partitioning = Partitioning::None;
  /// Rows never expire without one.
  Retention* retention = nullptr;
  /// Each row expires at its own time. Otherwise a day's rows go together, as whole parts.
  bool expires_by_row = false;
  std::vector<std::string> indexes;
  std::vector<std::string> settings;
  /// A UInt64 column or expression, equal for rows that may replace each other, whose remainder is a row's shard on a
  /// cluster. Without one, all rows are on the first shard, and an insert is as atomic as on a single server.
  std::string shard_key;

  /// The name as it stands in a statement.
  [[nodiscard]] std::string sql_name() const;
  [[nodiscard]] std::string partition_key() const;
  [[nodiscard]] std::string expiry(int days) const;
  [[nodiscard]] std::string create_statement() const;

  /// The instants [first, second) that share a partition with `time`.
  [[nodiscard]] std::pair<Millis, Millis> partition_around(Millis time) const;
};

}  // namespace wadi::clickhouse
