#pragma once

#include <mutex>
#include <stop_token>

#include "cdc/connector/connector_file.hpp"

namespace wadi::cdc {

/// How a connector is doing at the moment. What outlasts the process is in its State.
struct Health {
  /// Its pipeline has reached its source, and has not failed since.
  bool is_reading = false;
  /// Why the pipeline last failed, until it reads again.
  std::string error;
  /// The same for what it depends on, such as Kafka Connect.
  std::string upstream_error;
  std::string connect_state;

  /// Kafka messages not yet stored.
  std::int64_t waiting = 0;
  Millis lag = 0;
  /// Everything before this place in PostgreSQL's log is in the copy.
  std::uint64_t stored_lsn = 0;
  std::optional<std::int64_t> retained_wal_bytes;
  std::string confirmed_lsn;
};

class SharedHealth {
 public:
  [[nodiscard]] Health get() const {
    const std::scoped_lock lock(mutex_);
    return health_;
  }

  void update(const auto& change) {
    const std::scoped_lock lock(mutex_);
    change(health_);
  }

  void note_reading() {
    update([](Health& health) {
      health.is_reading = true;
      health.error.clear();
    });
  }

 private:
  mutable std::mutex mutex_;
  Health health_;
};

/// What a pipeline works with.
struct Assignment {
  const ConnectorFile& file;
  Landing& landing;
  SharedHealth& health;
  Millis flush_interval = 0;
};

/// The way from one connector's source to its mirror tables.
class Pipeline {
 public:
  virtual ~Pipeline() = default;

  /// Applies changes until it is asked to stop. After it has thrown or returned, it may be run again.
  virtual void run(const std::stop_token& stop) = 0;

  /// Has these tables loaded again once it runs, or all if none is named. Gives those that will be.
  virtual std::vector<TableName> resync(const std::optional<TableName>& table) = 0;

  /// Undoes what was set up for it outside Wadi, apart from a replication slot.
  virtual void withdraw() {}
};

}  // namespace wadi::cdc
