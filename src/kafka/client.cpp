#include "kafka/client.hpp"

#include <spdlog/spdlog.h>
#include <syslog.h>

#include <array>
#include <chrono>

#include "base/error.hpp"

namespace wadi::kafka {
namespace {

constexpr std::chrono::seconds closing_patience{3};

/// That no record is lost rests on these. With an eager assignor every rebalance revokes all partitions, and each is
/// then read again from its committed offset.
Properties fixed_properties() {
  return {{"enable.auto.commit", "false"},
          {"enable.auto.offset.store", "false"},
          {"enable.partition.eof", "true"},
          {"partition.assignment.strategy", "range,roundrobin"}};
}

Properties properties_of(const Subscription& subscription) {
  Properties all = fixed_properties();
  for (const auto& [name, value] : subscription.properties) {
    if (name == "group.protocol" || !all.emplace(name, value).second) {
      fail(Fault::Invalid, "kafka.properties: remove {}; Wadi decides how partitions move and offsets are committed",
           name);
    }
  }
  all.insert({{"bootstrap.servers", subscription.brokers},
              {"group.id", subscription.group},
              {"client.id", "wadi"},
              {"auto.offset.reset", "earliest"},
              {"topic.metadata.refresh.interval.ms", "10000"},
              {"reconnect.backoff.max.ms", "2000"},
              // Fetching rests for up to a second whenever this queue is full, so it must hold a second's work.
              {"queued.min.messages", "1000000"},
              {"queued.max.messages.kbytes", "131072"}});
  return all;
}

/// Failed connections are repeated without end; the lag monitor reports them, once.
void log_line(const rd_kafka_t* /*handle*/, int level, const char* facility, const char* message) {
  if (std::string_view(facility) == "FAIL") return;
  spdlog::log(level <= LOG_WARNING ? spdlog::level::warn : spdlog::level::info, "Kafka: {}", message);
}

}  // namespace

Client::Client(const Subscription& subscription, std::function<void()> on_revoke) : on_revoke_(std::move(on_revoke)) {
  std::unique_ptr<rd_kafka_conf_t, void (*)(rd_kafka_conf_t*)> config(rd_kafka_conf_new(), rd_kafka_conf_destroy);
  std::array<char, 512> reason{};
  for (const auto& [name, value] : properties_of(subscription)) {
    if (rd_kafka_conf_set(config.get(), name.c_str(), value.c_str(), reason.data(), reason.size()) !=
        RD_KAFKA_CONF_OK) {
      fail(Fault::Invalid, "kafka.properties: {}", reason.data());
    }
  }
  rd_kafka_conf_set_opaque(config.get(), this);
  rd_kafka_conf_set_log_cb(config.get(), log_line);
  rd_kafka_conf_set_error_cb(config.get(), note_error);
  rd_kafka_conf_set_rebalance_cb(config.get(), rebalance);
  handle_ = rd_kafka_new(RD_KAFKA_CONSUMER, config.get(), reason.data(), reason.size());
  if (handle_ == nullptr) fail(Fault::Invalid, "kafka.properties: {}", reason.data());
  std::ignore = config.release();
  rd_kafka_poll_set_consumer(handle_);
}

Client::~Client() {
  on_revoke_ = {};
  rd_kafka_queue_t* events = rd_kafka_queue_new(handle_);
  if (rd_kafka_error_t* error = rd_kafka_consumer_close_queue(handle_, events)) rd_kafka_error_destroy(error);
  const auto deadline = std::chrono::steady_clock::now() + closing_patience;
  while (rd_kafka_consumer_closed(handle_) == 0) {
    // Destroying the handle would wait for the broker too, so it is left to the end of the process.
    if (std::chrono::steady_clock::now() > deadline) return;
    // Messages that were fetched and not read come this way too.
    if (rd_kafka_message_t* message = rd_kafka_consume_queue(events, 20)) rd_kafka_message_destroy(message);
  }
  rd_kafka_queue_destroy(events);
  rd_kafka_destroy(handle_);
}

void Client::note_error(rd_kafka_t* /*handle*/, int code, const char* reason, void* self) {
  // This one only sums up the others, which name the cause.
  if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) static_cast<Client*>(self)->connection_error_ = reason;
}

void Client::rebalance(rd_kafka_t* handle, rd_kafka_resp_err_t event, rd_kafka_topic_partition_list_t* partitions,
                       void* self) {
  if (event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS) {
    spdlog::info("Kafka: reading {} partitions", partitions->cnt);
    rd_kafka_assign(handle, partitions);
    return;
  }
  if (const auto& on_revoke = static_cast<Client*>(self)->on_revoke_) on_revoke();
  rd_kafka_assign(handle, nullptr);
}

}  // namespace wadi::kafka
