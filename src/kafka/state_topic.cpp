#include "kafka/state_topic.hpp"

#include <spdlog/spdlog.h>

#include <future>

#include "base/error.hpp"
#include "base/periodic.hpp"

namespace wadi::kafka {
namespace {

constexpr std::chrono::seconds patience{10};

/// Only closed segments are compacted, and a starting node reads all the rest.
Properties topic_config() {
  return {{"cleanup.policy", "compact"}, {"flush.messages", "1"}, {"segment.bytes", std::to_string(16 << 20)}};
}

}  // namespace

StateTopic::StateTopic(const Subscription& subscription)
    : topic_(subscription.topics.front()),
      producer_(subscription, topic_),
      group_(subscription),
      reader_(subscription) {
  producer_.ensure_topic(1, topic_config());
  PartitionList start;
  start.add(topic_, 0, RD_KAFKA_OFFSET_BEGINNING);
  rd_kafka_assign(reader_.get(), start.get());
  follower_ = std::jthread(std::bind_front(&StateTopic::follow, this));
  patiently([this] { read_to_end(); });
  prober_ = run_periodically(second_ms, [this] {
    const std::scoped_lock lock(asking_);
    read_to_end();
  });
}

void StateTopic::put(std::string_view kind, std::string_view name, const json::value& value) {
  require_contact();
  const std::string text = json::serialize(value);
  const auto outcome = std::make_shared<std::promise<std::pair<rd_kafka_resp_err_t, std::int64_t>>>();
  producer_.send(0, fmt::format("{}/{}", kind, name),
                 value.is_null() ? std::nullopt : std::optional<std::string_view>(text),
                 [outcome](rd_kafka_resp_err_t error, std::int64_t offset) { outcome->set_value({error, offset}); });
  const auto [error, offset] = outcome->get_future().get();
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
    fail(error == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ? Fault::TooLarge : Fault::Unavailable,
         "cannot write to the Kafka topic {}: {}", topic_, rd_kafka_err2str(error));
  }
  // A message that the broker already had from an earlier try comes back without its offset.
  offset < 0 ? catch_up(now()) : await(offset + 1);
}

void StateTopic::catch_up(Millis time) {
  require_contact();
  const std::scoped_lock lock(asking_);
  require_contact();
  if (time >= complete_before_) read_to_end();
}

std::map<std::string, json::value> StateTopic::all(std::string_view kind) const {
  const std::scoped_lock lock(mutex_);
  const auto found = kinds_.find(kind);
  return found == kinds_.end() ? std::map<std::string, json::value>() : found->second.values;
}

void StateTopic::watch(std::string_view kind, Watcher watcher) {
  const std::scoped_lock lock(mutex_);
  Kind& watched = kinds_[std::string(kind)];
  if (watcher) {
    for (const auto& [name, value] : watched.values) watcher(name, value);
  }
  watched.watcher = std::move(watcher);
}

void StateTopic::follow(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const OwnedMessage message(rd_kafka_consumer_poll(reader_.get(), 100));
    if (!message) continue;
    const std::scoped_lock lock(mutex_);
    if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) position_ = message->offset;
    if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      apply(*message);
      position_ = message->offset + 1;
    }
    advanced_.notify_all();
  }
}

void StateTopic::apply(const rd_kafka_message_t& message) try {
  const std::string_view key(static_cast<const char*>(message.key), message.key_len);
  const std::size_t slash = key.find('/');
  const std::string name(key.substr(slash + 1));
  Kind& kind = kinds_[std::string(key.substr(0, slash))];
  const json::value value = message.payload == nullptr ? json::value() : json::parse(value_of(message));
  if (value.is_null()) {
    kind.values.erase(name);
  } else {
    kind.values[name] = value;
  }
  if (kind.watcher) kind.watcher(name, value);
} catch (const std::exception& error) {
  spdlog::error("message {} of the Kafka topic {} is skipped: {}", message.offset, topic_, error.what());
}

void StateTopic::read_to_end() try {
  const Millis began = now();
  await(group_.edges(RD_KAFKA_OFFSET_END).at({topic_, 0}));
  complete_before_ = began;
  const std::scoped_lock lock(mutex_);
  error_.clear();
} catch (const Error& error) {
  const std::scoped_lock lock(mutex_);
  error_ = error.what();
  throw;
}

void StateTopic::await(std::int64_t offset) {
  std::unique_lock lock(mutex_);
  while (position_ < offset) {
    if (!advanced_.wait_for(lock, patience, [&, before = position_] { return position_ != before; })) {
      fail(Fault::Unavailable, "the Kafka topic {} cannot be read to its end", topic_);
    }
  }
}

void StateTopic::require_contact() const {
  const std::scoped_lock lock(mutex_);
  if (!error_.empty()) throw Error(Fault::Unavailable, error_);
}

}  // namespace wadi::kafka
