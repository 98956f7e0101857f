#include "camel/routes.hpp"

#include <functional>

#include "camel/stats/errors.hpp"
#include "camel/stats/statistics.hpp"

namespace wadi::camel {
namespace {

json::object describe(const ThresholdRules::Rule& rule) {
  const auto unless_empty = [](const std::string& name) { return name.empty() ? json::value() : json::value(name); };
  return {{"environment", unless_empty(rule.owner.environment)},
          {"application", rule.owner.application},
          {"routeId", unless_empty(rule.route)},
          {"thresholdMs", rule.threshold}};
}

ThresholdRules::Rule rule_named(const Arguments& arguments) {
  return {.owner = {arguments.text("environment").value_or(""), arguments.required("application")},
          .route = arguments.text("routeId").value_or("")};
}

void add_threshold_routes(http::Router& router, Thresholds& thresholds) {
  router.add_api({.method = "GET",
                  .path = "/sla/thresholds",
                  .summary = "Statistics: The stored SLA thresholds",
                  .response = "StoredThreshold[]",
                  .handler = http::answer_json([&](const Arguments&) {
                    json::array rules;
                    for (const auto& rule : thresholds.all()) rules.push_back(describe(rule));
                    return rules;
                  })});
  router.add_api({.method = "PUT",
                  .path = "/sla/thresholds",
                  .summary = "Statistics: Store the SLA threshold of an application or a route",
                  .body = "ThresholdInput",
                  .response = "StoredThreshold",
                  .handler = http::answer_json([&](const Arguments& arguments) {
                    auto rule = rule_named(arguments);
                    const auto threshold = arguments.integer("thresholdMs", 0, end_of_time);
                    if (!threshold) fail(Fault::Invalid, "thresholdMs is required");
                    rule.threshold = *threshold;
                    thresholds.set(rule.owner, rule.route, threshold);
                    return describe(rule);
                  })});
  router.add_api({.method = "DELETE",
                  .path = "/sla/thresholds",
                  .summary = "Statistics: Remove a stored SLA threshold",
                  .query = "ThresholdScope",
                  .status = 204,
                  .handler = http::answer([&](const http::Request& request) {
                    const auto rule = rule_named(request.arguments);
                    thresholds.set(rule.owner, rule.route, std::nullopt);
                    return http::no_content();
                  })});
}

}  // namespace

void add_stats_routes(http::Router& router, RollupReader& rollups, Thresholds& thresholds) {
  const auto get = [&](std::string path, std::string_view summary, std::string_view query, std::string response,
                       std::function<json::value(const Arguments&)> answer) {
    router.add_api({.method = "GET",
                    .path = std::move(path),
                    .summary = fmt::format("Statistics: {}", summary),
                    .query = fmt::format("Scope Window {}", query),
                    .response = std::move(response),
                    .handler = http::answer_json(std::move(answer))});
  };
  get("/search/stats", "Totals, with the previous day's and today's", "StepScope Threshold", "Stats",
      [&](auto& arguments) { return overview(rollups, thresholds, arguments); });
  get("/search/stats/timeseries", "Totals over time", "StepScope BucketQuery", "Timeseries",
      [&](auto& arguments) { return timeseries(rollups, arguments); });
  get("/search/stats/timeseries/by-app", "Each application's totals over time", "BucketQuery", "map<Timeseries>",
      [&](auto& arguments) { return timeseries_by(rollups, "application_id", arguments); });
  get("/search/stats/timeseries/by-route", "Each route's totals over time", "BucketQuery", "map<Timeseries>",
      [&](auto& arguments) { return timeseries_by(rollups, "route_id", arguments); });
  get("/search/stats/sla", "SLA compliance by application or route", "Threshold Grouping", "map<Compliance>",
      [&](auto& arguments) { return compliance(rollups, thresholds, arguments); });
  get("/search/stats/punchcard", "Totals by weekday and hour; the last 7 days by default", "StepScope",
      "PunchcardCell[]", [&](auto& arguments) { return punchcard(rollups, arguments); });
  get("/search/errors/top", "The commonest errors", "StepScope ErrorQuery", "TopError[]",
      [&](auto& arguments) { return top_errors(rollups.engine(), arguments); });
  get("/routes/metrics", "Totals by route or application", "Threshold RouteGrouping", "RouteMetrics[]",
      [&](auto& arguments) { return route_metrics(rollups, thresholds, arguments); });
  get("/routes/metrics/processors", "Totals by step", "StepGrouping", "StepMetrics[]",
      [&](auto& arguments) { return step_metrics(rollups, arguments); });
  add_threshold_routes(router, thresholds);
}

}  // namespace wadi::camel
