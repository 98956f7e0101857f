#pragma once

#include <condition_variable>
#include <mutex>

#include "kafka/group.hpp"
#include "kafka/producer.hpp"
#include "landing/shared_state.hpp"

namespace wadi::kafka {

/// The nodes' shared state as a compacted topic of one partition, which each of them reads whole and then follows.
class StateTopic final : public landing::SharedState {
 public:
  /// Creates the topic if need be, and returns once it is read: a node that does not know the tokens must not serve.
  explicit StateTopic(const Subscription& subscription);

  void put(std::string_view kind, std::string_view name, const json::value& value) override;
  void catch_up(Millis time) override;
  [[nodiscard]] std::map<std::string, json::value> all(std::string_view kind) const override;
  void watch(std::string_view kind, Watcher watcher) override;

 private:
  struct Kind {
    std::map<std::string, json::value> values;
    Watcher watcher;
  };

  void follow(const std::stop_token& stop);
  void apply(const rd_kafka_message_t& message);
  void read_to_end();
  void await(std::int64_t offset);
  void require_contact() const;

  const std::string topic_;
  Producer producer_;

  /// Held while the brokers are asked where the topic ends.
  std::mutex asking_;
  Group group_;
  /// Every write that was complete before this is here.
  Millis complete_before_ = 0;

  mutable std::mutex mutex_;
  std::map<std::string, Kind, std::less<>> kinds_;
  std::int64_t position_ = 0;
  std::condition_variable advanced_;
  /// While the brokers are away, requests fail at once and only `prober_` waits for them.
  std::string error_;

  Client reader_;
  std::jthread follower_;
  std::jthread prober_;
};

}  // namespace wadi::kafka
