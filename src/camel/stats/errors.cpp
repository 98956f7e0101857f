#include "camel/stats/errors.hpp"

#include <algorithm>

namespace wadi::camel {
namespace {

using clickhouse::instant;

constexpr std::int64_t recent_minutes = 5;

std::string errors_in(Query& query, const Selection& selection, Millis from, Millis to) {
  Conditions conditions = selection.scope.conditions(query);
  require_equal(conditions, query, "processor_id", selection.processor);
  require_between(conditions, "time", from, to);
  return "error_sums WHERE " + conditions.add(selection.of_steps ? "per_step = 1" : "per_step = 0").sql();
}

/// Within 20% is stable.
std::string_view trend_of(std::int64_t recent, std::int64_t before) {
  if (recent * 5 > before * 6) return "rising";
  return recent * 5 < before * 4 ? "falling" : "stable";
}

}  // namespace

std::int64_t count_error_types(clickhouse::Engine& engine, const Selection& selection, const Window& window) {
  Query query;
  query.sql = "SELECT uniqExact(error_type) FROM " + errors_in(query, selection, window.from, window.to);
  return engine.number(query);
}

json::value top_errors(clickhouse::Engine& engine, const Arguments& arguments) {
  const auto window = Window::from_arguments(arguments);
  auto selection = Selection::from(arguments);
  if (arguments.choice("level", {"execution", "step"}) == "step") selection.of_steps = true;
  const Millis recent = window.to - (recent_minutes * minute_ms);
  const Millis before = recent - (recent_minutes * minute_ms);
  Query query;
  query.sql = fmt::format(R"(
      SELECT error_type AS errorType, environment AS environmentId, application_id AS applicationId, route_id AS routeId,
             nullIf(processor_id, '') AS processorId, sumIf(failed_count, time >= {0}) AS `count`,
             max(last_seen) AS lastSeen, sumIf(failed_count, time >= {1}) AS recent,
             sumIf(failed_count, time >= {2}) - recent AS before
      FROM {3}
      GROUP BY error_type, environment, application_id, route_id, processor_id
      HAVING `count` > 0
      ORDER BY `count` DESC, error_type, environment, application_id, route_id, processor_id
      LIMIT {4})",
                          instant(window.from), instant(recent), instant(before),
                          errors_in(query, selection, std::min(window.from, before), window.to),
                          arguments.integer("limit", 1, 500).value_or(20));
  json::array rows = engine.rows(query);
  for (auto& value : rows) {
    json::object& row = value.as_object();
    const std::int64_t recent_count = integer_of(row.at("recent"));
    const std::string_view trend = trend_of(recent_count, integer_of(row.at("before")));
    row.erase("recent");
    row.erase("before");
    row.insert({{"velocity", static_cast<double>(recent_count) / recent_minutes}, {"trend", trend}});
  }
  return rows;
}

}  // namespace wadi::camel
