#pragma once

#include "camel/agents/registry.hpp"
#include "camel/agents/roster.hpp"
#include "camel/ingest/feeds.hpp"
#include "landing/spool/spool.hpp"

namespace wadi::camel {

/// The registry, and its way to and from ClickHouse. Events and route sightings go through the spool like any record,
/// so they are written in batches, outlast an outage and honour a dismissal.
class Agents {
 public:
  Agents(const AgentTimings& timings, const std::filesystem::path& data_directory, landing::Spool& spool,
         const Feeds& feeds)
      : registry_(timings), roster_(data_directory / "agents"), spool_(spool), feeds_(feeds) {}

  [[nodiscard]] AgentRegistry& registry() { return registry_; }
  [[nodiscard]] Roster& roster() { return roster_; }

  /// Records that the agent has these routes now, and what has changed. With a full spool, the next heartbeat says it
  /// again.
  void record(const Agent& agent);

  /// Changes that find the spool full wait for the next call.
  void record_changes();

  /// Takes in the agents that the stored events know.
  void restore(clickhouse::Engine& engine);

 private:
  void submit(const landing::Feed& feed, Millis time, const std::function<void(Bytes&)>& encode);

  AgentRegistry registry_;
  Roster roster_;
  landing::Spool& spool_;
  const Feeds& feeds_;
};

}  // namespace wadi::camel
