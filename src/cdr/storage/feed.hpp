#pragma once

#include "cdr/storage/table.hpp"
#include "landing/feed.hpp"

namespace wadi::cdr {

/// For records from HTTP and files, and for those from Kafka.
inline constexpr landing::FeedId direct_feed_id = 10;
inline constexpr landing::FeedId kafka_feed_id = 11;

/// Stores encoded CallRecords. Of those in a batch that share a sorting key the last is kept; replays in later batches
/// are left to the table's engine.
class CallFeed final : public landing::Feed {
 public:
  /// `engine` is the one that prepares the telecom database.
  CallFeed(landing::FeedId id, std::string name, clickhouse::Engine& engine, const clickhouse::Table& table)
      : Feed(id, std::move(name)), engine_(engine), table_(table) {}

  landing::Tally land(const landing::Landing& landing, std::span<const landing::Record> records) override;
  [[nodiscard]] std::uint64_t key_of(std::string_view record) const override;

 private:
  clickhouse::Engine& engine_;
  const clickhouse::Table& table_;
};

}  // namespace wadi::cdr
