#pragma once

#include <librdkafka/rdkafka.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace wadi::kafka {

using Properties = std::map<std::string, std::string>;

/// What a consumer group reads, and how it reaches the brokers.
struct Subscription {
  std::string brokers;
  /// The user's settings for librdkafka, such as SASL and TLS. `group.id` among them overrides `group`.
  Properties properties;
  std::string group;
  std::vector<std::string> topics;
};

template <typename Type, void (*Destroy)(Type*)>
struct Destroyer {
  void operator()(Type* object) const { Destroy(object); }
};
template <typename Type, void (*Destroy)(Type*)>
using Owned = std::unique_ptr<Type, Destroyer<Type, Destroy>>;
using OwnedMessage = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;

inline std::string_view value_of(const rd_kafka_message_t& message) {
  return {static_cast<const char*>(message.payload), message.len};
}

/// What a group keeps for a partition.
struct Commit {
  std::int64_t offset = RD_KAFKA_OFFSET_INVALID;
  std::string metadata;

  static Commit of(const rd_kafka_topic_partition_t& item) {
    return {item.offset, std::string(std::string_view(static_cast<const char*>(item.metadata), item.metadata_size))};
  }
};

class PartitionList {
 public:
  [[nodiscard]] rd_kafka_topic_partition_list_t* get() const { return list_.get(); }
  [[nodiscard]] std::span<rd_kafka_topic_partition_t> items() const {
    return {list_->elems, static_cast<std::size_t>(list_->cnt)};
  }
  void add(const std::string& topic, std::int32_t partition, std::int64_t offset = RD_KAFKA_OFFSET_INVALID) {
    rd_kafka_topic_partition_list_add(list_.get(), topic.c_str(), partition)->offset = offset;
  }
  void add(const std::string& topic, std::int32_t partition, const Commit& commit);

 private:
  std::unique_ptr<rd_kafka_topic_partition_list_t, void (*)(rd_kafka_topic_partition_list_t*)> list_{
      rd_kafka_topic_partition_list_new(0), rd_kafka_topic_partition_list_destroy};
};

/// What a handle's callbacks reach, on the thread that polls it.
struct Listener {
  std::function<void()> on_revoke;
  /// What librdkafka last said about a connection.
  std::string connection_error;
};

/// Connects in the background. A property that is unknown or wrong is a Fault::Invalid.
rd_kafka_t* open_handle(rd_kafka_type_t type, const Properties& properties, Listener& listener,
                        const std::function<void(rd_kafka_conf_t*)>& configure);

/// The group has moved on without this member, which will hear of it at its next poll.
bool is_rebalance(rd_kafka_resp_err_t error);

/// For start-up: repeats `ask` for a while if it is Fault::Unavailable, as new topics and groups are at first.
void patiently(const std::function<void()>& ask);

/// A librdkafka consumer handle that commits nothing by itself. Its callbacks run on the thread that polls it.
class Client {
 public:
  /// Connects in the background. A property that is unknown, wrong or Wadi's own is a Fault::Invalid.
  explicit Client(const Subscription& subscription, std::function<void()> on_revoke = {},
                  const Properties& overrides = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Leaves the group, so that its partitions move at once; gives up after a few seconds if no broker answers.
  ~Client();

  [[nodiscard]] rd_kafka_t* get() const { return handle_; }

  void subscribe(const std::vector<std::string>& topics);

  /// The partitions that it owns.
  [[nodiscard]] std::vector<std::int32_t> assignment() const;

  /// Waits for the answer for a few seconds, and again whenever `keeps_waiting`.
  rd_kafka_resp_err_t commit(const PartitionList& offsets, const std::function<bool()>& keeps_waiting);

  /// What librdkafka last said about a connection; empty if it has said nothing since the last call.
  std::string take_connection_error() { return std::exchange(listener_.connection_error, {}); }

 private:
  static void rebalance(rd_kafka_t* handle, rd_kafka_resp_err_t event, rd_kafka_topic_partition_list_t* partitions,
                        void* listener);

  Listener listener_;
  rd_kafka_t* handle_ = nullptr;
};

}  // namespace wadi::kafka
