#include "landing/rejects_table.hpp"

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

clickhouse::Table rejects_table(clickhouse::Retention& retention) {
  return {.name = "rejects",
          .columns = RejectRows().definitions(),
          .order_by = "server_received_at, position",
          .time_column = "server_received_at",
          .partitioning = clickhouse::Partitioning::Daily,
          .retention = &retention};
}

}  // namespace wadi::landing
