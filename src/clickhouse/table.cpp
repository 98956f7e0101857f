#include "clickhouse/table.hpp"

#include <chrono>
#include <limits>

namespace wadi::clickhouse {
namespace {

/// Set on the table, so that they hold on any server.
constexpr std::string_view common_settings =
    "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, "
    "materialize_ttl_recalculate_only = 1, "
    // No query here uses them, and every merge would compute them.
    "auto_statistics_types = ''";

Millis start_of(std::chrono::year_month month) {
  return std::chrono::sys_days(month / 1).time_since_epoch().count() * day_ms;
}

}  // namespace

std::string Table::sql_name() const {
  return database.empty() ? quote_identifier(name) : quote_identifier(database) + "." + quote_identifier(name);
}

std::string Table::partition_key() const {
  if (partitioning == Partitioning::None) return "";
  return fmt::format("{}({})", partitioning == Partitioning::Daily ? "toYYYYMMDD" : "toYYYYMM", time_column);
}

std::string Table::expiry(int days) const {
  if (expires_by_row) return fmt::format("{} + toIntervalDay({})", time_column, days);
  // Counted from the end of the row's day: a day's rows go together, and none before its time.
  return fmt::format("toStartOfDay({}) + toIntervalDay(1) + toIntervalDay({})", time_column, days);
}

std::string Table::create_statement() const {
  std::vector<std::string> elements;
  for (const auto& [column, type, codec] : columns) {
    elements.push_back(fmt::format("{} {}", quote_identifier(column), type));
    if (!codec.empty()) elements.back() += fmt::format(" CODEC({})", codec);
  }
  for (const auto& index : indexes) elements.push_back("INDEX " + index);

  std::string sql = fmt::format("CREATE TABLE IF NOT EXISTS {} ({}) ENGINE = {} ORDER BY ({})", sql_name(),
                                fmt::join(elements, ", "), engine, order_by);
  if (!primary_key.empty()) sql += fmt::format(" PRIMARY KEY ({})", primary_key);
  if (partitioning != Partitioning::None) sql += " PARTITION BY " + partition_key();
  if (retention != nullptr) sql += " TTL " + expiry(retention->days());
  sql += fmt::format(" SETTINGS {}, ttl_only_drop_parts = {:d}", common_settings, !expires_by_row);
  for (const auto& setting : settings) sql += ", " + setting;
  return sql;
}

std::pair<Millis, Millis> Table::partition_around(Millis time) const {
  using Range = std::numeric_limits<Millis>;
  if (partitioning == Partitioning::None) return {Range::min(), Range::max()};
  const Millis day = floor_to(time, day_ms);
  if (partitioning == Partitioning::Daily) return {day, day + day_ms};
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day / day_ms))};
  const auto month = date.year() / date.month();
  return {start_of(month), start_of(month + std::chrono::months(1))};
}

}  // namespace wadi::clickhouse
