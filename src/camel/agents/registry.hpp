#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "camel/owner.hpp"

namespace wadi::camel {

/// From best to worst.
enum class AgentStatus : std::uint8_t { Live, Stale, Dead, Shutdown };
inline constexpr std::array<std::string_view, 4> agent_status_names{"LIVE", "STALE", "DEAD", "SHUTDOWN"};
constexpr std::string_view name_of(AgentStatus status) { return agent_status_names.at(std::to_underlying(status)); }

struct AgentTimings {
  Millis heartbeat_interval = 0;
  /// Of silence.
  Millis stale_after = 0;
  /// Of being stale.
  Millis dead_after = 0;
};

struct Agent {
  struct Route {
    /// Empty until a heartbeat gives it.
    std::string state;
    Millis since = 0;
  };

  std::string instance;
  Owner owner;
  std::string version;
  std::map<std::string, Route> routes;
  AgentStatus status = AgentStatus::Live;
  /// When its process started, by its own clock; 0 if it did not say.
  Millis started_at = 0;
  Millis registered_at = 0;
  Millis last_heard = 0;
  /// Connected before the server started, and not heard from since. It is not listed, but it can still die.
  bool awaited = false;

  [[nodiscard]] bool is_connected() const { return status <= AgentStatus::Stale; }
};

struct AgentChange {
  Millis time = 0;
  std::string instance;
  Owner owner;
  std::string_view type;
  AgentStatus status = AgentStatus::Live;
  std::string version;
  std::string detail;
};

/// The agents and their states, in memory. A call that takes the time first lets the states catch up with it.
class AgentRegistry {
 public:
  /// `catch_up` has the other nodes' news adopted, and throws if it cannot.
  explicit AgentRegistry(
      const AgentTimings& timings, std::function<void()> catch_up = [] {})
      : timings_(timings), catch_up_(std::move(catch_up)) {}

  [[nodiscard]] const AgentTimings& timings() const { return timings_; }

  /// Returns the agent as it is now.
  Agent enrol(Agent agent, Millis time);

  /// Likewise. An unknown one is enrolled if its `owner` is given.
  std::optional<Agent> heartbeat(const std::string& instance, const std::optional<Owner>& owner,
                                 const std::map<std::string, std::string>& route_states, Millis time);

  /// Returns the agent, unless it is unknown.
  std::optional<Agent> deregister(const std::string& instance, Millis time);

  /// Takes in an agent as its last stored event left it, unless it has been heard from since.
  void restore(Agent agent, Millis time);

  /// Takes an agent as a node has recorded it, or forgets the instance.
  void adopt(const std::string& instance, std::optional<Agent> agent);

  /// Forgets an application's agents, or throws Fault::Conflict if one is live.
  void forget(const Owner& owner, Millis time);

  [[nodiscard]] std::vector<Agent> list(Millis time);

  /// Lets every agent's state catch up with the time.
  void tick(Millis time);

  /// Hands each change to `keep`, oldest first. Once that throws, the rest wait for the next call.
  void drain_changes(const std::function<void(const AgentChange&)>& keep);

 private:
  void age(Agent& agent, Millis time);
  void age_all(Millis time);
  void note(const Agent& agent, std::string_view type, Millis time, std::string detail = {});

  AgentTimings timings_;
  std::function<void()> catch_up_;
  std::mutex mutex_;
  std::map<std::string, Agent, std::less<>> agents_;
  std::deque<AgentChange> changes_;
};

}  // namespace wadi::camel
