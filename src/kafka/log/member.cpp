#include "kafka/log/member.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace wadi::kafka {
namespace {

constexpr int poll_ms = 10;
constexpr int patience_ms = 3000;
/// After a stop request, reading goes on for a time between these. What comes later is left to the other nodes.
constexpr Millis shortest_last_reading = 200;
constexpr Millis longest_last_reading = 2 * second_ms;

}  // namespace

Member::Member(const Subscription& subscription, int partitions, const landing::LogOptions& options)
    : topic_(subscription.topics.front()),
      options_(options),
      client_(
          subscription,
          [this] {
            handed_out_ = nullptr;
            owned_.clear();
          },
          {{"queued.max.messages.kbytes", std::to_string(options.batch.bytes >> 10)}, {"fetch.wait.max.ms", "100"}}) {
  for (std::int32_t partition = 0; partition < partitions; ++partition) {
    queues_.emplace_back(rd_kafka_queue_get_partition(client_.get(), topic_.c_str(), partition));
    rd_kafka_queue_forward(queues_.back().get(), nullptr);
  }
  client_.subscribe(subscription.topics);
}

std::optional<landing::Batch> Member::next(const std::stop_token& stop) {
  stop_ = stop;
  if (handed_out_ != nullptr) {
    serve_group(poll_ms);
    if (handed_out_ == nullptr) throw landing::BatchWithdrawn();
  }
  for (int patience = 0; handed_out_ == nullptr; patience = poll_ms) {
    if (stop.stop_requested() && stopping_since_ == 0) stopping_since_ = now();
    const bool is_stopping = stopping_since_ != 0 && has_read_enough();
    if (!is_stopping) {
      serve_group(patience);
      if (owned_.empty()) take_over();
      for (Partition& partition : owned_) read(partition);
    }
    handed_out_ = choose(is_stopping);
    if (handed_out_ == nullptr && is_stopping) return std::nullopt;
  }
  Partition& partition = *handed_out_;
  const bool first_attempt = !partition.checkpoint.has_batch();
  if (first_attempt) begin_batch(partition);
  commit(partition.number, partition.checkpoint);
  return assemble(partition, first_attempt);
}

void Member::release(const landing::Tallies& tallies) {
  Partition& partition = *handed_out_;
  Checkpoint checkpoint = partition.checkpoint;
  checkpoint.stored_to = checkpoint.batch_end;
  checkpoint.damaged_bytes += batch_damaged_bytes_;
  for (std::size_t feed = 0; feed < tallies.size(); ++feed) checkpoint.tallies.at(feed) += tallies.at(feed);
  commit(partition.number, checkpoint);

  partition.checkpoint = checkpoint;
  for (auto& messages = partition.messages; !messages.empty() && messages.front().offset < checkpoint.stored_to;
       messages.pop_front()) {
    partition.size.records -= messages.front().records.size();
    partition.size.bytes -= messages.front().bytes;
  }
  handed_out_ = nullptr;
}

/// Rebalances happen here, and only here.
void Member::serve_group(int patience_ms) {
  while (const OwnedMessage event{rd_kafka_consumer_poll(client_.get(), std::exchange(patience_ms, 0))}) {
    if (event->err == RD_KAFKA_RESP_ERR_NO_ERROR || event->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) continue;
    spdlog::warn("Kafka: {}", rd_kafka_message_errstr(event.get()));
  }
}

void Member::take_over() {
  PartitionList assigned;
  for (const std::int32_t partition : client_.assignment()) {
    if (partition < std::ssize(queues_)) assigned.add(topic_, partition);
  }
  // While the brokers are away, the backlog's measurement says so.
  if (assigned.items().empty() || rd_kafka_committed(client_.get(), assigned.get(), patience_ms) != 0) return;
  std::vector<Partition> partitions;
  for (const auto& item : assigned.items()) {
    if (item.err != RD_KAFKA_RESP_ERR_NO_ERROR) return;
    partitions.push_back({.number = item.partition, .checkpoint = Checkpoint::decode(Commit::of(item))});
  }
  owned_ = std::move(partitions);
}

void Member::read(Partition& partition) {
  Checkpoint& checkpoint = partition.checkpoint;
  while (!is_full(partition)) {
    OwnedMessage fetched(rd_kafka_consume_queue(queues_.at(partition.number).get(), 0));
    if (!fetched) return;
    partition.is_read_to_end = fetched->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (partition.is_read_to_end) continue;
    if (fetched->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      spdlog::warn("Kafka: {}", rd_kafka_message_errstr(fetched.get()));
      continue;
    }
    if (fetched->offset < (partition.messages.empty() ? checkpoint.stored_to : partition.messages.back().offset + 1)) {
      spdlog::error("the brokers have lost the end of partition {} of {}; it is read again", partition.number, topic_);
      partition.messages.clear();
      partition.size = {};
      checkpoint.stored_to = checkpoint.batch_end = -1;
    }
    Message message{.offset = fetched->offset, .bytes = fetched->len};
    for (landing::FrameReader frames(value_of(*fetched), frame_id); !frames.done();) {
      const std::size_t before = frames.position();
      if (const auto record = frames.next()) {
        message.records.push_back(*record);
      } else {
        message.damaged_bytes += frames.position() - before;
      }
    }
    if (partition.messages.empty()) {
      partition.opened_at = message.records.empty() ? now() : std::min(now(), message.records.front().received_at);
    }
    partition.size += {.records = message.records.size(), .bytes = message.bytes};
    message.storage = std::shared_ptr<rd_kafka_message_t>(std::move(fetched));
    partition.messages.push_back(std::move(message));
  }
}

bool Member::is_full(const Partition& partition) const {
  if (partition.messages.empty()) return false;
  if (partition.checkpoint.has_batch()) return partition.messages.back().offset + 1 >= partition.checkpoint.batch_end;
  return partition.size.records >= options_.batch.records || partition.size.bytes >= options_.batch.bytes;
}

bool Member::has_read_enough() const {
  const bool is_at_end = !owned_.empty() && std::ranges::all_of(owned_, &Partition::is_read_to_end);
  return now() > stopping_since_ + (is_at_end ? shortest_last_reading : longest_last_reading);
}

/// Of the partitions with a batch that is due, the one that has waited longest. What was left
/// waiting before this node started is due at once.
Member::Partition* Member::choose(bool is_stopping) {
  Partition* chosen = nullptr;
  for (Partition& partition : owned_) {
    const bool is_due =
        is_full(partition) ||
        (!partition.messages.empty() && !partition.checkpoint.has_batch() &&
         (is_stopping || partition.opened_at < started_at_ || now() >= partition.opened_at + options_.flush_interval));
    if (is_due && (chosen == nullptr || partition.opened_at < chosen->opened_at)) chosen = &partition;
  }
  return chosen;
}

void Member::begin_batch(Partition& partition) const {
  Checkpoint& checkpoint = partition.checkpoint;
  if (checkpoint.source == 0) checkpoint.source = random_id();
  if (checkpoint.stored_to < 0) checkpoint.stored_to = partition.messages.front().offset;
  checkpoint.batch_end = partition.messages.back().offset + 1;
  // No two partitions use the same number, because pages of logs are ordered by it.
  checkpoint.batch_number = std::max<std::uint64_t>(checkpoint.batch_number + 1, now());
  while (std::cmp_not_equal(checkpoint.batch_number % queues_.size(), partition.number)) ++checkpoint.batch_number;
}

landing::Batch Member::assemble(const Partition& partition, bool first_attempt) {
  const Checkpoint& checkpoint = partition.checkpoint;
  landing::Batch batch{.source = checkpoint.source,
                       .number = checkpoint.batch_number,
                       .first_attempt = first_attempt,
                       .confirm_ownership = [this, &partition] { commit(partition.number, partition.checkpoint); }};
  batch.records.reserve(partition.size.records);
  batch_damaged_bytes_ = 0;
  std::int64_t expected = checkpoint.stored_to;
  const auto report = [&](std::string_view what) {
    add_damage_report(batch, expected,
                      fmt::format("at offset {} of partition {} of {}, {}", expected, partition.number, topic_, what));
  };
  for (const Message& message : partition.messages) {
    if (const auto gone = std::min(message.offset, checkpoint.batch_end) - expected; gone > 0) {
      report(fmt::format("Kafka deleted {} messages before they were stored; the records in them are lost", gone));
    }
    if (message.offset >= checkpoint.batch_end) break;
    expected = message.offset;
    if (message.damaged_bytes > 0)
      report(fmt::format("{} bytes that Wadi did not write were skipped", message.damaged_bytes));
    batch_damaged_bytes_ += message.damaged_bytes;
    batch.records.insert(batch.records.end(), message.records.begin(), message.records.end());
    ++expected;
  }
  return batch;
}

/// The brokers refuse it unless this node is in the group's current generation, and so still owns the partition.
void Member::commit(std::int32_t partition, const Checkpoint& checkpoint) {
  // A member that knows it is out would commit as a stranger, which an empty group allows.
  if (rd_kafka_assignment_lost(client_.get()) != 0) throw landing::BatchWithdrawn();
  PartitionList list;
  list.add(topic_, partition, checkpoint.encode());
  // Giving up on a commit would let it arrive after a later one. librdkafka ends it within the session's timeout.
  const rd_kafka_resp_err_t error = client_.commit(list, [this] { return !stop_.stop_requested(); });
  if (is_rebalance(error)) throw landing::BatchWithdrawn();
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
    fail(Fault::Unavailable, "cannot record a batch in Kafka: {}", rd_kafka_err2str(error));
  }
}

}  // namespace wadi::kafka
