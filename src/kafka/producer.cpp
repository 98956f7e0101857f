#include "kafka/producer.hpp"

#include <array>

#include "base/error.hpp"
#include "base/periodic.hpp"

namespace wadi::kafka {
namespace {

constexpr int delivery_patience_ms = 10'000;

Properties producer_properties(const Subscription& subscription) {
  Properties all = subscription.properties;
  for (const char* name : {"acks", "request.required.acks", "enable.idempotence", "transactional.id"}) {
    if (all.contains(name)) fail(Fault::Invalid, "kafka.properties: remove {}; a 202 rests on Wadi's own choice", name);
  }
  all.insert({{"bootstrap.servers", subscription.brokers},
              {"client.id", "wadi"},
              // A topic that a broker made by itself would have the wrong settings.
              {"allow.auto.create.topics", "false"},
              {"enable.idempotence", "true"},
              {"message.timeout.ms", std::to_string(delivery_patience_ms)},
              {"message.max.bytes", std::to_string(Producer::max_message_bytes)},
              {"compression.type", "lz4"},
              {"linger.ms", "0"},
              {"socket.nagle.disable", "true"},
              {"queue.buffering.max.kbytes", "262144"},
              {"reconnect.backoff.max.ms", "2000"}});
  return all;
}

void report(rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* /*opaque*/) {
  const std::unique_ptr<Producer::Delivered> delivered(static_cast<Producer::Delivered*>(message->_private));
  (*delivered)(message->err, message->offset);
}

}  // namespace

Producer::Producer(const Subscription& subscription, const std::string& topic)
    : brokers_(subscription.brokers),
      name_(topic),
      handle_(open_handle(RD_KAFKA_PRODUCER, producer_properties(subscription), listener_,
                          [](rd_kafka_conf_t* config) { rd_kafka_conf_set_dr_msg_cb(config, report); })),
      topic_(rd_kafka_topic_new(handle_.get(), topic.c_str(), nullptr)) {
  if (!topic_) fail(Fault::Invalid, "'{}' is not a topic's name", topic);
}

Producer::~Producer() {
  reporter_.request_stop();
  rd_kafka_yield(handle_.get());
  reporter_ = {};
  rd_kafka_purge(handle_.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  rd_kafka_flush(handle_.get(), delivery_patience_ms);
}

void Producer::send(std::int32_t partition, std::string_view key, std::optional<std::string_view> value,
                    Delivered delivered) {
  auto pending = std::make_unique<Delivered>(std::move(delivered));
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): without a flag, it neither writes nor frees
  void* payload = value ? const_cast<char*>(value->data()) : nullptr;
  if (rd_kafka_produce(topic_.get(), partition, 0, payload, value ? value->size() : 0,
                       key.empty() ? nullptr : key.data(), key.size(), pending.get()) == 0) {
    std::ignore = pending.release();
    return;
  }
  (*pending)(rd_kafka_last_error(), RD_KAFKA_OFFSET_INVALID);
}

std::string Producer::fatal_error() const {
  std::array<char, 512> reason{};
  if (rd_kafka_fatal_error(handle_.get(), reason.data(), reason.size()) == RD_KAFKA_RESP_ERR_NO_ERROR) return "";
  return fmt::format("Kafka takes no more from this node, so restart it: {}", reason.data());
}

int Producer::ensure_topic(int partitions, const Properties& config) {
  int found = count_partitions();
  if (found == 0) create_topic(partitions, config);
  for (const Millis deadline = now() + delivery_patience_ms; found == 0; found = count_partitions()) {
    if (now() > deadline) fail(Fault::Unavailable, "the new Kafka topic {} does not appear", name_);
    pause({}, 10);
  }
  // Until now, this thread had the connection's errors to itself.
  reporter_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) rd_kafka_poll(handle_.get(), 500);
  });
  return found;
}

int Producer::count_partitions() {
  const rd_kafka_metadata_t* answer = nullptr;
  if (const auto error =
          rd_kafka_metadata(handle_.get(), /*all_topics=*/0, topic_.get(), &answer, delivery_patience_ms)) {
    rd_kafka_poll(handle_.get(), 0);
    fail(Fault::Unavailable, "cannot use Kafka at {}: {}", brokers_,
         listener_.connection_error.empty() ? rd_kafka_err2str(error) : listener_.connection_error);
  }
  const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> owner(answer);
  const rd_kafka_resp_err_t error = answer->topics->err;
  if (error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART || error == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE) return 0;
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR) {
    fail(Fault::Invalid, "cannot use the Kafka topic {}: {}", name_, rd_kafka_err2str(error));
  }
  return answer->topics->partition_cnt;
}

void Producer::create_topic(int partitions, const Properties& config) {
  const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> topic(
      rd_kafka_NewTopic_new(name_.c_str(), partitions, /*replication_factor=*/-1, nullptr, 0));
  for (const auto& [name, value] : config) rd_kafka_NewTopic_set_config(topic.get(), name.c_str(), value.c_str());
  const Queue answers(rd_kafka_queue_new(handle_.get()));
  std::array topics{topic.get()};
  rd_kafka_CreateTopics(handle_.get(), topics.data(), topics.size(), nullptr, answers.get());
  const Event answer(rd_kafka_queue_poll(answers.get(), -1));
  const char* reason = rd_kafka_event_error_string(answer.get());
  if (rd_kafka_event_error(answer.get()) == RD_KAFKA_RESP_ERR_NO_ERROR) {
    std::size_t count = 0;
    const auto* result = *rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(answer.get()), &count);
    const rd_kafka_resp_err_t error = rd_kafka_topic_result_error(result);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR || error == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) return;
    reason = rd_kafka_err2str(error);
  }
  fail(Fault::Unavailable, "cannot create the Kafka topic {}: {}; create it as docs/nodes.md says", name_, reason);
}

}  // namespace wadi::kafka
