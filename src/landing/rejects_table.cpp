#include "landing/rejects_table.hpp"

#include "base/hash.hpp"

namespace wadi::landing {

void RejectRows::add(const Landing& landing, std::string_view feed_name, const Reject& reject, Millis received_at) {
  begin_row(landing, received_at);
  feed.add(feed_name);
  environment.add(reject.environment);
  application_id.add(reject.application);
  position.add(reject.position);
  code.add(reject.code);
  reason.add(reject.reason);
  payload.add(reject.payload);
}

StoredRejects::StoredRejects(const Landing& landing, const clickhouse::Table& table) {
  if (landing.batch.has_fixed_range) return;
  std::vector<std::uint64_t> positions;
  for (const Record& record : landing.batch.records) {
    if (record.rejected) positions.push_back(Reject::decode(record.bytes).position);
  }
  if (positions.empty()) return;
  const auto [first, last] = std::ranges::minmax(positions);
  const std::string found = landing.engine.execute(
      clickhouse::Role::Writer,
      {fmt::format("SELECT xxh3(concat(reason, payload)) FROM {} WHERE position BETWEEN {} AND {} AND NOT {}",
                   table.sql_name(), first, last, landing.in_this_batch())},
      "RowBinary");
  for (ByteReader hashes(found); !hashes.done();) hashes_.insert(hashes.get<std::uint64_t>());
}

bool StoredRejects::contains(const Reject& reject) const {
  return !hashes_.empty() && hashes_.contains(hash64(fmt::format("{}{}", reject.reason, reject.payload)));
}

clickhouse::Table rejects_table(clickhouse::Retention& retention) {
  return {.name = "rejects",
          .columns = RejectRows().definitions(),
          .order_by = "server_received_at, position",
          .time_column = "server_received_at",
          .partitioning = clickhouse::Partitioning::Daily,
          .retention = &retention};
}

}  // namespace wadi::landing
