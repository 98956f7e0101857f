#pragma once

#include <mutex>
#include <thread>

#include "base/time.hpp"
#include "kafka/group.hpp"

namespace wadi::kafka {

/// Asks the brokers each second how far a group is behind. It has its own connection and is no member of the group, so
/// it goes on while the consumer waits for ClickHouse.
class LagMonitor {
 public:
  struct Lag {
    /// Of the whole group, as last measured: the messages after its committed offsets.
    std::int64_t messages = 0;
    /// When that was last 0, or else when the monitor began.
    Millis level_at = now();
    /// Why the last measurement failed, until one succeeds.
    std::string error;
  };

  explicit LagMonitor(const Subscription& subscription);

  [[nodiscard]] Lag lag() const;

 private:
  void update();

  Group group_;

  mutable std::mutex mutex_;
  Lag lag_;

  std::jthread thread_;
};

}  // namespace wadi::kafka
