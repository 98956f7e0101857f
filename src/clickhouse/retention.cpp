#include "clickhouse/retention.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "clickhouse/cluster.hpp"

namespace wadi::clickhouse {
namespace {

/// The existing tables that expire, each with its retention in days. One whose TTL was removed keeps the most.
std::vector<std::pair<const Table*, int>> stored_retention(const Server& shard, const Schema& schema) {
  Query query;
  query.sql = fmt::format(R"(
      SELECT name, toInt32OrDefault(extract(engine_full, 'toIntervalDay\\((\\d+)\\) SETTINGS'), toInt32({})) AS days
      FROM system.tables WHERE database = {})",
                          max_retention_days, query.bind(shard.rows_database(schema.database)));
  std::vector<std::pair<const Table*, int>> stored;
  for (const auto& row : shard.engine.rows(query, Role::Setup)) {
    const auto table = std::ranges::find(schema.tables, text_of(row.at("name")), &Table::name);
    if (table != schema.tables.end() && (*table)->retention != nullptr) {
      stored.emplace_back(*table, integer_of(row.at("days")));
    }
  }
  return stored;
}

void set_retention(const Server& shard, const Table& table, int days) {
  shard.engine.run(
      {fmt::format("ALTER TABLE {} MODIFY TTL {}", shard.rows_table(table.sql_name()), table.expiry(days))});
}

/// Of each table, the most that a shard keeps. So a shortening that has reached only some of them is planned again.
std::vector<std::pair<const Table*, int>> longest_retention(Engine& engine, const Schema& schema) {
  std::vector<std::pair<const Table*, int>> longest;
  for (const Server& shard : shards_of(engine)) {
    for (const auto& [table, days] : stored_retention(shard, schema)) {
      const auto known = std::ranges::find(longest, table, &std::pair<const Table*, int>::first);
      int& most = (known != longest.end() ? *known : longest.emplace_back(table, days)).second;
      most = std::max(most, days);
    }
  }
  return longest;
}

}  // namespace

void lengthen_retention(Engine& engine, const Schema& schema) {
  std::map<Retention*, int> shortest;
  for (const Server& shard : shards_of(engine)) {
    for (const auto& [table, days] : stored_retention(shard, schema)) {
      const int kept = std::max(days, table->retention->configured_days());
      if (days < kept) set_retention(shard, *table, kept);
      int& least = shortest.try_emplace(table->retention, kept).first->second;
      least = std::min(least, kept);
    }
  }
  for (const auto& [retention, days] : shortest) {
    retention->set_days(days);
    if (days == retention->configured_days()) continue;
    spdlog::warn("{} is {}, but the tables keep {} days until you run `wadi retention apply`", retention->setting(),
                 retention->configured_days(), days);
  }
}

std::vector<Shortening> plan_shortening(Engine& engine, const Schema& schema,
                                        const std::map<std::string, int>& days_by_setting) {
  std::vector<Shortening> plan;
  for (const auto& [table, days] : longest_retention(engine, schema)) {
    const auto wanted = days_by_setting.find(table->retention->setting());
    if (wanted == days_by_setting.end() || wanted->second >= days) continue;
    const auto rows = engine.number(
        {fmt::format("SELECT count() FROM {} WHERE {} <= now()", table->sql_name(), table->expiry(wanted->second))});
    plan.push_back({.table = table, .from_days = days, .to_days = wanted->second, .expiring_rows = rows});
  }
  return plan;
}

void shorten_retention(Engine& engine, const std::vector<Shortening>& plan) {
  for (const Shortening& change : plan) {
    change.table->retention->set_days(change.to_days);
    for (const Server& shard : shards_of(engine)) {
      set_retention(shard, *change.table, change.to_days);
      // Expiry waits for the merge scheduler; the user has asked for it now.
      shard.engine.run(
          {fmt::format("ALTER TABLE {} DELETE WHERE {} <= toDateTime({})", shard.rows_table(change.table->sql_name()),
                       change.table->expiry(change.to_days), now() / second_ms)});
    }
  }
}

}  // namespace wadi::clickhouse
