#include "kafka/lease.hpp"

#include <spdlog/spdlog.h>

#include "base/time.hpp"

namespace wadi::kafka {

// The range assignor favours the lowest client id, which is the oldest member's. The sticky one would spare it the
// pause at each rebalance, but in librdkafka 2.0 that aborts a process that closes while it joins.
Lease::Lease(const Subscription& subscription, std::function<void()> on_gain, std::function<void()> on_loss)
    : on_gain_(std::move(on_gain)),
      on_loss_(std::move(on_loss)),
      client_(subscription, [this] { give_up(); },
              {{"client.id", fmt::format("wadi-{}", now())}, {"auto.offset.reset", "latest"}}) {
  client_.subscribe(subscription.topics);
  thread_ = std::jthread(std::bind_front(&Lease::keep, this));
}

void Lease::keep(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const OwnedMessage unused(rd_kafka_consumer_poll(client_.get(), 100));
    if (is_held_ || client_.assignment().empty()) continue;
    try {
      on_gain_();
      is_held_ = true;
    } catch (const std::exception& error) {
      spdlog::debug("the lease is not used yet: {}", error.what());
    }
  }
  give_up();
}

void Lease::give_up() {
  if (std::exchange(is_held_, false)) on_loss_();
}

}  // namespace wadi::kafka
