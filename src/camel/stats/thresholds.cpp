#include "camel/stats/thresholds.hpp"

#include <algorithm>

#include "camel/storage/small_rows.hpp"
#include "camel/storage/sums.hpp"

namespace wadi::camel {
namespace {

constexpr std::chrono::seconds cache_time{5};

Millis round_down(Millis threshold) { return floor_to(threshold, histogram_step(threshold)); }

}  // namespace

ThresholdRules::ThresholdRules(Millis otherwise, std::vector<Rule> rules)
    : otherwise_(otherwise), rules_(std::move(rules)) {}

bool ThresholdRules::depends_on_route() const {
  return std::ranges::any_of(rules_, [](const Rule& rule) { return !rule.route.empty(); });
}

bool ThresholdRules::are_round() const {
  const auto is_round = [](Millis threshold) { return round_down(threshold) == threshold; };
  return is_round(otherwise_) && std::ranges::all_of(rules_, is_round, &Rule::threshold);
}

std::string ThresholdRules::sql(Query& query, bool rounded) const {
  const auto value = [&](Millis threshold) { return rounded ? round_down(threshold) : threshold; };
  std::string sql = fmt::format("toInt64({})", value(otherwise_));
  // From the least specific to the most, each falling back on the one before.
  for (const bool by_route : {false, true}) {
    for (const bool by_environment : {false, true}) {
      std::vector<std::string> keys;
      std::vector<Millis> values;
      for (const auto& [owner, route, threshold] : rules_) {
        if (route.empty() == by_route || owner.environment.empty() == by_environment) continue;
        keys.push_back(fmt::format("{}\n{}\n{}", owner.environment, owner.application, route));
        values.push_back(value(threshold));
      }
      if (keys.empty()) continue;
      sql = fmt::format(R"(transform(concat({}, '\n', application_id, '\n', {}), {}, CAST([{}], 'Array(Int64)'), {}))",
                        by_environment ? "environment" : "''", by_route ? "route_id" : "''", query.bind(keys),
                        fmt::join(values, ","), sql);
    }
  }
  return sql;
}

std::vector<ThresholdRules::Rule> Thresholds::all() {
  const std::scoped_lock lock(mutex_);
  if (std::chrono::steady_clock::now() < cached_until_) return cached_;
  std::vector<ThresholdRules::Rule> rules;
  for (const auto& row : engine_.rows({"SELECT environment, application_id, route_id, threshold_ms FROM sla_thresholds "
                                       "FINAL WHERE threshold_ms IS NOT NULL ORDER BY 2, 1, 3"})) {
    rules.push_back({.owner = {text_of(row.at("environment")), text_of(row.at("application_id"))},
                     .route = text_of(row.at("route_id")),
                     .threshold = integer_of(row.at("threshold_ms"))});
  }
  if (is_cached_) cached_until_ = std::chrono::steady_clock::now() + cache_time;
  return cached_ = std::move(rules);
}

ThresholdRules Thresholds::for_request(const Arguments& arguments) {
  if (const auto given = arguments.integer("thresholdMs", 0, end_of_time)) return ThresholdRules(*given);
  auto rules = all();
  if (const auto application = arguments.text("application")) {
    std::erase_if(rules, [&](const auto& rule) { return rule.owner.application != *application; });
  }
  return ThresholdRules(ThresholdRules::default_threshold, std::move(rules));
}

void Thresholds::set(const Owner& owner, const std::string& route, std::optional<Millis> threshold) {
  ThresholdRows rows;
  rows.begin_row(tenant_, owner, now());
  rows.route_id.add(route);
  rows.threshold_ms.add(threshold);
  rows.insert_into(engine_, {.table = tables_.sla_thresholds.sql_name()});
  forget_cached();
}

void Thresholds::forget_cached() {
  const std::scoped_lock lock(mutex_);
  cached_until_ = {};
}

}  // namespace wadi::camel
