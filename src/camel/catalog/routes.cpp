#include "camel/routes.hpp"

#include <functional>
#include <set>

#include "camel/catalog/catalog.hpp"

namespace wadi::camel {
namespace {

/// The environment of an application that exists in only one.
std::string only_environment(clickhouse::Engine& engine, AgentRegistry& agents, const std::string& application) {
  Query query;
  const std::string bound = query.bind(application);
  std::vector<std::string> selects;
  for (const char* table : {"route_sightings", "diagram_uses", "agent_events", "agent_metrics", "logs"}) {
    selects.push_back(fmt::format("SELECT DISTINCT environment FROM {} WHERE application_id = {}", table, bound));
  }
  std::set<std::string> found;
  for (const auto& row : engine.rows(query.with(fmt::format("{}", fmt::join(selects, " UNION ALL "))))) {
    found.insert(text_of(row.at("environment")));
  }
  for (const Agent& agent : agents.list(now())) {
    if (agent.owner.application == application) found.insert(agent.owner.environment);
  }
  if (found.size() > 1) {
    fail(Fault::Invalid, "{} exists in {}; name one with ?environment=", application, fmt::join(found, " and "));
  }
  return found.empty() ? std::string(default_name) : *found.begin();
}

http::Handler catalog_as(RollupReader& rollups, AgentRegistry& agents, json::array (Catalog::*form)() const) {
  return http::answer([&rollups, &agents, form](const http::Request& request) {
    const Catalog catalog(rollups, agents, request.arguments);
    http::Response response = http::json_response((catalog.*form)());
    // An empty list has no element to say so.
    if (catalog.is_partial()) response.headers.emplace_back("X-Wadi-Partial", "true");
    return response;
  });
}

}  // namespace

void add_catalog_routes(http::Router& router, RollupReader& rollups, AgentRegistry& agents,
                        std::function<void(const Owner&)> dismiss) {
  router.add_api({.method = "GET",
                  .path = "/catalog",
                  .summary = "Catalog: Applications and their routes",
                  .query = "Scope Window",
                  .response = "CatalogApplication[]",
                  .handler = catalog_as(rollups, agents, &Catalog::applications)});
  router.add_api({.method = "GET",
                  .path = "/routes/catalog",
                  .summary = "Catalog: The same routes as one list",
                  .query = "Scope Window",
                  .response = "FlatRoute[]",
                  .handler = catalog_as(rollups, agents, &Catalog::routes)});
  router.add_api(
      {.method = "DELETE",
       .path = "/catalog/{application}",
       .summary = "Catalog: Delete all that an application has sent so far",
       .query = "Environment",
       .status = 204,
       .handler = http::answer([&, dismiss = std::move(dismiss)](const http::Request& request) {
         const std::string application = request.arguments.required("application");
         const auto environment = request.arguments.text("environment");
         dismiss({environment ? *environment : only_environment(rollups.engine(), agents, application), application});
         return http::no_content();
       })});
}

}  // namespace wadi::camel
