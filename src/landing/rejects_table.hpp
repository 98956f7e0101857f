#pragma once

#include "landing/feed.hpp"

namespace wadi::landing {

struct RejectRows : Rows {
  clickhouse::LabelColumn feed{this, "feed"};
  clickhouse::LabelColumn environment{this, "environment"};
  clickhouse::LabelColumn application_id{this, "application_id"};
  clickhouse::NumberColumn<std::uint64_t> position{this, "position", "UInt64"};
  clickhouse::LabelColumn code{this, "code"};
  clickhouse::TextColumn reason{this, "reason"};
  clickhouse::TextColumn payload{this, "payload"};

  void add(const Landing& landing, std::string_view feed_name, const Reject& reject, Millis received_at);
};

clickhouse::Table rejects_table(clickhouse::Retention& retention);

}  // namespace wadi::landing
