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

class PartitionList {
 public:
  [[nodiscard]] rd_kafka_topic_partition_list_t* get() const { return list_.get(); }
  [[nodiscard]] std::span<rd_kafka_topic_partition_t> items() const {
    return {list_->elems, static_cast<std::size_t>(list_->cnt)};
  }
  void add(const std::string& topic, std::int32_t partition, std::int64_t offset = RD_KAFKA_OFFSET_INVALID) {
    rd_kafka_topic_partition_list_add(list_.get(), topic.c_str(), partition)->offset = offset;
  }

 private:
  std::unique_ptr<rd_kafka_topic_partition_list_t, void (*)(rd_kafka_topic_partition_list_t*)> list_{
      rd_kafka_topic_partition_list_new(0), rd_kafka_topic_partition_list_destroy};
};

/// A librdkafka consumer handle that commits nothing by itself. Its callbacks run on the thread that polls it.
class Client {
 public:
  /// Connects in the background. A property that is unknown, wrong or Wadi's own is a Fault::Invalid.
  explicit Client(const Subscription& subscription, std::function<void()> on_revoke = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Leaves the group, so that its partitions move at once; gives up after a few seconds if no broker answers.
  ~Client();

  [[nodiscard]] rd_kafka_t* get() const { return handle_; }

  /// What librdkafka last said about a connection; empty if it has said nothing since the last call.
  std::string take_connection_error() { return std::exchange(connection_error_, {}); }

 private:
  static void note_error(rd_kafka_t* handle, int code, const char* reason, void* self);
  static void rebalance(rd_kafka_t* handle, rd_kafka_resp_err_t event, rd_kafka_topic_partition_list_t* partitions,
                        void* self);

  std::function<void()> on_revoke_;
  std::string connection_error_;
  rd_kafka_t* handle_ = nullptr;
};

}  // namespace wadi::kafka
