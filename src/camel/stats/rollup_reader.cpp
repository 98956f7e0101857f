#include "camel/stats/rollup_reader.hpp"

#include <algorithm>

#include "camel/stats/cover.hpp"

namespace wadi::camel {
namespace {

using clickhouse::instant;

constexpr std::size_t max_groups = 200'000;

std::string cover_sql(const std::vector<SpanRange>& ranges) {
  std::vector<std::string> any;
  any.reserve(ranges.size());
  for (const auto& [span, from, to] : ranges) {
    any.push_back(
        fmt::format("(span_seconds = {} AND time >= {} AND time < {})", span / second_ms, instant(from), instant(to)));
  }
  return fmt::format("{}", fmt::join(any, " OR "));
}

bool needs_routes(const Selection& selection) {
  return selection.scope.route || std::ranges::count(selection.groups, "route_id") > 0 ||
         (selection.thresholds && selection.thresholds->depends_on_route());
}

/// Runs `SELECT groups, aggregates FROM source GROUP BY groups`.
void for_each_group(clickhouse::Engine& engine, const Selection& selection, const Query& bound,
                    const std::string& aggregates, const std::string& source, const auto& visit) {
  std::string columns;
  std::vector<std::string> names;
  for (const std::string& group : selection.groups) {
    names.push_back(fmt::format("group{}", names.size()));
    columns += fmt::format("{} AS {}, ", group, names.back());
  }
  const json::array rows =
      engine.rows(bound.with(fmt::format("SELECT {}{} FROM {} GROUP BY {} LIMIT {}", columns, aggregates, source,
                                         fmt::join(names, ", "), max_groups + 1)));
  check_figure_count(rows.size());
  for (const auto& row : rows) {
    Group group;
    for (const auto& name : names) {
      const json::value& value = row.at(name);
      group.push_back(value.is_string() ? text_of(value) : json::serialize(value));
    }
    visit(group, row);
  }
}

/// The rows of a raw table that the selection covers, with `time` as a rollup would have it.
std::string raw_source(const Selection& selection, Conditions conditions, std::string_view table,
                       std::string_view start_time) {
  require_between(conditions, start_time, selection.edges.front(), selection.edges.back());
  return fmt::format("(SELECT *, toDateTime64(toStartOfMinute({}), 3, 'UTC') AS time FROM {} WHERE {})", start_time,
                     table, conditions.sql());
}

Figures figures_of(const json::value& row) {
  const auto number = [&](std::string_view name) { return integer_of(row.at(name)); };
  Figures figures{.total = number("total"), .failed = number("failed"), .timed = number("timed")};
  if (row.as_object().contains("running")) {
    figures.active = number("recent");
    figures.abandoned = number("running") - figures.active;
  }
  if (row.as_object().contains("compliant")) figures.compliant = number("compliant");
  if (row.as_object().contains("doubtful") && number("doubtful") > 0) figures.compliant.reset();
  if (figures.timed == 0) return figures;
  figures.average = static_cast<double>(number("spent")) / static_cast<double>(figures.timed);
  figures.maximum = number("longest");
  if (const auto* bounds = row.as_object().if_contains("percentiles")) {
    const auto percentile = [&](std::size_t index) {
      return std::min(integer_of(bounds->at(index)), number("longest"));
    };
    figures.p50 = percentile(0);
    figures.p95 = percentile(1);
    figures.p99 = percentile(2);
  }
  return figures;
}

std::string aggregates_of(const Selection& selection, Query& query, Millis raw_horizon) {
  std::string sql =
      "sum(total_count) AS total, sum(failed_count) AS failed, sum(duration_count) AS timed, "
      "sum(duration_sum) AS spent, max(duration_max) AS longest";
  if (selection.with_percentiles) {
    sql +=
        ", quantilesExactWeightedArray(0.5, 0.95, 0.99)(durations.1, CAST(durations.2, 'Array(UInt64)')) AS "
        "percentiles";
  }
  // An execution older than the raw data can no longer be finished: its record would be rejected.
  if (selection.with_activity) {
    sql += fmt::format(", sum(running_count) AS running, sumIf(running_count, time >= {}) AS recent",
                       instant(raw_horizon));
  }
  if (!selection.thresholds) return sql;
  const std::string rounded = selection.thresholds->sql(query, /*rounded=*/true);
  sql += fmt::format(", sum(arraySum((bound, runs) -> runs * (bound <= {}), durations.1, durations.2)) AS compliant",
                     rounded);
  if (selection.thresholds->are_round()) return sql;
  // Such a threshold splits the histogram bucket above `rounded`, which only raw data can resolve.
  return sql + fmt::format(
                   ", countIf(time < {0} AND {1} != {2} AND has(durations.1, {1} + toInt64(exp10(length(toString({1})) "
                   "- 3))))"
                   " AS doubtful",
                   instant(raw_horizon), rounded, selection.thresholds->sql(query, /*rounded=*/false));
}

}  // namespace

void check_figure_count(std::size_t count) {
  if (count > max_groups)
    fail(Fault::Invalid, "that gives over {} figures; filter, or ask for fewer buckets", max_groups);
}

std::optional<double> Figures::compliance_percent() const {
  if (timed == 0 || !compliant) return std::nullopt;
  return 100.0 * static_cast<double>(*compliant) / static_cast<double>(timed);
}

Selection Selection::from(const Arguments& arguments) {
  const auto processor = arguments.text("processorId");
  return {.scope = Scope::from(arguments), .of_steps = processor.has_value(), .processor = processor};
}

std::map<Group, Figures> RollupReader::read(const Selection& selection) {
  const auto ranges = cover(selection.edges, selection.longest_span);
  if (ranges.empty()) return {};
  Query query;
  Conditions scope = selection.scope.conditions(query);
  require_equal(scope, query, "processor_id", selection.processor);
  Conditions conditions = Conditions(scope).add(cover_sql(ranges));
  if (!selection.of_steps) conditions.add(needs_routes(selection) ? "per_route = 1" : "per_route = 0");

  std::map<Group, Figures> groups;
  const Millis raw_horizon = floor_to(tables_.raw_retention.horizon(now()), day_ms);
  for_each_group(engine_, selection, query, aggregates_of(selection, query, raw_horizon),
                 fmt::format("{} WHERE {}", selection.of_steps ? "step_sums" : "execution_sums", conditions.sql()),
                 [&](const Group& group, const json::value& row) { groups[group] = figures_of(row); });

  // Raw rows are stored a moment before their sums, so each correction is kept within what the sums allow.
  const auto correct = [&](const std::string& source, const auto& apply) {
    for_each_group(engine_, selection, query, "count() AS found", source,
                   [&](const Group& group, const json::value& row) {
                     if (const auto known = groups.find(group); known != groups.end())
                       apply(known->second, integer_of(row.at("found")));
                   });
  };
  if (!selection.of_steps && std::ranges::any_of(groups, [](const auto& entry) { return entry.second.active > 0; })) {
    correct(raw_source(selection, scope, "abandoned_executions", "start_time"),
            [](Figures& figures, std::int64_t found) {
              figures.abandoned += std::min(found, figures.active);
              figures.active -= std::min(found, figures.active);
            });
  }
  if (selection.thresholds && !selection.thresholds->are_round()) {
    const std::string rounded = selection.thresholds->sql(query, /*rounded=*/true);
    scope.add(fmt::format("finished AND status != 'RUNNING' AND duration_ms > {} AND duration_ms <= {}", rounded,
                          selection.thresholds->sql(query, /*rounded=*/false)));
    correct(selection.of_steps ? raw_source(selection, scope, "processor_executions", "execution_start_time")
                               : raw_source(selection, scope, "executions", "start_time"),
            [](Figures& figures, std::int64_t found) {
              if (figures.compliant) figures.compliant = std::min(figures.timed, *figures.compliant + found);
            });
  }
  return groups;
}

}  // namespace wadi::camel
