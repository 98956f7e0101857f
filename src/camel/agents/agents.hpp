#pragma once

#include "camel/agents/registry.hpp"
#include "camel/agents/roster.hpp"
#include "camel/ingest/feeds.hpp"
#include "landing/log.hpp"

namespace wadi::camel {

/// The registry, and its way to and from ClickHouse. Events and route sightings go through the log like any record,
/// so they are written in batches, outlast an outage and honour a dismissal.
class Agents {
 public:
  /// With a `shared` state, each node records there what it hears, and adopts what the others do. All of them then see
  /// an agent go stale at the same instant, so their events are repeats of each other.
  Agents(const AgentTimings& timings, const std::filesystem::path& data_directory, landing::Log& log,
         landing::SharedState* shared, const Feeds& feeds);

  [[nodiscard]] AgentRegistry& registry() { return registry_; }
  [[nodiscard]] Roster& roster() { return roster_; }

  /// Records that the agent has these routes now, and what has changed. With a full spool, the next heartbeat says it
  /// again.
  void record(const Agent& agent);

  /// Changes that find the spool full wait for the next call.
  void record_changes();

  /// Takes in what the other nodes have heard so far.
  void catch_up();

  /// Forgets the registrations of a dismissed application.
  void forget(const Owner& owner);

  /// Keeps the shared state from growing with every instance that ever ran.
  void forget_long_gone();

  /// Takes in the agents that the stored events know.
  void restore(clickhouse::Engine& engine);

 private:
  void adopt(const std::string& instance, const json::value& recorded);
  void record_routes(const Agent& agent);
  void submit(const landing::Feed& feed, Millis time, const std::function<void(Bytes&)>& encode);

  AgentRegistry registry_;
  Roster roster_;
  landing::Log& log_;
  landing::SharedState* shared_;
  const Feeds& feeds_;
  landing::Watch watch_;
};

}  // namespace wadi::camel
