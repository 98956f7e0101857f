#pragma once

#include <map>
#include <string>
#include <vector>

#include "clickhouse/schema.hpp"

namespace wadi::clickhouse {

/// ClickHouse computes expiry in 32-bit seconds, which end in 2106; a later one would wrap round and delete at once.
inline constexpr int max_retention_days = 50 * 365;

/// Raises each table's retention to the configured one, and notes what the tables really keep.
void lengthen_retention(Engine& engine, const Schema& schema);

struct Shortening {
  const Table* table = nullptr;
  int from_days = 0;
  int to_days = 0;
  std::int64_t expiring_rows = 0;
};

/// What would be deleted if each setting in `days_by_setting` had that value.
std::vector<Shortening> plan_shortening(Engine& engine, const Schema& schema,
                                        const std::map<std::string, int>& days_by_setting);

void shorten_retention(Engine& engine, const std::vector<Shortening>& plan);

}  // namespace wadi::clickhouse
