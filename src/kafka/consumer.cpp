#include "kafka/consumer.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace wadi::kafka {
namespace {

constexpr Millis longest_poll = 100;
constexpr Millis commit_patience = 3 * second_ms;
/// Behind a backlog, a batch may fill for this many flush intervals: large parts spare ClickHouse merges.
constexpr int intervals_when_behind = 5;
constexpr int messages_between_clock_readings = 64;

using OwnedMessage = std::unique_ptr<rd_kafka_message_t, void (*)(rd_kafka_message_t*)>;

/// The group has moved on without this member, which will hear of it at its next poll.
bool is_rebalance(rd_kafka_resp_err_t error) {
  return error == RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS || error == RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION ||
         error == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID || error == RD_KAFKA_RESP_ERR__ASSIGNMENT_LOST;
}

/// As rd_kafka_commit, which would wait a whole session timeout for a broker that is away.
rd_kafka_resp_err_t commit_in_time(rd_kafka_t* handle, const PartitionList& offsets) {
  const std::unique_ptr<rd_kafka_queue_t, void (*)(rd_kafka_queue_t*)> answers(rd_kafka_queue_new(handle),
                                                                               rd_kafka_queue_destroy);
  if (const auto error = rd_kafka_commit_queue(handle, offsets.get(), answers.get(), nullptr, nullptr)) return error;
  const std::unique_ptr<rd_kafka_event_t, void (*)(rd_kafka_event_t*)> answer(
      rd_kafka_queue_poll(answers.get(), commit_patience), rd_kafka_event_destroy);
  return answer ? rd_kafka_event_error(answer.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT;
}

}  // namespace

Consumer::Consumer(const Subscription& subscription, const Options& options, Decode decode)
    : options_(options), decode_(std::move(decode)), source_id_(random_id()), client_(subscription, [this] {
        // Only a poll revokes, so no batch is being stored. The next owner reads these records again.
        forget_batch();
        uncommitted_.clear();
      }) {
  PartitionList topics;
  for (const std::string& topic : subscription.topics) topics.add(topic, RD_KAFKA_PARTITION_UA);
  if (const auto error = rd_kafka_subscribe(client_.get(), topics.get())) {
    fail(Fault::Invalid, "cannot subscribe to {}: {}", fmt::join(subscription.topics, ", "), rd_kafka_err2str(error));
  }
}

std::optional<landing::Batch> Consumer::next(const std::stop_token& stop) {
  const bool first_attempt = !is_handed_out_;
  if (first_attempt) {
    fill(stop);
    if (records_.size() == 0) return std::nullopt;
    ++batch_number_;
    is_handed_out_ = true;
  }
  return landing::Batch{.source = source_id_,
                        .number = batch_number_,
                        .first_attempt = first_attempt,
                        .has_fixed_range = false,
                        .records = landing::RecordBuffer::records_in(records_.bytes(), opened_at_)};
}

void Consumer::release(const landing::Tallies& tallies) {
  {
    const std::scoped_lock lock(mutex_);
    for (std::size_t feed = 0; feed < tallies.size(); ++feed) status_.tallies.at(feed) += tallies.at(feed);
    status_.stored_until = newest_produced_at_;
  }
  is_handed_out_ = false;
  settle_batch();
}

Consumer::Status Consumer::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Consumer::fill(const std::stop_token& stop) {
  const auto is_full = [&] {
    return records_.size() >= options_.batch.records || records_.bytes().size() >= options_.batch.bytes;
  };
  for (bool is_behind = false; !stop.stop_requested() && !is_full();) {
    Millis patience = longest_poll;
    if (records_.size() == 0) {
      // Tombstones and transaction markers move an offset without giving a record.
      settle_batch();
    } else {
      patience =
          std::min(patience, opened_at_ + ((is_behind ? intervals_when_behind : 1) * options_.flush_interval) - now());
      if (patience <= 0) return;
    }
    for (int count = 0; count < messages_between_clock_readings && !is_full(); ++count) {
      const OwnedMessage message(rd_kafka_consumer_poll(client_.get(), count == 0 && !is_behind ? patience : 0),
                                 rd_kafka_message_destroy);
      is_behind = message != nullptr;
      if (!message) break;
      take(*message);
    }
  }
}

void Consumer::take(const rd_kafka_message_t& message) {
  if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    advance(message, message.offset);
    return;
  }
  if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
    note_error(rd_kafka_message_errstr(&message));
    return;
  }
  if (records_.size() == 0) opened_at_ = now();
  Message given{.topic = rd_kafka_topic_name(message.rkt),
                .partition = message.partition,
                .offset = message.offset,
                .key = {static_cast<const char*>(message.key), message.key_len}};
  if (message.payload != nullptr) given.value.emplace(static_cast<const char*>(message.payload), message.len);
  try {
    decode_(given, opened_at_, records_);
  } catch (...) {
    // Reading on would commit past this message.
    PartitionList again;
    again.add(std::string(given.topic), message.partition, message.offset);
    rd_kafka_error_destroy(rd_kafka_seek_partitions(client_.get(), again.get(), -1));
    throw;
  }
  advance(message, message.offset + 1);
  newest_produced_at_ = std::max(newest_produced_at_, rd_kafka_message_timestamp(&message, nullptr));
}

void Consumer::advance(const rd_kafka_message_t& message, std::int64_t offset) {
  const std::string_view topic = rd_kafka_topic_name(message.rkt);
  if (last_read_ == nullptr || last_read_->first.second != message.partition || last_read_->first.first != topic) {
    last_read_ = &*read_.try_emplace({std::string(topic), message.partition}).first;
  }
  last_read_->second = offset;
}

void Consumer::forget_batch() {
  records_.clear();
  read_.clear();
  last_read_ = nullptr;
}

void Consumer::settle_batch() {
  for (const auto& [partition, offset] : read_) uncommitted_[partition] = offset;
  forget_batch();
  if (!uncommitted_.empty()) commit();
}

void Consumer::commit() {
  PartitionList offsets;
  for (const auto& [partition, offset] : uncommitted_) offsets.add(partition.first, partition.second, offset);
  const rd_kafka_resp_err_t error = commit_in_time(client_.get(), offsets);
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) {
    uncommitted_.clear();
    note_error("");
  } else if (!is_rebalance(error)) {
    note_error(fmt::format("cannot commit offsets: {}", rd_kafka_err2str(error)));
  }
}

void Consumer::note_error(const std::string& error) {
  const std::scoped_lock lock(mutex_);
  if (error != std::exchange(status_.error, error) && !error.empty()) spdlog::warn("Kafka: {}", error);
}

}  // namespace wadi::kafka
