#include "kafka/group.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"

namespace wadi::kafka {
namespace {

constexpr int patience_ms = 3000;

}  // namespace

std::int64_t Group::lag() {
  const Offsets read = committed();
  const Offsets begins = edges(RD_KAFKA_OFFSET_BEGINNING);
  std::int64_t messages = 0;
  for (const auto& [partition, end] : edges(RD_KAFKA_OFFSET_END)) {
    messages += std::max<std::int64_t>(0, end - std::max(read.at(partition), begins.at(partition)));
  }
  connection_error_.clear();
  return messages;
}

Offsets Group::committed() {
  list_partitions();
  Offsets offsets;
  for (const auto& [partition, commit] : commits()) offsets[partition] = commit.offset;
  return offsets;
}

std::map<Offsets::key_type, Commit> Group::commits() {
  if (partitions_.empty()) list_partitions();
  const PartitionList list = partitions(RD_KAFKA_OFFSET_INVALID);
  check(rd_kafka_committed(client_.get(), list.get(), patience_ms));
  std::map<Offsets::key_type, Commit> commits;
  for (const auto& item : list.items()) {
    check(item.err);
    commits[{item.topic, item.partition}] = Commit::of(item);
  }
  return commits;
}

std::int64_t Group::rewind(const Offsets& offsets) {
  std::int64_t lost = 0;
  list_partitions();
  PartitionList list;
  for (const auto& [partition, begin] : edges(RD_KAFKA_OFFSET_BEGINNING)) {
    if (offsets.contains(partition) && offsets.at(partition) >= 0)
      lost += std::max<std::int64_t>(0, begin - offsets.at(partition));
    list.add(partition.first, partition.second,
             std::max(begin, offsets.contains(partition) ? offsets.at(partition) : 0));
  }
  const rd_kafka_resp_err_t error = rd_kafka_commit(client_.get(), list.get(), /*async=*/0);
  if (error == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID || error == RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS) {
    fail(Fault::Conflict, "cannot rewind the consumer group while it has members; stop every Wadi that reads {}",
         fmt::join(subscription_.topics, ", "));
  }
  check(error);
  offsets_in(list);
  return lost;
}

/// As times, RD_KAFKA_OFFSET_BEGINNING and RD_KAFKA_OFFSET_END stand for the earliest and the latest offset.
Offsets Group::edges(std::int64_t which) {
  if (partitions_.empty()) list_partitions();
  const PartitionList list = partitions(which);
  check(rd_kafka_offsets_for_times(client_.get(), list.get(), patience_ms));
  return offsets_in(list);
}

/// Throws if the broker refused one of the partitions.
Offsets Group::offsets_in(const PartitionList& list) {
  Offsets offsets;
  for (const auto& item : list.items()) {
    check(item.err);
    offsets[{item.topic, item.partition}] = item.offset;
  }
  return offsets;
}

PartitionList Group::partitions(std::int64_t offset) const {
  PartitionList list;
  for (const auto& [topic, partition] : partitions_) list.add(topic, partition, offset);
  return list;
}

void Group::list_partitions() {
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

void Group::check(rd_kafka_resp_err_t error) {
  while (rd_kafka_message_t* event = rd_kafka_consumer_poll(client_.get(), 0)) rd_kafka_message_destroy(event);
  // Without its timings, a cause that lasts is one message, and is logged once.
  const std::string cause = client_.take_connection_error();
  if (!cause.empty()) connection_error_ = cause.substr(0, cause.find(" (after "));
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  fail(Fault::Unavailable, "cannot use Kafka at {}: {}", subscription_.brokers,
       connection_error_.empty() ? rd_kafka_err2str(error) : connection_error_);
}

}  // namespace wadi::kafka
