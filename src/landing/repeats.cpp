#include "landing/repeats.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"

namespace wadi::landing {
namespace {

using clickhouse::instant;
using clickhouse::Role;

/// With more records than this, it pays to ask first where the table ends: most new records lie beyond that.
constexpr std::size_t many_records = 2000;

/// Times that lie this close together, on average, are read as one range and not picked one by one.
constexpr Millis dense_gap = 4;

}  // namespace

std::vector<Key> find_stored(const Landing& landing, const clickhouse::Table& table,
                             std::span<const KeyedRecord> records, std::string_view condition) {
  if (records.size() > many_records) {
    const Millis newest = landing.engine.number(
        {fmt::format("SELECT toUnixTimestamp64Milli(max({})) FROM {}", table.time_column, table.sql_name())},
        Role::Writer);
    records = {records.begin(), std::ranges::upper_bound(records, newest, {}, [](auto& r) { return r.key.time; })};
  }
  if (records.empty()) return {};

  std::vector<Millis> gaps;
  Millis last = 0;
  for (const KeyedRecord& record : records) {
    if (record.key.time != last) gaps.push_back(record.key.time - std::exchange(last, record.key.time));
  }
  const Millis first = records.front().key.time;
  std::string sql = fmt::format("SELECT {0}, identity FROM {1} WHERE {2} AND {0} BETWEEN {3} AND {4}",
                                table.time_column, table.sql_name(), condition, instant(first), instant(last));
  if (last - first > dense_gap * std::ssize(gaps)) {
    sql += fmt::format(" AND {} IN (SELECT fromUnixTimestamp64Milli(toInt64(arrayJoin(arrayCumSum([{}]))), 'UTC'))",
                       table.time_column, fmt::join(gaps, ","));
  }

  const std::string rows = landing.engine.execute(Role::Writer, {std::move(sql)}, "RowBinary");
  std::vector<Key> stored;
  for (ByteReader reader(rows); !reader.done();) stored.push_back(reader.get<Key>());
  std::ranges::sort(stored);
  return stored;
}

std::size_t drop_repeats(const Landing& landing, const clickhouse::Table& table, std::vector<KeyedRecord>& records) {
  const std::size_t received = records.size();
  std::ranges::sort(records);
  records.erase(std::ranges::unique(records, {}, &KeyedRecord::key).begin(), records.end());
  const auto stored = find_stored(landing, table, records, "NOT " + landing.in_this_batch());
  std::erase_if(records, [&](const KeyedRecord& record) { return std::ranges::binary_search(stored, record.key); });
  return received - records.size();
}

}  // namespace wadi::landing
