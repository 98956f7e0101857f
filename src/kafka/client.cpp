#include "kafka/client.hpp"

#include <spdlog/spdlog.h>
#include <syslog.h>

#include <array>
#include <chrono>
#include <cstring>

#include "base/error.hpp"
#include "base/periodic.hpp"

namespace wadi::kafka {
namespace {

constexpr std::chrono::seconds closing_patience{3};
constexpr Millis commit_patience = 3 * second_ms;
constexpr Millis starting_patience = 30 * second_ms;

/// That no record is lost rests on these. With an eager assignor every rebalance revokes all partitions, and each is
/// then read again from its committed offset.
Properties fixed_properties() {
  return {{"enable.auto.commit", "false"},
          {"enable.auto.offset.store", "false"},
          {"enable.partition.eof", "true"},
          {"partition.assignment.strategy", "range,roundrobin"}};
}

Properties properties_of(const Subscription& subscription, const Properties& overrides) {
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
  for (const auto& [name, value] : overrides) all[name] = value;
  return all;
}

/// Failed connections are repeated without end; the lag monitor reports them, once. Producers and
/// consumers share their properties, so each ignores some.
void log_line(const rd_kafka_t* /*handle*/, int level, const char* facility, const char* message) {
  if (std::string_view(facility) == "FAIL" || std::string_view(facility) == "CONFWARN") return;
  spdlog::log(level <= LOG_WARNING ? spdlog::level::warn : spdlog::level::info, "Kafka: {}", message);
}

void note_error(rd_kafka_t* /*handle*/, int code, const char* reason, void* listener) {
  // This one only sums up the others, which name the cause.
  if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) static_cast<Listener*>(listener)->connection_error = reason;
}

}  // namespace

void PartitionList::add(const std::string& topic, std::int32_t partition, const Commit& commit) {
  add(topic, partition, commit.offset);
  rd_kafka_topic_partition_t& item = items().back();
  item.metadata_size = commit.metadata.size();
  item.metadata =
      std::memcpy(rd_kafka_mem_malloc(nullptr, item.metadata_size), commit.metadata.data(), item.metadata_size);
}

rd_kafka_t* open_handle(rd_kafka_type_t type, const Properties& properties, Listener& listener,
                        const std::function<void(rd_kafka_conf_t*)>& configure) {
  Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> config(rd_kafka_conf_new());
  std::array<char, 512> reason{};
  for (const auto& [name, value] : properties) {
    if (rd_kafka_conf_set(config.get(), name.c_str(), value.c_str(), reason.data(), reason.size()) !=
        RD_KAFKA_CONF_OK) {
      fail(Fault::Invalid, "kafka.properties: {}", reason.data());
    }
  }
  rd_kafka_conf_set_opaque(config.get(), &listener);
  rd_kafka_conf_set_log_cb(config.get(), log_line);
  rd_kafka_conf_set_error_cb(config.get(), note_error);
  configure(config.get());
  rd_kafka_t* handle = rd_kafka_new(type, config.get(), reason.data(), reason.size());
  if (handle == nullptr) fail(Fault::Invalid, "kafka.properties: {}", reason.data());
  std::ignore = config.release();
  return handle;
}

bool is_rebalance(rd_kafka_resp_err_t error) {
  return error == RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS || error == RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION ||
         error == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID || error == RD_KAFKA_RESP_ERR__ASSIGNMENT_LOST;
}

void patiently(const std::function<void()>& ask) {
  for (const Millis deadline = now() + starting_patience;; pause({}, 50)) {
    try {
      ask();
      return;
    } catch (const Error& error) {
      if (error.fault() != Fault::Unavailable || now() > deadline) throw;
    }
  }
}

Client::Client(const Subscription& subscription, std::function<void()> on_revoke, const Properties& overrides)
    : listener_{.on_revoke = std::move(on_revoke)},
      handle_(open_handle(RD_KAFKA_CONSUMER, properties_of(subscription, overrides), listener_,
                          [](rd_kafka_conf_t* config) { rd_kafka_conf_set_rebalance_cb(config, rebalance); })) {
  rd_kafka_poll_set_consumer(handle_);
}

Client::~Client() {
  listener_.on_revoke = {};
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

void Client::subscribe(const std::vector<std::string>& topics) {
  PartitionList list;
  for (const std::string& topic : topics) list.add(topic, RD_KAFKA_PARTITION_UA);
  if (const auto error = rd_kafka_subscribe(handle_, list.get())) {
    fail(Fault::Invalid, "cannot subscribe to {}: {}", fmt::join(topics, ", "), rd_kafka_err2str(error));
  }
}

std::vector<std::int32_t> Client::assignment() const {
  rd_kafka_topic_partition_list_t* list = nullptr;
  if (rd_kafka_assignment(handle_, &list) != RD_KAFKA_RESP_ERR_NO_ERROR) return {};
  const Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy> owner(list);
  std::vector<std::int32_t> partitions;
  for (const auto& item : std::span(list->elems, list->cnt)) partitions.push_back(item.partition);
  return partitions;
}

rd_kafka_resp_err_t Client::commit(const PartitionList& offsets, const std::function<bool()>& keeps_waiting) {
  const Queue answers(rd_kafka_queue_new(handle_));
  if (const auto error = rd_kafka_commit_queue(handle_, offsets.get(), answers.get(), nullptr, nullptr)) return error;
  while (true) {
    if (const Event answer{rd_kafka_queue_poll(answers.get(), commit_patience)})
      return rd_kafka_event_error(answer.get());
    if (!keeps_waiting()) return RD_KAFKA_RESP_ERR__TIMED_OUT;
  }
}

void Client::rebalance(rd_kafka_t* handle, rd_kafka_resp_err_t event, rd_kafka_topic_partition_list_t* partitions,
                       void* listener) {
  const bool gains = event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
  if (const auto& on_revoke = static_cast<Listener*>(listener)->on_revoke; on_revoke && !gains) on_revoke();
  if (gains && partitions->cnt > 0)
    spdlog::info("Kafka: reading {} partitions of {}", partitions->cnt, partitions->elems->topic);
  rd_kafka_assign(handle, gains ? partitions : nullptr);
}

}  // namespace wadi::kafka
