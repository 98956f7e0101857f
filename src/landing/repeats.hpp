#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "landing/rows.hpp"

// A record that is sent again is recognised by asking its table. Nothing is remembered between batches, so a restart
// or a second writer changes nothing.
namespace wadi::landing {

/// What makes two records the same one: its table's time column, and a hash of the rest in the column `identity`.
struct Key {
  Millis time = 0;
  std::uint64_t identity = 0;

  auto operator<=>(const Key&) const = default;
};

/// A record of a batch, by its index there.
struct KeyedRecord {
  Key key;
  std::uint32_t index = 0;

  auto operator<=>(const KeyedRecord&) const = default;
};

/// The sorted keys of the table's rows that meet `condition` and share a time with one of the sorted `records`.
std::vector<Key> find_stored(const Landing& landing, const clickhouse::Table& table,
                             std::span<const KeyedRecord> records, std::string_view condition);

/// Sorts `records`, and keeps the first of each key that no earlier batch has stored. Returns how many it dropped.
std::size_t drop_repeats(const Landing& landing, const clickhouse::Table& table, std::vector<KeyedRecord>& records);

}  // namespace wadi::landing
