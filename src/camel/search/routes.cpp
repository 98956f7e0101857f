#include "camel/routes.hpp"

#include <functional>
#include <future>

#include "camel/catalog/diagrams.hpp"
#include "camel/otlp/stored_steps.hpp"
#include "camel/search/export.hpp"
#include "camel/search/logs.hpp"
#include "camel/search/search.hpp"
#include "camel/search/steps.hpp"

namespace wadi::camel {
namespace {

using clickhouse::Engine;

constexpr std::size_t max_candidates = 50;

json::object search(Engine& engine, const Arguments& arguments) {
  auto filter = ExecutionFilter::from(arguments);
  const auto request = PageRequest::from(arguments, filter.order);
  return search_executions(engine, std::move(filter), request).to_json();
}

/// The executions that have the path's id and meet the filters.
Page find_by_id(Engine& engine, const Arguments& arguments, std::size_t limit, std::string_view extra_columns) {
  auto filter = ExecutionFilter::from({});
  filter.is_look_up = true;
  filter.with_incomplete = otlp::is_trace_id(arguments.required("id"));
  filter.shared = Scope::from(arguments).conditions(filter.query);
  require_equal(filter.own, filter.query, "execution_id", arguments.required("id"));
  require_equal(filter.own, filter.query, "instance_id", arguments.text("instanceId"));
  if (const auto start = arguments.instant("startTime"))
    std::tie(filter.from_time, filter.to_time) = std::pair(*start, *start + 1);
  return search_executions(engine, std::move(filter), {.limit = limit}, extra_columns);
}

/// Answers with what `describe` makes of the one execution that the request means.
http::Handler with_execution(Engine& engine, std::string extra_columns,
                             std::function<json::value(json::value, const Arguments&)> describe) {
  return http::answer(
      [&engine, columns = std::move(extra_columns), describe = std::move(describe)](http::Request& request) {
        Page found = find_by_id(engine, request.arguments, 1, columns);
        if (found.data.empty()) fail(Fault::NotFound, "there is no execution {}", request.arguments.required("id"));
        if (!found.next) return http::json_response(describe(std::move(found.data[0]), request.arguments));
        const json::object conflict{
            {"error", "several executions have this id; pick one with environment, application, routeId or startTime"},
            {"candidates", find_by_id(engine, request.arguments, max_candidates, "").to_json().at("data")}};
        return http::json_response(conflict, 409);
      });
}

json::value detail(Engine& engine, json::value execution, const Arguments& arguments) {
  json::object summary;
  for (const auto* name : {"environmentId", "applicationId", "routeId", "instanceId", "place"})
    summary[name] = execution.at(name);
  auto diagram = std::async(std::launch::async, diagram_in_use, std::ref(engine), json::value(summary),
                            integer_of(execution.at("receivedAt")));
  add_steps(engine, execution, arguments);
  execution.as_object()["diagramContentHash"] = diagram.get();
  for (const auto* used : {"place", "receivedAt"}) execution.as_object().erase(used);
  return execution;
}

json::value correlated(Engine& engine, json::value execution, const Arguments& arguments) {
  if (execution.at("correlationId").is_null()) return Page(json::array{std::move(execution)}, 1).to_json();
  Arguments related;
  related.add("correlationId", text_of(execution.at("correlationId")));
  related.add("environment", text_of(execution.at("environmentId")));
  related.add("sort", "oldest");
  for (const auto* name : {"limit", "cursor"}) related.add(name, arguments.text(name).value_or(""));
  return search(engine, related);
}

void add_execution_routes(http::Router& router, Engine& engine) {
  const std::string detail_columns =
      fmt::format(", nullIf(span_id, '') AS spanId, toUnixTimestamp64Milli(server_received_at) AS receivedAt{}{}",
                  payload_columns, step_columns);
  router.add_api({.method = "GET",
                  .path = "/executions/{id}",
                  .summary = "Executions: One execution, with a page of its steps",
                  .query = "ExecutionChoice StepQuery",
                  .response = "Execution",
                  .handler = with_execution(engine, detail_columns, std::bind_front(detail, std::ref(engine)))});
  router.add_api({.method = "GET",
                  .path = "/executions/{id}/correlated",
                  .summary = "Executions: Those of its environment that share its correlation id, oldest first",
                  .query = "ExecutionChoice Paging",
                  .response = "ExecutionPage",
                  .handler = with_execution(engine, "", std::bind_front(correlated, std::ref(engine)))});
  router.add_api({.method = "GET",
                  .path = "/executions/{id}/logs",
                  .summary = "Executions: Its log lines, oldest first",
                  .query = "ExecutionChoice Paging",
                  .response = "LogPage",
                  .handler = with_execution(engine, "", std::bind_front(logs_of, std::ref(engine)))});
}

}  // namespace

void add_search_routes(http::Router& router, Engine& engine) {
  router.add_api({.method = "GET",
                  .path = "/search/executions",
                  .summary = "Search: Find executions",
                  .query = "ExecutionSearch",
                  .response = "ExecutionPage",
                  .handler = http::answer_json(std::bind_front(search, std::ref(engine)))});
  router.add_api({.method = "POST",
                  .path = "/search/executions",
                  .summary = "Search: Find executions, with the filters in the body",
                  .body = "ExecutionSearch",
                  .response = "ExecutionPage",
                  .role = http::Role::Viewer,
                  .handler = http::answer_json(std::bind_front(search, std::ref(engine)))});
  router.add_api(
      {.method = "GET",
       .path = "/search/executions/export",
       .summary = "Search: Stream every match",
       .query = "ExecutionFilter ExportQuery",
       .response = "text/csv application/x-ndjson",
       .handler = http::answer([&](auto& request) { return export_executions(engine, request.arguments); })});
  router.add_api(
      {.method = "GET",
       .path = "/search/attributes/keys",
       .summary = "Search: Suggest attribute keys",
       .query = "SuggestionQuery",
       .response = "string[]",
       .handler = http::answer_json([&](auto& arguments) { return suggest_attributes(engine, arguments, {}); })});
  router.add_api({.method = "GET",
                  .path = "/search/attributes/values",
                  .summary = "Search: Suggest an attribute's values",
                  .query = "SuggestionQuery AttributeKey",
                  .response = "string[]",
                  .handler = http::answer_json([&](auto& arguments) {
                    return suggest_attributes(engine, arguments, arguments.required("key"));
                  })});
  router.add_api({.method = "GET",
                  .path = "/logs",
                  .summary = "Search: Find log lines, newest first",
                  .query = "LogQuery",
                  .response = "LogPage",
                  .handler = http::answer_json(std::bind_front(search_logs, std::ref(engine)))});
  add_execution_routes(router, engine);
}

}  // namespace wadi::camel
