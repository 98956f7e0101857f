#pragma once

#include <thread>

#include "kafka/client.hpp"

namespace wadi::kafka {

/// Held by the one member of a group that owns the one partition of a topic. It lapses briefly when others join or
/// leave.
class Lease {
 public:
  /// Both run on its own thread. No other member gains the lease until `on_loss` returns, unless this one's session has
  /// timed out. `on_gain` is called again if it throws, and `on_loss` at destruction too.
  Lease(const Subscription& subscription, std::function<void()> on_gain, std::function<void()> on_loss);

 private:
  void keep(const std::stop_token& stop);
  void give_up();

  std::function<void()> on_gain_;
  std::function<void()> on_loss_;
  bool is_held_ = false;
  Client client_;
  std::jthread thread_;
};

}  // namespace wadi::kafka
