#include "cdc/connector.hpp"

#include <spdlog/spdlog.h>

#include "base/periodic.hpp"
#include "cdc/postgres/direct_pipeline.hpp"
#include "cdc/postgres/slot.hpp"

namespace wadi::cdc {
namespace {

constexpr Millis first_retry_delay = 100;
constexpr Millis longest_retry_delay = 10 * second_ms;
constexpr Millis slot_interval = 2 * second_ms;
/// Through Kafka, Wadi may have no way to the source at all.
constexpr Millis unreachable_interval = 15 * second_ms;

}  // namespace

Connector::Connector(ConnectorFile file, Landing& landing, const KafkaSettings& kafka, Millis flush_interval)
    : file_(std::move(file)) {
  const Assignment assignment{.file = file_, .landing = landing, .health = health_, .flush_interval = flush_interval};
  pipeline_ =
      file_.mode == Mode::Direct ? postgres::make_direct_pipeline(assignment) : make_kafka_pipeline(assignment, kafka);
}

void Connector::start() {
  const std::scoped_lock lock(control_);
  runner_ = std::jthread(std::bind_front(&Connector::run, this));
  if (file_.product == Product::Postgres) slot_watcher_ = std::jthread(std::bind_front(&Connector::watch_slot, this));
}

void Connector::stop() {
  const std::scoped_lock lock(control_);
  slot_watcher_.request_stop();
  runner_ = {};
  slot_watcher_ = {};
}

std::vector<TableName> Connector::resync(const std::optional<TableName>& table) {
  const std::scoped_lock lock(control_);
  const bool was_running = runner_.joinable();
  stop();
  std::vector<TableName> tables;
  std::exception_ptr failure;
  try {
    tables = pipeline_->resync(table);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (was_running) start();
  if (failure) std::rethrow_exception(failure);
  return tables;
}

void Connector::withdraw() {
  const std::scoped_lock lock(control_);
  stop();
  pipeline_->withdraw();
}

void Connector::run(const std::stop_token& stop) {
  for (Millis delay = first_retry_delay; !stop.stop_requested(); delay = std::min(2 * delay, longest_retry_delay)) {
    const Millis began = now();
    try {
      pipeline_->run(stop);
    } catch (const std::exception& failure) {
      if (stop.stop_requested()) break;
      const std::string error = file_.redacted(failure.what());
      health_.update([&](Health& health) {
        if (std::exchange(health.error, error) != error) spdlog::warn("{} will try again: {}", file_.name, error);
        health.is_reading = false;
      });
    }
    if (now() - began > longest_retry_delay) delay = first_retry_delay;
    pause(stop, delay);
  }
  health_.update([](Health& health) { health.is_reading = false; });
}

/// The log grows most while the pipeline fails, so this does not depend on it.
void Connector::watch_slot(const std::stop_token& stop) {
  std::optional<postgres::Connection> connection;
  for (Millis interval = 0; pause(stop, interval);) {
    std::optional<postgres::Slot> slot;
    try {
      if (!connection) connection.emplace(file_, postgres::Connection::Purpose::Queries, stop);
      slot = find_slot(*connection, file_);
      interval = slot_interval;
    } catch (const Error&) {
      connection.reset();
      interval = file_.mode == Mode::Direct ? slot_interval : unreachable_interval;
    }
    health_.update([&](Health& health) {
      health.retained_wal_bytes = slot ? std::optional(slot->retained_bytes) : std::nullopt;
      if (slot) health.confirmed_lsn = postgres::format_lsn(slot->confirmed);
    });
  }
}

}  // namespace wadi::cdc
