#pragma once

#include "camel/agents/registry.hpp"
#include "camel/stats/rollup_reader.hpp"

namespace wadi::camel {

/// The applications and routes that are live, or whose life overlaps the window: what agents report now, merged with
/// the stored catalog and the rollups.
class Catalog {
 public:
  /// If ClickHouse is away, it is made from the agents alone, and is partial.
  Catalog(RollupReader& rollups, AgentRegistry& agents, const Arguments& arguments);

  [[nodiscard]] bool is_partial() const { return partial_; }
  [[nodiscard]] json::array applications() const;
  [[nodiscard]] json::array routes() const;

 private:
  struct Route {
    Millis first_seen = end_of_time;
    Millis last_seen = 0;
    std::string state;
    Figures figures;
  };

  struct Application {
    std::map<std::string, Route> routes;
    AgentStatus best_status = AgentStatus::Shutdown;
    int connected_agents = 0;
  };

  void add_agent(const Agent& agent, const Scope& scope);
  void add_stored(RollupReader& rollups, const Scope& scope, const Window& window, const Arguments& arguments);
  [[nodiscard]] json::object describe(const std::string& id, const Route& route) const;
  [[nodiscard]] json::value count(std::int64_t value) const { return partial_ ? nullptr : json::value(value); }

  std::map<Owner, Application> applications_;
  bool partial_ = false;
};

}  // namespace wadi::camel
