#include "camel/agents/registry.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace wadi::camel {
namespace {

/// Gone agents stay listed this long. Their events stay for the retention.
constexpr Millis listed_when_gone = day_ms;
constexpr std::size_t max_agents = 100'000;
constexpr std::size_t max_waiting_changes = 100'000;

/// Each new route has the whole list written to disk again.
void check_routes(const Agent& agent, const std::map<std::string, std::string>& reported = {}) {
  constexpr std::size_t max_routes = 20'000;
  constexpr std::size_t max_bytes = 2 << 20;
  std::size_t routes = agent.routes.size();
  std::size_t bytes = 0;
  for (const auto& [route, known] : agent.routes) bytes += route.size();
  for (const auto& [route, state] : reported) {
    if (agent.routes.contains(route)) continue;
    ++routes;
    bytes += route.size();
  }
  if (routes > max_routes || bytes > max_bytes) {
    fail(Fault::TooLarge, "an agent may have {} routes, whose ids take {} MiB", max_routes, max_bytes >> 20);
  }
}

}  // namespace

Agent AgentRegistry::enrol(Agent agent, Millis time) {
  check_routes(agent);
  const std::scoped_lock lock(mutex_);
  if (const auto known = agents_.find(agent.instance); known != agents_.end()) {
    Agent& before = known->second;
    age(before, time);
    if (before.is_connected() && before.started_at != 0 && agent.started_at > before.started_at) {
      before.status = AgentStatus::Dead;
      note(before, "WENT_DEAD", std::min(time, agent.started_at) - 1, "a new process has taken its id");
    }
  } else if (agents_.size() >= max_agents) {
    fail(Fault::Unavailable, "{} agents are registered, which is the limit", max_agents);
  }
  agent.registered_at = agent.last_heard = time;
  for (auto& [id, route] : agent.routes) route.since = time;
  note(agent, "REGISTERED", time);
  return agents_[agent.instance] = agent;
}

std::optional<Agent> AgentRegistry::heartbeat(const std::string& instance, const std::optional<Owner>& owner,
                                              const std::map<std::string, std::string>& route_states, Millis time) {
  std::unique_lock lock(mutex_);
  const auto found = agents_.find(instance);
  if (found == agents_.end() || found->second.status == AgentStatus::Shutdown) {
    if (!owner) return std::nullopt;
    lock.unlock();
    Agent agent{.instance = instance, .owner = *owner};
    for (const auto& [route, state] : route_states) agent.routes[route].state = state;
    return enrol(std::move(agent), time);
  }
  Agent& agent = found->second;
  check_routes(agent, route_states);
  age(agent, time);
  agent.last_heard = time;
  agent.awaited = false;
  if (std::exchange(agent.status, AgentStatus::Live) != AgentStatus::Live) note(agent, "RECOVERED", time);
  for (const auto& [route, state] : route_states) {
    Agent::Route& known = agent.routes.try_emplace(route, Agent::Route{.since = time}).first->second;
    const std::string before = std::exchange(known.state, state);
    if (!before.empty() && before != state) {
      note(agent, "ROUTE_STATE_CHANGED", time, fmt::format("{}: {} to {}", route, before, state));
    }
  }
  return agent;
}

std::optional<Agent> AgentRegistry::deregister(const std::string& instance, Millis time) {
  const std::scoped_lock lock(mutex_);
  const auto found = agents_.find(instance);
  if (found == agents_.end()) return std::nullopt;
  Agent& agent = found->second;
  age(agent, time);
  agent.last_heard = time;
  agent.awaited = false;
  if (std::exchange(agent.status, AgentStatus::Shutdown) != AgentStatus::Shutdown) note(agent, "DEREGISTERED", time);
  return agent;
}

void AgentRegistry::restore(Agent agent, Millis time) {
  // It could not report while the server was down, so its silence counts from now.
  agent.awaited = agent.is_connected();
  if (agent.awaited) agent.last_heard = time;
  const std::scoped_lock lock(mutex_);
  agents_.try_emplace(agent.instance, agent);
}

void AgentRegistry::adopt(const std::string& instance, std::optional<Agent> agent) {
  const std::scoped_lock lock(mutex_);
  if (agent) {
    agents_[instance] = std::move(*agent);
  } else {
    agents_.erase(instance);
    std::erase_if(changes_, [&](const AgentChange& change) { return change.instance == instance; });
  }
}

void AgentRegistry::forget(const Owner& owner, Millis time) {
  catch_up_();
  const std::scoped_lock lock(mutex_);
  age_all(time);
  for (const auto& [instance, agent] : agents_) {
    if (agent.owner == owner && agent.status == AgentStatus::Live && !agent.awaited) {
      fail(Fault::Conflict, "application {} has the live agent {}; stop it first", owner.application, instance);
    }
  }
  std::erase_if(agents_, [&](const auto& entry) { return entry.second.owner == owner; });
  std::erase_if(changes_, [&](const AgentChange& change) { return change.owner == owner; });
}

std::vector<Agent> AgentRegistry::list(Millis time) {
  try {
    tick(time);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // Without the other nodes' news, silence means nothing, and the states stay as they were.
  }
  const std::scoped_lock lock(mutex_);
  std::vector<Agent> agents;
  for (const auto& [instance, agent] : agents_) {
    if (!agent.awaited) agents.push_back(agent);
  }
  return agents;
}

void AgentRegistry::tick(Millis time) {
  catch_up_();
  const std::scoped_lock lock(mutex_);
  age_all(time);
}

void AgentRegistry::drain_changes(const std::function<void(const AgentChange&)>& keep) {
  const std::scoped_lock lock(mutex_);
  for (; !changes_.empty(); changes_.pop_front()) keep(changes_.front());
}

void AgentRegistry::age(Agent& agent, Millis time) {
  const Millis stale_at = agent.last_heard + timings_.stale_after;
  const Millis dead_at = stale_at + timings_.dead_after;
  if (agent.status == AgentStatus::Live && time >= stale_at) {
    agent.status = AgentStatus::Stale;
    agent.awaited = false;
    note(agent, "WENT_STALE", stale_at);
  }
  if (agent.status == AgentStatus::Stale && time >= dead_at) {
    agent.status = AgentStatus::Dead;
    agent.awaited = false;
    note(agent, "WENT_DEAD", dead_at);
  }
}

void AgentRegistry::age_all(Millis time) {
  for (auto& [instance, agent] : agents_) age(agent, time);
  std::erase_if(agents_, [&](const auto& entry) {
    return !entry.second.is_connected() && entry.second.last_heard < time - listed_when_gone;
  });
}

void AgentRegistry::note(const Agent& agent, std::string_view type, Millis time, std::string detail) {
  if (changes_.size() == max_waiting_changes) changes_.pop_front();
  changes_.push_back({time, agent.instance, agent.owner, type, agent.status, agent.version, std::move(detail)});
}

}  // namespace wadi::camel
