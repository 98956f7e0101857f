#pragma once

#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "landing/feed.hpp"
#include "landing/source.hpp"

namespace wadi::landing {

/// Moves a source's batches into ClickHouse, one at a time. A batch that fails is tried again for as long as it takes.
class Writer {
 public:
  struct Destination {
    clickhouse::Engine& engine;
    std::string tenant;
    std::vector<Feed*> feeds;
    const clickhouse::Table& rejects;
    /// Runs before each attempt, to make the schema ready and load what the feeds depend on.
    std::function<void()> prepare;
  };

  /// Starts writing. Destruction stores what is waiting, unless ClickHouse fails; then it stays in the source.
  Writer(Source& source, Destination destination, prometheus::Registry& metrics);

  /// Waits for the attempt under way, if any. Every later one sees what `prepare` can see now.
  void await_attempt();

  /// Waits for the attempt under way, if any. While the lock is held, no batch is stored or released.
  [[nodiscard]] std::unique_lock<std::mutex> pause_landing() { return std::unique_lock(landing_mutex_); }

  /// Why the last attempt failed, until one succeeds.
  [[nodiscard]] std::string last_error() const;

 private:
  void run(const std::stop_token& stop);
  Tallies land(const Batch& batch);
  void note_error(const std::string& error);

  Source& source_;
  Destination destination_;
  prometheus::Histogram& flush_seconds_;

  std::mutex landing_mutex_;
  mutable std::mutex mutex_;
  std::string last_error_;
  /// Rises as an attempt begins and as it ends, so it is odd during one.
  std::atomic<std::uint32_t> attempt_phase_ = 0;

  std::jthread thread_;
};

/// One attempt at storing a batch.
Tallies land_batch(const Writer::Destination& destination, const Batch& batch);

}  // namespace wadi::landing
