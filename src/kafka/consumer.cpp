#include "kafka/consumer.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "base/hash.hpp"

namespace wadi::kafka {
namespace {

constexpr Millis longest_poll = 100;
/// Behind a backlog, a batch may fill for this many flush intervals: large parts spare ClickHouse merges.
constexpr int intervals_when_behind = 5;
constexpr int messages_between_clock_readings = 64;

}  // namespace

Consumer::Consumer(const Subscription& subscription, const Options& options, Decode decode)
    : options_(options), decode_(std::move(decode)), source_id_(random_id()), client_(subscription, [this] {
        // Only a poll revokes, so no batch is being stored. The next owner reads these records again.
        forget_batch();
        uncommitted_.clear();
      }) {
  client_.subscribe(subscription.topics);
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
      const OwnedMessage message(rd_kafka_consumer_poll(client_.get(), count == 0 && !is_behind ? patience : 0));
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
  const rd_kafka_resp_err_t error = client_.commit(offsets, [] { return false; });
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
