#pragma once

#include <mutex>

#include "kafka/log/checkpoint.hpp"
#include "landing/log.hpp"

namespace wadi::kafka {

/// What one message holds.
struct Load {
  std::array<std::uint32_t, landing::max_feeds> by_feed{};
  landing::Capacity size;
  Millis received_at = 0;

  void add(const landing::Record& record) {
    ++by_feed.at(record.feed);
    ++size.records;
    received_at = record.received_at;
  }
};

/// What waits in the whole topic, as one node sees it. Offsets count messages and not records, so a node remembers what
/// it wrote, and estimates the other nodes' messages until it has a reason to read them.
class Backlog {
 public:
  Backlog(const Subscription& subscription, int partitions, landing::Capacity capacity);

  /// Counts records that are about to be sent. Throws Fault::Unavailable if there is no room, or no broker.
  void admit(landing::Capacity size);

  /// Ends the sending of one of their messages. Its offset is negative if it failed.
  void settle(std::int32_t partition, std::int64_t offset, const Load& load);

  /// Asks the brokers. Unless `exactly`, it reads messages only when the backlog may be near the capacity.
  void measure(bool exactly);

  [[nodiscard]] landing::Log::Status status() const;
  [[nodiscard]] std::vector<Checkpoint> checkpoints();

 private:
  using Range = std::pair<std::int64_t, std::int64_t>;

  /// For each partition with messages that are not known yet, the offsets from the first of them to its end.
  std::map<std::int32_t, Range> sum_up(const std::vector<Checkpoint>& checkpoints, const std::vector<Range>& waiting);
  void read(std::map<std::int32_t, Range> unknown);
  void remember(std::int32_t partition, std::int64_t offset, const Load& load);

  const std::string topic_;
  const landing::Capacity capacity_;

  /// Held while the brokers are asked.
  std::mutex measuring_;
  Group group_;
  Client reader_;

  mutable std::mutex mutex_;
  std::vector<std::map<std::int64_t, Load>> known_;
  /// Of all the messages that this node has known.
  landing::Capacity seen_;
  std::uint64_t seen_messages_ = 0;
  landing::Capacity sending_;
  landing::Log::Status status_;
  Millis oldest_ = 0;
};

}  // namespace wadi::kafka
