#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/time.hpp"

namespace wadi::landing {

/// Small values that every node has in memory, each under a kind and a name. The last write wins, and a null value
/// removes one. Whatever waits for the other nodes' writes throws Fault::Unavailable if they cannot be had.
class SharedState {
 public:
  using Watcher = std::function<void(const std::string& name, const json::value& value)>;

  /// The time for a write to reach the nodes that do not ask for it, such as while they check a token.
  static constexpr Millis spreading_time = 100;

  virtual ~SharedState() = default;

  /// Returns once it is durable, and this node's watchers have seen it.
  virtual void put(std::string_view kind, std::string_view name, const json::value& value) = 0;

  /// Returns once this node has every write that was complete at `time`, which must not be in the future.
  virtual void catch_up(Millis time) = 0;

  [[nodiscard]] virtual std::map<std::string, json::value> all(std::string_view kind) const = 0;

  /// Tells the kind's one watcher of the values so far, and then of each write, on another thread. The watcher must not
  /// call this object. An empty one ends the watch.
  virtual void watch(std::string_view kind, Watcher watcher) = 0;
};

/// Watches a kind for as long as it lives. Without a state, it does nothing.
class Watch {
 public:
  Watch(SharedState* state, std::string_view kind, SharedState::Watcher watcher) : state_(state), kind_(kind) {
    if (state_ != nullptr) state_->watch(kind_, std::move(watcher));
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() {
    if (state_ != nullptr) state_->watch(kind_, {});
  }

 private:
  SharedState* state_;
  std::string_view kind_;
};

}  // namespace wadi::landing
