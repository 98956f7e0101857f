#include "kafka/lag_monitor.hpp"

#include "base/error.hpp"
#include "base/periodic.hpp"

namespace wadi::kafka {

LagMonitor::LagMonitor(const Subscription& subscription)
    : group_(subscription), thread_(run_periodically(second_ms, [this] { update(); })) {}

LagMonitor::Lag LagMonitor::lag() const {
  const std::scoped_lock lock(mutex_);
  return lag_;
}

void LagMonitor::update() {
  try {
    const std::int64_t messages = group_.lag();
    const std::scoped_lock lock(mutex_);
    lag_ = {.messages = messages, .level_at = messages == 0 ? now() : lag_.level_at};
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    lag_.error = error.what();
    throw;
  }
}

}  // namespace wadi::kafka
