#pragma once

#include <optional>
#include <thread>

#include "kafka/client.hpp"

namespace wadi::kafka {

/// Writes to one topic. A message is delivered once every replica that is in sync has it.
class Producer {
 public:
  /// Below the 100 MiB that a broker takes in one request.
  static constexpr std::size_t max_message_bytes = 90 << 20;

  /// Called once for each message, on any thread. After an error, the broker may have the message all the same.
  using Delivered = std::function<void(rd_kafka_resp_err_t error, std::int64_t offset)>;

  Producer(const Subscription& subscription, const std::string& topic);
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;

  /// What is not delivered by now fails.
  ~Producer();

  /// The `value` must last until `delivered` is called. Without one, the message is a tombstone.
  void send(std::int32_t partition, std::string_view key, std::optional<std::string_view> value, Delivered delivered);

  /// Why it can send no more; empty if all is well.
  [[nodiscard]] std::string fatal_error() const;

  /// Must come first. Creates the topic unless it exists, with the brokers' number of replicas. Returns how many
  /// partitions it has.
  int ensure_topic(int partitions, const Properties& config);

 private:
  [[nodiscard]] int count_partitions();
  void create_topic(int partitions, const Properties& config);

  std::string brokers_;
  std::string name_;
  Listener listener_;
  Owned<rd_kafka_t, rd_kafka_destroy> handle_;
  Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic_;
  std::jthread reporter_;
};

}  // namespace wadi::kafka
