#include "camel/catalog/catalog.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace wadi::camel {
namespace {

constexpr std::array<std::string_view, 4> health_by_status{"live", "stale", "dead", "offline"};

/// A route runs if it does on any instance.
int rank_of(std::string_view state) {
  if (state.empty()) return 0;
  if (state == "Started") return 3;
  return state == "Suspended" ? 2 : 1;
}

}  // namespace

Catalog::Catalog(RollupReader& rollups, AgentRegistry& agents, const Arguments& arguments) {
  const auto scope = Scope::from(arguments);
  const auto window = Window::from_arguments(arguments);
  const std::vector<Agent> known = agents.list(now());
  for (const Agent& agent : known) {
    if (agent.is_connected() && scope.includes(agent.owner)) add_agent(agent, scope);
  }
  try {
    add_stored(rollups, scope, window, arguments);
  } catch (const Error& error) {
    if (error.fault() != Fault::Unavailable) throw;
    partial_ = true;
  }
  for (const Agent& agent : known) {
    const auto listed = applications_.find(agent.owner);
    if (listed != applications_.end()) listed->second.best_status = std::min(listed->second.best_status, agent.status);
  }
}

void Catalog::add_agent(const Agent& agent, const Scope& scope) {
  if (scope.route && !agent.routes.contains(*scope.route)) return;
  Application& application = applications_[agent.owner];
  ++application.connected_agents;
  for (const auto& [id, reported] : agent.routes) {
    if (scope.route.value_or(id) != id) continue;
    Route& route = application.routes[id];
    route.first_seen = std::min(route.first_seen, reported.since);
    route.last_seen = std::max(route.last_seen, agent.last_heard);
    if (rank_of(reported.state) > rank_of(route.state)) route.state = reported.state;
  }
}

void Catalog::add_stored(RollupReader& rollups, const Scope& scope, const Window& window, const Arguments& arguments) {
  auto totals = rollups.read(
      {.scope = scope, .edges = {window.from, window.to}, .groups = {"environment", "application_id", "route_id"}});
  // Counts are by the minute, but a route's life is known exactly.
  const Millis from = arguments.instant("from").value_or(window.from);
  const Millis to = arguments.instant("to").value_or(end_of_time);
  Query query;
  query.sql = fmt::format(R"(
      SELECT environment, application_id, route_id,
             toUnixTimestamp64Milli(first_seen) AS first, toUnixTimestamp64Milli(last_seen) AS last
      FROM route_catalog WHERE {})",
                          scope.conditions(query).sql());
  for (const auto& row : rollups.engine().rows(query)) {
    const Owner owner{text_of(row.at("environment")), text_of(row.at("application_id"))};
    const std::string id = text_of(row.at("route_id"));
    const Millis first = integer_of(row.at("first"));
    const Millis last = integer_of(row.at("last"));
    const bool is_live = applications_.contains(owner) && applications_[owner].routes.contains(id);
    if (!is_live && (first >= to || last < from)) continue;
    Route& route = applications_[owner].routes[id];
    route.first_seen = std::min(route.first_seen, first);
    route.last_seen = std::max(route.last_seen, last);
    route.figures = totals[{owner.environment, owner.application, id}];
  }
}

json::object Catalog::describe(const std::string& id, const Route& route) const {
  return {{"routeId", id},
          {"exchangeCount", count(route.figures.total)},
          {"failedCount", count(route.figures.failed)},
          {"routeState", route.state.empty() ? nullptr : json::value(route.state)},
          {"firstSeen", partial_ ? nullptr : json::value(format_instant(route.first_seen))},
          {"lastSeen", format_instant(route.last_seen)}};
}

json::array Catalog::applications() const {
  json::array list;
  for (const auto& [owner, application] : applications_) {
    json::array routes;
    Figures sum;
    for (const auto& [id, route] : application.routes) {
      routes.push_back(describe(id, route));
      sum.total += route.figures.total;
      sum.failed += route.figures.failed;
    }
    list.push_back(json::object{{"slug", owner.application},
                                {"environment", owner.environment},
                                {"health", health_by_status.at(std::to_underlying(application.best_status))},
                                {"agentCount", application.connected_agents},
                                {"exchangeCount", count(sum.total)},
                                {"failedCount", count(sum.failed)},
                                {"routes", std::move(routes)},
                                {"partial", partial_}});
  }
  return list;
}

json::array Catalog::routes() const {
  json::array list;
  for (const auto& [owner, application] : applications_) {
    for (const auto& [id, route] : application.routes) {
      json::object row = describe(id, route);
      row.insert({{"applicationId", owner.application}, {"environment", owner.environment}, {"partial", partial_}});
      list.push_back(std::move(row));
    }
  }
  return list;
}

}  // namespace wadi::camel
