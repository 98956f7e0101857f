#include "camel/agents/agents.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <functional>

namespace wadi::camel {
namespace {

constexpr std::string_view shared_kind = "agent";
constexpr Millis shared_when_gone = 30 * day_ms;

AgentStatus status_named(const json::value& name) {
  return static_cast<AgentStatus>(std::ranges::find(agent_status_names, text_of(name)) - agent_status_names.begin());
}

json::object shared_form(const Agent& agent) {
  json::object routes;
  for (const auto& [id, route] : agent.routes)
    routes[id] = json::object{{"state", route.state}, {"since", route.since}};
  return {{"environment", agent.owner.environment},
          {"application", agent.owner.application},
          {"version", agent.version},
          {"routes", std::move(routes)},
          {"status", name_of(agent.status)},
          {"startedAt", agent.started_at},
          {"registeredAt", agent.registered_at},
          {"lastHeard", agent.last_heard}};
}

Agent read_shared(const std::string& instance, const json::value& recorded) {
  Agent agent{.instance = instance,
              .owner = {text_of(recorded.at("environment")), text_of(recorded.at("application"))},
              .version = text_of(recorded.at("version")),
              .status = status_named(recorded.at("status")),
              .started_at = integer_of(recorded.at("startedAt")),
              .registered_at = integer_of(recorded.at("registeredAt")),
              .last_heard = integer_of(recorded.at("lastHeard"))};
  for (const auto& route : recorded.at("routes").as_object()) {
    agent.routes[route.key()] = {text_of(route.value().at("state")), integer_of(route.value().at("since"))};
  }
  return agent;
}

}  // namespace

Agents::Agents(const AgentTimings& timings, const std::filesystem::path& data_directory, landing::Log& log,
               landing::SharedState* shared, const Feeds& feeds)
    : registry_(timings, [this] { catch_up(); }),
      roster_(data_directory / "agents", shared),
      log_(log),
      shared_(shared),
      feeds_(feeds),
      watch_(shared, shared_kind, std::bind_front(&Agents::adopt, this)) {}

void Agents::catch_up() {
  if (shared_ != nullptr) shared_->catch_up(now());
}

void Agents::adopt(const std::string& instance, const json::value& recorded) {
  const auto agent = recorded.is_null() ? std::nullopt : std::optional(read_shared(instance, recorded));
  roster_.adopt(instance, agent);
  registry_.adopt(instance, agent);
}

void Agents::forget(const Owner& owner) {
  roster_.forget(owner);
  if (shared_ == nullptr) return;
  for (const auto& [instance, recorded] : shared_->all(shared_kind)) {
    if (read_shared(instance, recorded).owner == owner) shared_->put(shared_kind, instance, nullptr);
  }
}

void Agents::forget_long_gone() {
  for (const auto& [instance, recorded] : shared_->all(shared_kind)) {
    if (integer_of(recorded.at("lastHeard")) < now() - shared_when_gone) shared_->put(shared_kind, instance, nullptr);
  }
}

void Agents::record(const Agent& agent) {
  record_changes();
  shared_ != nullptr ? shared_->put(shared_kind, agent.instance, shared_form(agent)) : roster_.put(agent);
  record_routes(agent);
  // Another node's status cannot count what is still on its way from this one.
  if (shared_ != nullptr) log_.await_commits();
}

void Agents::record_routes(const Agent& agent) {
  if (agent.routes.empty()) return;
  try {
    submit(feeds_.sightings, agent.last_heard, [&](Bytes& output) {
      Sender{agent.owner.environment, agent.owner.application, agent.instance}.encode(output);
      for (const auto& [id, route] : agent.routes) output.put_string(id);
    });
  } catch (const Error& error) {
    spdlog::debug("the routes of agent {} wait for its next heartbeat: {}", agent.instance, error.what());
  }
}

void Agents::record_changes() {
  try {
    registry_.drain_changes([&](const AgentChange& change) {
      const Sender sender{change.owner.environment, change.owner.application, change.instance};
      const AgentEvent event{change.type, name_of(change.status), change.version, change.detail};
      submit(feeds_.agent_events, now(),
             [&](Bytes& output) { EventWriter().write(output, change.time, sender, event); });
    });
  } catch (const Error& error) {
    spdlog::debug("agent events are waiting: {}", error.what());
  }
}

void Agents::restore(clickhouse::Engine& engine) {
  if (shared_ != nullptr) return;
  const auto rows = engine.rows({R"(
      SELECT instance_id, environment, application_id, version, status, toUnixTimestamp64Milli(timestamp) AS time,
             toUnixTimestamp64Milli(maxIf(timestamp, event_type = 'REGISTERED') OVER (PARTITION BY instance_id)) AS since
      FROM agent_events
      ORDER BY timestamp DESC, batch DESC, sequence DESC
      LIMIT 1 BY instance_id)"});
  const AgentTimings& timings = registry_.timings();
  for (const auto& row : rows) {
    const auto status = status_named(row.at("status"));
    const Millis silence = status == AgentStatus::Dead ? timings.stale_after + timings.dead_after : 0;
    const Millis time = integer_of(row.at("time"));
    const Millis registered_at = integer_of(row.at("since"));
    Agent agent{.instance = text_of(row.at("instance_id")),
                .owner = {text_of(row.at("environment")), text_of(row.at("application_id"))},
                .version = text_of(row.at("version")),
                .status = status,
                .registered_at = registered_at > 0 ? registered_at : time,
                .last_heard = time - silence};
    roster_.complete(agent);
    registry_.restore(std::move(agent), now());
  }
}

void Agents::submit(const landing::Feed& feed, Millis time, const std::function<void(Bytes&)>& encode) {
  landing::Submission submission = log_.new_submission(time);
  submission.add(feed.id(), encode);
  log_.submit(std::move(submission), [](const std::exception_ptr&) {});
}

}  // namespace wadi::camel
