#pragma once

#include "base/samples.hpp"
#include "camel/agents/agents.hpp"
#include "camel/stats/rollup_reader.hpp"
#include "landing/intake.hpp"

namespace wadi::camel {

/// The Camel feed as the server sees it: what it stores, and what it answers.
class Camel {
 public:
  struct Options {
    std::string tenant;
    AgentTimings agent_timings;
    std::filesystem::path data_directory;
    /// Null for a single node.
    landing::SharedState* shared = nullptr;
  };

  Camel(clickhouse::Engine& engine, const Tables& tables, landing::Intake& intake, const Options& options);

  [[nodiscard]] std::vector<landing::Feed*> feeds() { return feeds_.all(); }

  /// `await_writer` returns once the writer's attempt under way, if any, has ended.
  void add_routes(http::Router& router, std::function<void()> await_writer);

  /// For the writer, before each attempt.
  void prepare_to_land() { dismissals_.refresh(); }

  /// Takes up where the last process left off, unless that has been done.
  void restore();

  /// What must happen even when no request comes. The first needs no ClickHouse, so it runs apart from the second.
  void watch_agents();
  void maintain_storage();

  /// Only among several nodes.
  void forget_long_gone_agents() { agents_.forget_long_gone(); }

  /// Each route's recent failures and latency, and the agents' states.
  void add_samples(Samples& samples);

 private:
  void add_data_routes(http::Router& router);

  clickhouse::Engine& engine_;
  const Tables& tables_;
  landing::Intake& intake_;
  Dismissals dismissals_;
  Feeds feeds_;
  Agents agents_;
  Thresholds thresholds_;
  RollupReader rollups_;
  bool has_restored_ = false;
};

}  // namespace wadi::camel
