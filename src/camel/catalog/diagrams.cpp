#include "camel/catalog/diagrams.hpp"

#include <algorithm>
#include <functional>

#include "camel/routes.hpp"
#include "camel/scope.hpp"

namespace wadi::camel {
namespace {

json::value versions(clickhouse::Engine& engine, const Arguments& arguments) {
  Query query;
  query.sql = fmt::format(R"(
      SELECT content_hash AS contentHash, environment AS environmentId, application_id AS applicationId,
             route_id AS routeId, min(server_received_at) AS firstSeen, max(server_received_at) AS lastSeen,
             arraySort(groupUniqArrayIf(instance_id, instance_id != '')) AS instanceIds,
             nullIf(any(uri), '') AS endpointUri
      FROM diagram_uses
      LEFT ANY JOIN (
        SELECT content_hash, JSONExtractString(definition, 'nodes', 1, 'endpointUri') AS uri FROM diagram_definitions
      ) AS definitions USING content_hash
      WHERE {}
      GROUP BY environment, application_id, route_id, content_hash
      ORDER BY max((server_received_at, identity)) DESC)",
                          Scope::from(arguments).conditions(query).sql());
  return engine.rows(query);
}

json::value definition(clickhouse::Engine& engine, const Arguments& arguments) {
  const std::string hash = arguments.required("hash");
  Query query;
  query.sql =
      fmt::format("SELECT definition FROM diagram_definitions WHERE content_hash = {} LIMIT 1", query.bind(hash));
  const json::array rows = engine.rows(query);
  if (rows.empty()) fail(Fault::NotFound, "there is no diagram {}", hash);
  json::parse_options options;
  options.max_depth = std::numeric_limits<std::uint16_t>::max();
  json::value diagram = json::parse(rows[0].at("definition").as_string(), {}, options);
  diagram.as_object()["contentHash"] = hash;
  return diagram;
}

}  // namespace

json::value diagram_in_use(clickhouse::Engine& engine, const json::value& execution, Millis received_at) {
  Query query;
  const Scope route{text_of(execution.at("environmentId")), text_of(execution.at("applicationId")),
                    text_of(execution.at("routeId"))};
  const json::value& instance = execution.at("instanceId");
  // Its own instance's diagrams come first. Of those: the last one reported before it started; else the last one before
  // it was received; else the first one after.
  query.sql = fmt::format(R"(
      SELECT content_hash FROM diagram_uses WHERE {0}
      ORDER BY instance_id = {1} DESC, server_received_at <= {2} DESC, server_received_at <= {3} DESC,
               toUnixTimestamp64Milli(server_received_at) * if(server_received_at <= {3}, -1, 1), identity DESC
      LIMIT 1)",
                          route.conditions(query).sql(), query.bind(instance.is_null() ? "" : text_of(instance)),
                          clickhouse::instant(std::min(received_at, static_cast<Millis>(place_of(execution).front()))),
                          clickhouse::instant(received_at));
  const json::array rows = engine.rows(query);
  return rows.empty() ? nullptr : rows[0].at("content_hash");
}

void add_diagram_routes(http::Router& router, clickhouse::Engine& engine) {
  router.add_api({.method = "GET",
                  .path = "/diagrams",
                  .summary = "Catalog: The versions of routes' diagrams, newest first",
                  .query = "Scope",
                  .response = "DiagramVersion[]",
                  .handler = http::answer_json(std::bind_front(versions, std::ref(engine)))});
  router.add_api({.method = "GET",
                  .path = "/diagrams/{hash}",
                  .summary = "Catalog: One diagram",
                  .response = "Diagram",
                  .handler = http::answer_json(std::bind_front(definition, std::ref(engine)))});
}

}  // namespace wadi::camel
