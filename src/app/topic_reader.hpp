#pragma once

#include "kafka/consumer.hpp"
#include "kafka/lag_monitor.hpp"
#include "landing/writer.hpp"

namespace wadi::app {

struct FeedStatus {
  std::string name;
  landing::Tally tally;
  std::uint64_t waiting = 0;
  Millis lag = 0;
};

/// Lands Kafka topics as the one feed of `destination`, for as long as it lives.
class TopicReader {
 public:
  TopicReader(const kafka::Subscription& subscription, const kafka::Consumer::Options& options,
              kafka::Consumer::Decode decode, const landing::Writer::Destination& destination,
              prometheus::Registry& metrics)
      : feed_(*destination.feeds.front()),
        consumer_(subscription, options, std::move(decode)),
        monitor_(subscription),
        writer_(consumer_, destination, metrics) {}

  /// What waits is the group's lag, in messages.
  [[nodiscard]] FeedStatus status() const {
    const auto consumed = consumer_.status();
    const auto lag = monitor_.lag();
    const Millis behind = std::max<Millis>(0, now() - std::max(lag.level_at, consumed.stored_until));
    return {.name = feed_.name(),
            .tally = consumed.tallies.at(feed_.id()),
            .waiting = static_cast<std::uint64_t>(lag.messages),
            .lag = lag.messages > 0 ? behind : 0};
  }

  /// Why messages are not being stored; empty if all is well.
  [[nodiscard]] std::string problem() const {
    for (std::string error : {writer_.last_error(), monitor_.lag().error, consumer_.status().error}) {
      if (!error.empty()) return error;
    }
    return "";
  }

 private:
  const landing::Feed& feed_;
  kafka::Consumer consumer_;
  kafka::LagMonitor monitor_;
  landing::Writer writer_;
};

}  // namespace wadi::app
