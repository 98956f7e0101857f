#include "kafka/lag_monitor.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "base/periodic.hpp"

namespace wadi::kafka {
namespace {

constexpr int patience_ms = 3000;

}  // namespace

LagMonitor::LagMonitor(const Subscription& subscription)
    : subscription_(subscription), client_(subscription), thread_(run_periodically(second_ms, [this] { update(); })) {}

LagMonitor::Lag LagMonitor::lag() const {
  const std::scoped_lock lock(mutex_);
  return lag_;
}

void LagMonitor::update() {
  try {
    const std::int64_t messages = measure();
    connection_error_.clear();
    const std::scoped_lock lock(mutex_);
    lag_ = {.messages = messages, .level_at = messages == 0 ? now() : lag_.level_at};
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    lag_.error = error.what();
    throw;
  }
}

std::int64_t LagMonitor::measure() {
  list_partitions();
  const PartitionList committed = partitions(RD_KAFKA_OFFSET_INVALID);
  check(rd_kafka_committed(client_.get(), committed.get(), patience_ms));
  // As times, these two stand for the earliest and the latest offset.
  const PartitionList begins = partitions(RD_KAFKA_OFFSET_BEGINNING);
  const PartitionList ends = partitions(RD_KAFKA_OFFSET_END);
  check(rd_kafka_offsets_for_times(client_.get(), begins.get(), patience_ms));
  check(rd_kafka_offsets_for_times(client_.get(), ends.get(), patience_ms));

  std::int64_t messages = 0;
  for (const auto& [topic, partition] : partitions_) {
    const auto offset_in = [&](const PartitionList& list) {
      const auto* item = rd_kafka_topic_partition_list_find(list.get(), topic.c_str(), partition);
      check(item->err);
      return item->offset;
    };
    messages += std::max<std::int64_t>(0, offset_in(ends) - std::max(offset_in(committed), offset_in(begins)));
  }
  return messages;
}

PartitionList LagMonitor::partitions(std::int64_t offset) const {
  PartitionList list;
  for (const auto& [topic, partition] : partitions_) list.add(topic, partition, offset);
  return list;
}

void LagMonitor::list_partitions() {
  partitions_.clear();
  for (const std::string& name : subscription_.topics) {
    const std::unique_ptr<rd_kafka_topic_t, void (*)(rd_kafka_topic_t*)> topic(
        rd_kafka_topic_new(client_.get(), name.c_str(), nullptr), rd_kafka_topic_destroy);
    if (!topic) fail(Fault::Invalid, "'{}' is not a topic's name", name);
    const rd_kafka_metadata_t* answer = nullptr;
    check(rd_kafka_metadata(client_.get(), /*all_topics=*/0, topic.get(), &answer, patience_ms));
    const std::unique_ptr<const rd_kafka_metadata_t, void (*)(const rd_kafka_metadata_t*)> owner(
        answer, rd_kafka_metadata_destroy);
    for (const auto& found : std::span(answer->topics, answer->topic_cnt)) {
      if (found.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        fail(Fault::Unavailable, "cannot read the Kafka topic {}: {}", name, rd_kafka_err2str(found.err));
      }
      for (const auto& partition : std::span(found.partitions, found.partition_cnt)) {
        partitions_.emplace_back(name, partition.id);
      }
    }
  }
}

void LagMonitor::check(rd_kafka_resp_err_t error) {
  while (rd_kafka_message_t* event = rd_kafka_consumer_poll(client_.get(), 0)) rd_kafka_message_destroy(event);
  // Without its timings, a cause that lasts is one message, and is logged once.
  const std::string cause = client_.take_connection_error();
  if (!cause.empty()) connection_error_ = cause.substr(0, cause.find(" (after "));
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  fail(Fault::Unavailable, "cannot use Kafka at {}: {}", subscription_.brokers,
       connection_error_.empty() ? rd_kafka_err2str(error) : connection_error_);
}

}  // namespace wadi::kafka
