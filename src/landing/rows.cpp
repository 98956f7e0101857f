#include "landing/rows.hpp"

namespace wadi::landing {

std::string Landing::in_this_batch() const {
  return fmt::format("(batch = {} AND source = {})", batch.number, batch.source);
}

void BatchBlock::store(const Landing& landing, const clickhouse::Table& table, Millis time) const {
  // Rows that were worked out before another node went on are the rows of every other attempt. Later ones may not be.
  if (landing.batch.confirm_ownership) landing.batch.confirm_ownership();
  // The block is stored whole or not at all, so looking for any one of its rows is enough.
  std::string row = table.time_column.empty() ? "1" : table.time_column + " = " + clickhouse::instant(time);
  const bool is_sharded = !table.shard_key.empty() && landing.engine.cluster() != nullptr;
  if (is_sharded || (landing.batch.confirm_ownership && !table.time_column.empty())) {
    // A shard's share may lack this row. So may another node's attempt, if an application was dismissed in between.
    const auto [first, last] = bounds_of(table.time_column);
    row = fmt::format("{} BETWEEN {} AND {}", table.time_column, clickhouse::instant(first), clickhouse::instant(last));
  }
  insert_into(landing.engine, {.table = table.sql_name(),
                               .stored_test = fmt::format("SELECT count() > 0 FROM {} WHERE {} AND {}",
                                                          table.sql_name(), row, has_batch(landing)),
                               .id = fmt::format("wadi-{:x}-{}-{}-{}", landing.batch.source, landing.batch.number,
                                                 table.name, table.partition_around(time).first),
                               .first_attempt = landing.batch.first_attempt,
                               .shard_key = table.shard_key});
}

void SumRows::begin_row(const Landing& landing) {
  tenant_id_.add(landing.tenant);
  server_received_at_.add(landing.batch.records.back().received_at);
  batches_.items.add(landing.batch.source, landing.batch.number);
  batches_.end_row();
}

std::string SumRows::has_batch(const Landing& landing) const {
  return fmt::format("batches[toUInt64({})] >= {}", landing.batch.source, landing.batch.number);
}

}  // namespace wadi::landing
