#include "camel/routes.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>

namespace wadi::camel {
namespace {

using clickhouse::Engine;

std::optional<Owner> owner_named(const Arguments& arguments) {
  for (const char* name : {"applicationId", "applicationName", "application"}) {
    if (const auto application = arguments.text(name)) {
      return Owner{arguments.text("environmentId").value_or(std::string(default_name)), *application};
    }
  }
  return std::nullopt;
}

/// A token for one application may neither name another, nor touch an instance of another.
void check_rights(Agents& agents, const http::Caller& caller, const Arguments& arguments, const std::string& instance) {
  if (const auto named = owner_named(arguments)) caller.require_application(named->application);
  if (agents.roster().knows(instance)) caller.require_application(agents.roster().owner_of(instance).application);
}

json::value acknowledge(Agents& agents, const std::optional<Agent>& agent, const std::string& instance) {
  if (!agent) fail(Fault::NotFound, "there is no agent {}; register it first", instance);
  agents.record(*agent);
  return json::object{{"instanceId", instance},
                      {"heartbeatIntervalMs", agents.registry().timings().heartbeat_interval}};
}

json::value enrol(Agents& agents, const http::Caller& caller, const Arguments& arguments) {
  const bool uses_alias = !arguments.text("instanceId") && arguments.text("agentId");
  const std::string instance = arguments.required(uses_alias ? "agentId" : "instanceId");
  check_rights(agents, caller, arguments, instance);
  const Owner fallback{arguments.text("environmentId").value_or(std::string(default_name)),
                       caller.application.empty() ? std::string(default_name) : caller.application};
  Agent agent{.instance = instance,
              .owner = owner_named(arguments).value_or(fallback),
              .version = arguments.text("version").value_or(""),
              .started_at = arguments.instant("startedAt").value_or(0)};
  for (const std::string& route : arguments.all("routeIds")) agent.routes[route];
  return acknowledge(agents, agents.registry().enrol(std::move(agent), now()), instance);
}

json::value heartbeat(Agents& agents, const http::Caller& caller, const Arguments& arguments) {
  std::map<std::string, std::string> states;
  for (const std::string& pair : arguments.all("routeStates")) {
    const auto colon = pair.rfind(':');
    if (colon == std::string::npos || colon == 0) fail(Fault::Invalid, "routeStates must map route ids to states");
    states[pair.substr(0, colon)] = pair.substr(colon + 1);
  }
  const std::string instance = arguments.required("id");
  check_rights(agents, caller, arguments, instance);
  return acknowledge(agents, agents.registry().heartbeat(instance, owner_named(arguments), states, now()), instance);
}

json::value deregister(Agents& agents, const http::Caller& caller, const Arguments& arguments) {
  const std::string instance = arguments.required("id");
  check_rights(agents, caller, arguments, instance);
  return acknowledge(agents, agents.registry().deregister(instance, now()), instance);
}

json::value list(Agents& agents, const Arguments& arguments) {
  const auto scope = Scope::from(arguments);
  const std::string_view status = arguments.choice("status", {"any", "LIVE", "STALE", "DEAD", "SHUTDOWN"});
  json::array rows;
  for (const Agent& agent : agents.registry().list(now())) {
    if (!scope.includes(agent.owner) || (status != "any" && status != name_of(agent.status))) continue;
    json::array ids;
    json::object states;
    for (const auto& [id, route] : agent.routes) {
      ids.emplace_back(id);
      if (!route.state.empty()) states[id] = route.state;
    }
    rows.push_back(json::object{{"instanceId", agent.instance},
                                {"applicationId", agent.owner.application},
                                {"environmentId", agent.owner.environment},
                                {"version", agent.version.empty() ? nullptr : json::value(agent.version)},
                                {"status", name_of(agent.status)},
                                {"routeIds", std::move(ids)},
                                {"routeStates", std::move(states)},
                                {"registeredAt", format_instant(agent.registered_at)},
                                {"lastHeartbeat", format_instant(agent.last_heard)}});
  }
  return rows;
}

json::value events(Engine& engine, const Arguments& arguments) {
  Query query;
  Conditions conditions = Scope::from(arguments).without_route().conditions(query);
  require_equal(conditions, query, "instance_id", arguments.text("instanceId"));
  require_between(conditions, "timestamp", arguments.instant("from"), arguments.instant("to"));
  query.sql = fmt::format(R"(
      SELECT timestamp, instance_id AS instanceId, application_id AS applicationId, environment AS environmentId,
             event_type AS eventType, status, nullIf(detail, '') AS detail
      FROM agent_events WHERE {} ORDER BY timestamp DESC, batch DESC, sequence DESC LIMIT {})",
                          conditions.sql(), arguments.integer("limit", 1, 1000).value_or(100));
  return engine.rows(query);
}

json::value metric_series(Engine& engine, const Arguments& arguments) {
  const auto window = Window::from_arguments(arguments);
  const auto edges = window.bucket_edges(arguments);
  const auto names = arguments.list("names");
  Query query;
  Conditions conditions = Scope::from(arguments).without_route().conditions(query);
  require_equal(conditions, query, "instance_id", arguments.required("id"));
  require_between(conditions, "collected_at", window.from, window.to);
  if (!names.empty()) conditions.add("metric_name IN " + query.bind(names));
  query.sql = fmt::format(
      "SELECT metric_name, {} AS bucket, avg(metric_value) AS value FROM agent_metrics WHERE {} GROUP BY ALL",
      bucket_sql("collected_at", edges), conditions.sql());

  json::array empty_series;
  for (const Millis edge : std::span(edges).first(edges.size() - 1)) {
    empty_series.push_back(json::object{{"time", format_instant(edge)}, {"value", nullptr}});
  }
  json::object metrics;
  const auto series_named = [&](std::string_view name) -> json::value& {
    if (!metrics.contains(name)) check_figure_count((metrics.size() + 1) * empty_series.size());
    return metrics.emplace(name, empty_series).first->value();
  };
  for (const auto& name : names) series_named(name);
  for (const auto& row : engine.rows(query)) {
    json::value& series = series_named(row.at("metric_name").as_string());
    const auto bucket = std::ranges::lower_bound(edges, integer_of(row.at("bucket"))) - edges.begin();
    series.as_array().at(bucket).as_object()["value"] = row.at("value");
  }
  return json::object{{"metrics", std::move(metrics)}};
}

}  // namespace

void add_agent_routes(http::Router& router, Engine& engine, Agents& agents) {
  const auto post = [&](const char* path, const char* summary, const char* body, auto action) {
    router.add_api({.method = "POST",
                    .path = path,
                    .summary = summary,
                    .body = body,
                    .response = "Registered",
                    .lane = http::Lane::Ingest,
                    .role = http::Role::Agent,
                    .handler = http::answer([&agents, action](http::Request& request) {
                      request.arguments.add_members(request.json_body());
                      agents.catch_up();
                      return http::json_response(action(agents, request.caller, request.arguments));
                    })});
  };
  post("/agents/register", "Agents: Register an instance", "Registration", enrol);
  post("/agents/{id}/heartbeat", "Agents: Say that it lives, and how its routes are", "Heartbeat", heartbeat);
  post("/agents/{id}/deregister", "Agents: Say that it shuts down", "", deregister);
  router.add_api({.method = "GET",
                  .path = "/agents",
                  .summary = "Agents: The agents and their states",
                  .query = "AgentQuery",
                  .response = "Agent[]",
                  .lane = http::Lane::Ingest,
                  .handler = http::answer_json(std::bind_front(list, std::ref(agents)))});
  router.add_api({.method = "GET",
                  .path = "/agents/events",
                  .summary = "Agents: Changes of state, newest first",
                  .query = "EventQuery",
                  .response = "AgentEvent[]",
                  .handler = http::answer_json(std::bind_front(events, std::ref(engine)))});
  router.add_api({.method = "GET",
                  .path = "/agents/{id}/metrics",
                  .summary = "Agents: An instance's metrics over time",
                  .query = "MetricQuery Window BucketQuery",
                  .response = "MetricSeries",
                  .handler = http::answer_json(std::bind_front(metric_series, std::ref(engine)))});
}

}  // namespace wadi::camel
