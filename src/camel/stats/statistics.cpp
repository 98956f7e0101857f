#include "camel/stats/statistics.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <map>
#include <set>

#include "camel/stats/errors.hpp"

namespace wadi::camel {
namespace {

using clickhouse::instant;

constexpr std::size_t hours_a_day = 24;
constexpr std::size_t hours_a_week = 7 * hours_a_day;

json::object totals_of(const Figures& figures) {
  return {{"totalCount", figures.total},
          {"failedCount", figures.failed},
          {"activeCount", figures.active},
          {"avgDurationMs", or_null(figures.average)}};
}

Selection over_window(const Arguments& arguments, std::vector<std::string> groups) {
  const auto window = Window::from_arguments(arguments);
  auto selection = Selection::from(arguments);
  selection.edges = {window.from, window.to};
  selection.groups = std::move(groups);
  return selection;
}

Selection over_buckets(const Arguments& arguments) {
  auto selection = Selection::from(arguments);
  selection.edges = Window::from_arguments(arguments).bucket_edges(arguments);
  selection.groups = {bucket_sql("time", selection.edges)};
  selection.with_percentiles = selection.with_activity = true;
  return selection;
}

/// `group` is that of the series, which the bucket's start comes before.
json::object series_of(const std::map<Group, Figures>& groups, const std::vector<Millis>& edges, Group group) {
  group.insert(group.begin(), "");
  json::array buckets;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    group.front() = std::to_string(edges[i - 1]);
    const auto found = groups.find(group);
    const Figures figures = found == groups.end() ? Figures{} : found->second;
    json::object bucket = totals_of(figures);
    bucket.insert({{"time", format_instant(edges[i - 1])},
                   {"end", format_instant(edges[i])},
                   {"p50DurationMs", or_null(figures.p50)},
                   {"p95DurationMs", or_null(figures.p95)},
                   {"p99DurationMs", or_null(figures.p99)}});
    buckets.push_back(std::move(bucket));
  }
  json::object series;
  series["buckets"] = std::move(buckets);
  return series;
}

/// The busiest first.
json::array by_total(json::array rows) {
  std::ranges::stable_sort(rows, std::greater(),
                           [](const json::value& row) { return integer_of(row.at("totalCount")); });
  return rows;
}

json::value named_or_null(const Group& group, std::size_t index) {
  return index < group.size() && !group[index].empty() ? json::value(group[index]) : nullptr;
}

}  // namespace

json::value overview(RollupReader& rollups, Thresholds& thresholds, const Arguments& arguments) {
  const auto window = Window::from_arguments(arguments);
  auto selection = Selection::from(arguments);
  auto error_types = std::async(std::launch::async, count_error_types, std::ref(rollups.engine()), selection, window);

  // The three windows may overlap, so one pass hands each row to all that hold it.
  std::set<Millis> edges;
  std::vector<std::string> holds;
  for (const Window& each : {window, Window{window.from - day_ms, window.to - day_ms}, window.day_around(now())}) {
    edges.insert({each.from, each.to});
    holds.push_back(fmt::format("time >= {} AND time < {}", instant(each.from), instant(each.to)));
  }
  selection.edges.assign(edges.begin(), edges.end());
  selection.groups = {
      fmt::format("arrayJoin(arrayFilter((name, holds) -> holds, [0, 1, 2], [{}]))", fmt::join(holds, ", "))};
  selection.with_percentiles = selection.with_activity = true;
  selection.thresholds = thresholds.for_request(arguments);
  auto groups = rollups.read(selection);
  const Figures& current = groups[{"0"}];
  const Figures& previous = groups[{"1"}];

  json::array unavailable;
  if (!current.compliant) unavailable.emplace_back("slaCompliance");
  if (!previous.compliant) unavailable.emplace_back("prevSlaCompliance");
  json::object stats = totals_of(current);
  stats.insert({{"abandonedCount", current.abandoned},
                {"maxDurationMs", or_null(current.maximum)},
                {"p50LatencyMs", or_null(current.p50)},
                {"p95LatencyMs", or_null(current.p95)},
                {"p99LatencyMs", or_null(current.p99)},
                {"slaCompliance", or_null(current.compliance_percent())},
                {"prevTotalCount", previous.total},
                {"prevFailedCount", previous.failed},
                {"prevAvgDurationMs", or_null(previous.average)},
                {"prevP99LatencyMs", or_null(previous.p99)},
                {"prevSlaCompliance", or_null(previous.compliance_percent())},
                {"totalToday", groups[{"2"}].total},
                {"activeErrorTypes", error_types.get()},
                {"unavailable", unavailable}});
  return stats;
}

json::value timeseries(RollupReader& rollups, const Arguments& arguments) {
  const Selection selection = over_buckets(arguments);
  return series_of(rollups.read(selection), selection.edges, {});
}

json::value timeseries_by(RollupReader& rollups, const std::string& column, const Arguments& arguments) {
  Selection selection = over_buckets(arguments);
  selection.groups.push_back(column);
  const auto groups = rollups.read(selection);
  json::object by_name;
  for (const auto& [group, figures] : groups) {
    if (by_name.contains(group[1])) continue;
    check_figure_count((by_name.size() + 1) * (selection.edges.size() - 1));
    by_name[group[1]] = series_of(groups, selection.edges, {group[1]});
  }
  return by_name;
}

json::value compliance(RollupReader& rollups, Thresholds& thresholds, const Arguments& arguments) {
  const bool by_route = arguments.choice("groupBy", {"application", "route"}) == "route";
  Selection selection = over_window(arguments, {by_route ? "route_id" : "application_id"});
  selection.thresholds = thresholds.for_request(arguments);
  json::object by_name;
  for (const auto& [group, figures] : rollups.read(selection)) {
    by_name[group[0]] = {{"compliant", or_null(figures.compliant)}, {"total", figures.timed}};
  }
  return by_name;
}

json::value punchcard(RollupReader& rollups, const Arguments& arguments) {
  const auto window = Window::from_arguments(arguments, 7 * day_ms);
  auto selection = Selection::from(arguments);
  selection.edges = {window.from, window.to};
  // An hour's row will do only where local hours begin with UTC's.
  selection.longest_span = hour_ms;
  for (Millis time = window.from; time < window.to + day_ms; time += day_ms) {
    if (window.zone.At(absl::FromUnixMillis(time)).offset * second_ms % hour_ms != 0)
      selection.longest_span = minute_ms;
  }
  const Millis unit = selection.longest_span == hour_ms ? hour_ms : 15 * minute_ms;
  selection.groups = {fmt::format("intDiv(toUnixTimestamp64Milli(time), {0}) * {0}", unit)};

  std::array<Figures, hours_a_week> cells{};
  for (const auto& [group, figures] : rollups.read(selection)) {
    const absl::CivilHour hour = absl::ToCivilHour(absl::FromUnixMillis(std::stoll(group[0])), window.zone);
    const std::size_t days_from_sunday = (static_cast<std::size_t>(absl::GetWeekday(hour)) + 1) % 7;
    Figures& cell = cells.at((days_from_sunday * hours_a_day) + hour.hour());
    cell.total += figures.total;
    cell.failed += figures.failed;
  }
  json::array rows;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    rows.push_back(json::object{{"weekday", i / hours_a_day},
                                {"hour", i % hours_a_day},
                                {"totalCount", cells.at(i).total},
                                {"failedCount", cells.at(i).failed}});
  }
  return rows;
}

json::value route_metrics(RollupReader& rollups, Thresholds& thresholds, const Arguments& arguments) {
  Selection selection = over_window(arguments, {"environment", "application_id"});
  if (arguments.choice("groupBy", {"route", "application"}) == "route") selection.groups.emplace_back("route_id");
  selection.with_percentiles = selection.with_activity = true;
  selection.thresholds = thresholds.for_request(arguments);
  json::array rows;
  for (const auto& [group, figures] : rollups.read(selection)) {
    json::object row = totals_of(figures);
    row.insert({{"environmentId", group[0]},
                {"applicationId", group[1]},
                {"routeId", named_or_null(group, 2)},
                {"p99DurationMs", or_null(figures.p99)},
                {"slaCompliance", or_null(figures.compliance_percent())}});
    rows.push_back(std::move(row));
  }
  return by_total(std::move(rows));
}

json::value step_metrics(RollupReader& rollups, const Arguments& arguments) {
  Selection selection = over_window(arguments, {"processor_type"});
  if (arguments.choice("groupBy", {"id", "type"}) == "id") {
    selection.groups.insert(selection.groups.end(), {"environment", "application_id", "route_id", "processor_id"});
  }
  selection.of_steps = selection.with_percentiles = true;
  json::array rows;
  for (const auto& [group, figures] : rollups.read(selection)) {
    rows.push_back(json::object{{"environmentId", named_or_null(group, 1)},
                                {"applicationId", named_or_null(group, 2)},
                                {"routeId", named_or_null(group, 3)},
                                {"processorId", named_or_null(group, 4)},
                                {"processorType", named_or_null(group, 0)},
                                {"totalCount", figures.total},
                                {"failedCount", figures.failed},
                                {"avgDurationMs", or_null(figures.average)},
                                {"p99DurationMs", or_null(figures.p99)}});
  }
  return by_total(std::move(rows));
}

}  // namespace wadi::camel
