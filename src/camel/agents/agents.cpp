#include "camel/agents/agents.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <functional>

namespace wadi::camel {

void Agents::record(const Agent& agent) {
  record_changes();
  roster_.put(agent);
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
  const auto rows = engine.rows({R"(
      SELECT instance_id, environment, application_id, version, status, toUnixTimestamp64Milli(timestamp) AS time,
             toUnixTimestamp64Milli(maxIf(timestamp, event_type = 'REGISTERED') OVER (PARTITION BY instance_id)) AS since
      FROM agent_events
      ORDER BY timestamp DESC, batch DESC, sequence DESC
      LIMIT 1 BY instance_id)"});
  const AgentTimings& timings = registry_.timings();
  for (const auto& row : rows) {
    const auto status = static_cast<AgentStatus>(std::ranges::find(agent_status_names, text_of(row.at("status"))) -
                                                 agent_status_names.begin());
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
  landing::Submission submission = spool_.new_submission(time);
  submission.add(feed.id(), encode);
  spool_.submit(std::move(submission), [](const std::exception_ptr&) {});
}

}  // namespace wadi::camel
