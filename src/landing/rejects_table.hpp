#pragma once

#include <absl/container/flat_hash_set.h>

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

/// The rejects of a batch without a fixed range that other batches have stored. Their reasons name their origin.
class StoredRejects {
 public:
  StoredRejects(const Landing& landing, const clickhouse::Table& table);

  [[nodiscard]] bool contains(const Reject& reject) const;

 private:
  absl::flat_hash_set<std::uint64_t> hashes_;
};

clickhouse::Table rejects_table(clickhouse::Retention& retention);

}  // namespace wadi::landing
