#include "camel/search/logs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "camel/search/text_filter.hpp"

namespace wadi::camel {
namespace {

json::object log_page(clickhouse::Engine& engine, const Query& bound, Conditions conditions, bool descending,
                      const Arguments& arguments) {
  const Order order{
      .time_column = "timestamp", .tie_breakers = {"batch", "sequence", "source"}, .descending = descending};
  const auto request = PageRequest::from(arguments, order);
  if (request.after) conditions.add(order.after_sql(*request.after));
  const std::string sql = fmt::format(R"(
      SELECT timestamp, level, nullIf(logger_name, '') AS loggerName, message, nullIf(thread_name, '') AS threadName,
             nullIf(stack_trace, '') AS stackTrace, mdc, nullIf(exchange_id, '') AS exchangeId,
             nullIf(trace_id, '') AS traceId, environment AS environmentId, application_id AS applicationId,
             nullIf(instance_id, '') AS instanceId, {}
      FROM logs WHERE {} ORDER BY {} LIMIT {})",
                                      order.place_sql(), conditions.sql(), order.order_by_sql(), request.limit + 1);
  return Page(engine.rows(bound.with(sql)), request.limit).to_json();
}

}  // namespace

json::object search_logs(clickhouse::Engine& engine, const Arguments& arguments) {
  Query query;
  Conditions conditions = Scope::from(arguments).without_route().conditions(query);
  require_equal(conditions, query, "exchange_id", arguments.text("exchangeId"));
  require_equal(conditions, query, "trace_id", arguments.text("traceId"));
  require_equal(conditions, query, "instance_id", arguments.text("instanceId"));
  require_between(conditions, "timestamp", arguments.instant("from"), arguments.instant("to"));
  require_between(conditions, "timestamp", arguments.instant("timeFrom"), arguments.instant("timeTo"));
  if (auto levels = arguments.list("level"); !levels.empty()) {
    std::ranges::transform(levels, levels.begin(), upper_ascii);
    conditions.add("level IN " + query.bind(levels));
  }
  if (const auto text = arguments.text("q")) {
    const std::string bound = query.bind(*text);
    conditions.add(fmt::format("{} OR {} OR {}", contains_sql("message", *text, bound),
                               contains_sql("logger_name", *text, bound), contains_sql("stack_trace", *text, bound)));
  }
  return log_page(engine, query, conditions, /*descending=*/true, arguments);
}

json::object logs_of(clickhouse::Engine& engine, const json::value& execution, const Arguments& arguments) {
  Query query;
  Conditions conditions =
      Scope{text_of(execution.at("environmentId")), text_of(execution.at("applicationId"))}.conditions(query);
  const json::value& exchange = execution.at(execution.at("exchangeId").is_null() ? "executionId" : "exchangeId");
  std::string own = "exchange_id = " + query.bind(text_of(exchange));
  if (const auto* trace = execution.at("traceId").if_string()) {
    own += fmt::format(" OR (exchange_id = '' AND trace_id = {})", query.bind(std::string_view(*trace)));
  }
  return log_page(engine, query, conditions.add(own), /*descending=*/false, arguments);
}

}  // namespace wadi::camel
