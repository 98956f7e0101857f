#include "camel/search/search.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace wadi::camel {
namespace {

using clickhouse::Engine;

constexpr std::string_view summary_columns = R"(
    execution_id AS executionId, nullIf(exchange_id, '') AS exchangeId, nullIf(correlation_id, '') AS correlationId,
    nullIf(trace_id, '') AS traceId, environment AS environmentId, application_id AS applicationId, route_id AS routeId,
    nullIf(instance_id, '') AS instanceId, status, start_time AS startTime, end_time AS endTime,
    duration_ms AS durationMs, nullIf(error_type, '') AS errorType, nullIf(error_message, '') AS errorMessage, attributes)";

/// The tables behind the view `executions`. Asking each for its own first rows is much faster than asking the view.
constexpr std::array<std::string_view, 2> execution_tables{"direct_executions", "tracked_executions FINAL"};

/// Reading in order helps to pick a page from many matches, but is only overhead for a few.
constexpr std::string_view look_up_settings = " SETTINGS optimize_read_in_order = 0";

constexpr std::int64_t suggestion_sample = 100'000;

struct Slice {
  std::optional<Millis> from;
  std::optional<Millis> to;

  [[nodiscard]] Conditions bound(Conditions conditions) const {
    require_between(conditions, "start_time", from, to);
    return conditions;
  }
};

bool any_row(Engine& engine, const Query& from) {
  return !engine.rows(from.with("SELECT 1 " + from.sql + " LIMIT 1")).empty();
}

/// Whether a word or attribute is one that recent executions have, rather than a key that few ever do.
bool is_common(Engine& engine, const ExecutionFilter& filter, const ExecutionFilter::OwnOrStep& match,
               const Slice& recent) {
  const std::string scope = recent.bound(filter.shared).sql();
  return any_row(engine, filter.query.with(fmt::format("FROM direct_executions WHERE {} AND {}", scope, match.own)));
}

/// The newest page usually lies in the last minutes, so those are searched first, and older data only if need be.
std::vector<Slice> slices_of(Engine& engine, const ExecutionFilter& filter, const PageRequest& request) {
  Slice rest{filter.from_time, filter.to_time};
  if (filter.is_look_up || !filter.order.descending || !filter.order.leading.empty()) return {rest};
  Millis newest = std::min(now(), rest.to.value_or(end_of_time));
  if (request.after) newest = std::min(newest, static_cast<Millis>(request.after->front()));
  for (const auto& match : filter.own_or_step) {
    if (match.is_indexed && !match.in_steps && !is_common(engine, filter, match, {newest - hour_ms, newest}))
      return {rest};
  }
  // A filter leaves fewer rows, and a slice of a few granules costs no more than one of a few rows.
  const bool is_filtered = filter.shared.sql() != Conditions().sql() || filter.own.sql() != Conditions().sql() ||
                           !filter.own_or_step.empty();
  std::vector<Slice> slices;
  for (const Millis length : {is_filtered ? 3 * hour_ms : 10 * minute_ms, 2 * day_ms}) {
    if (newest - length <= rest.from.value_or(0)) break;
    slices.push_back({newest - length, std::exchange(rest.to, newest - length)});
  }
  slices.push_back(rest);
  return slices;
}

std::string matching_steps(const ExecutionFilter& filter, const ExecutionFilter::OwnOrStep& match, const Slice& slice) {
  return "FROM step_payloads WHERE " + slice.bound(filter.shared).add(match.step).sql();
}

/// Leaves out of the search what an index shows to be empty.
void narrow(Engine& engine, ExecutionFilter& filter) {
  for (auto& match : filter.own_or_step) {
    if (match.is_indexed)
      match.in_steps =
          any_row(engine, filter.query.with(matching_steps(filter, match, {filter.from_time, filter.to_time})));
  }
  if (filter.with_incomplete) filter.with_incomplete = any_row(engine, {"FROM loose_spans"});
}

/// Conditions, of which any may hold. An OR would keep ClickHouse from using its indexes, so the first indexed filter
/// splits the search in two: where the execution matches it, and where a step does.
std::vector<Conditions> branches_of(const ExecutionFilter& filter, const Slice& slice) {
  Conditions common = slice.bound(filter.shared).add(filter.own.sql());
  std::vector<std::string> alternatives{"1"};
  for (const auto& match : filter.own_or_step) {
    const std::string in_steps =
        fmt::format("(start_time, identity, finished) IN (SELECT start_time, identity, finished {})",
                    matching_steps(filter, match, slice));
    if (!match.in_steps) {
      common.add(match.own);
    } else if (match.is_indexed && alternatives.size() == 1) {
      alternatives = {match.own, in_steps};
    } else {
      common.add(fmt::format("({}) OR {}", match.own, in_steps));
    }
  }
  std::vector<Conditions> branches;
  branches.reserve(alternatives.size());
  for (const auto& alternative : alternatives) branches.push_back(Conditions(common).add(alternative));
  return branches;
}

json::array search_slice(Engine& engine, const ExecutionFilter& filter, const Slice& slice, const std::string& columns,
                         std::size_t limit) {
  std::vector<std::string_view> tables(execution_tables.begin(), execution_tables.end());
  if (filter.with_incomplete) tables.emplace_back("incomplete_executions");
  std::vector<std::string> selects;
  for (const auto& branch : branches_of(filter, slice)) {
    for (const std::string_view table : tables) {
      selects.push_back(fmt::format("(SELECT {} FROM {} WHERE {} ORDER BY {} LIMIT {}{})", columns, table, branch.sql(),
                                    filter.order.order_by_sql(), limit, filter.is_look_up ? look_up_settings : ""));
    }
  }
  std::map<Place, json::value> by_place;
  for (auto& row : engine.rows(filter.query.with(fmt::format("{}", fmt::join(selects, " UNION ALL "))))) {
    Place place = place_of(row);
    by_place.try_emplace(std::move(place), std::move(row));
  }
  json::array rows;
  for (auto& [place, row] : by_place) rows.push_back(std::move(row));
  if (filter.order.descending) std::ranges::reverse(rows);
  return rows;
}

/// The rows of a page that `select` picks, by their identity and start time.
std::map<std::pair<Millis, std::uint64_t>, json::value*> rows_by_key(json::array& rows, const auto& select) {
  std::map<std::pair<Millis, std::uint64_t>, json::value*> picked;
  for (auto& row : rows) {
    const Place place = place_of(row);
    if (select(row)) picked[{static_cast<Millis>(place[place.size() - 2]), place.back()}] = &row;
  }
  return picked;
}

/// Runs `SELECT columns FROM source WHERE ... tail` over the picked rows, and visits each with its result.
void complete_rows(Engine& engine, const Query& bound, json::array& rows, const auto& select, std::string_view columns,
                   std::string_view source, std::string_view tail, const auto& visit) {
  const auto picked = rows_by_key(rows, select);
  if (picked.empty()) return;
  std::vector<const json::value*> keys;
  keys.reserve(picked.size());
  for (const auto& [key, row] : picked) keys.push_back(row);
  for (const auto& result : engine.rows(bound.with(
           fmt::format("SELECT toUnixTimestamp64Milli(start_time) AS startMs, identity{} FROM {} WHERE {} {}", columns,
                       source, keys_condition(keys), tail)))) {
    const auto row =
        picked.find({integer_of(result.at("startMs")), result.at("identity").template to_number<std::uint64_t>()});
    if (row != picked.end()) visit(row->second->as_object(), result);
  }
}

json::object match_of(const json::value& found, const json::value& seq, const json::value& processor) {
  return {{"field", found.at(0)},  {"seq", seq},          {"processorId", processor},
          {"before", found.at(1)}, {"text", found.at(2)}, {"after", found.at(3)}};
}

void explain_matches(Engine& engine, const ExecutionFilter& filter, const TextFilter& text, json::array& rows) {
  for (auto& row : rows) {
    const json::value found = row.at("found");
    row.as_object().erase("found");
    if (!found.at(0).as_string().empty()) row.as_object()["match"] = match_of(found, nullptr, nullptr);
  }
  complete_rows(
      engine, filter.query, rows, [](const json::value& row) { return !row.as_object().contains("match"); },
      fmt::format(", seq, processor_id, {} AS found", text.match_sql(Level::Step)), "step_payloads",
      fmt::format("AND {} ORDER BY finished DESC, place LIMIT 1 BY start_time, identity", text.condition(Level::Step)),
      [](json::object& row, const json::value& step) {
        row["match"] = match_of(step.at("found"), step.at("seq"), step.at("processor_id"));
      });
}

void mark_abandoned(Engine& engine, json::array& rows) {
  complete_rows(
      engine, {}, rows, [](const json::value& row) { return row.at("status") == "RUNNING"; }, "",
      "abandoned_executions", "",
      [](json::object& row, const json::value& /*result*/) { row["status"] = "ABANDONED"; });
}

}  // namespace

std::string keys_condition(std::span<const json::value* const> rows) {
  std::set<std::string> times;
  std::set<std::uint64_t> identities;
  for (const json::value* row : rows) {
    const Place place = place_of(*row);
    times.insert(clickhouse::instant(static_cast<Millis>(place[place.size() - 2])));
    identities.insert(place.back());
  }
  return fmt::format("start_time IN ({}) AND identity IN ({})", fmt::join(times, ","), fmt::join(identities, ","));
}

Page search_executions(Engine& engine, ExecutionFilter filter, const PageRequest& request,
                       std::string_view extra_columns) {
  std::string columns = fmt::format("{}, {}{}", summary_columns, filter.order.place_sql(), extra_columns);
  if (filter.text) columns += fmt::format(", {} AS found", filter.text->match_sql(Level::Execution));
  narrow(engine, filter);
  const std::vector<Slice> slices = slices_of(engine, filter, request);
  if (request.after) filter.own.add(filter.order.after_sql(*request.after));

  json::array rows;
  for (const Slice& slice : slices) {
    for (auto& row : search_slice(engine, filter, slice, columns, request.limit + 1 - rows.size())) {
      rows.push_back(std::move(row));
    }
    if (rows.size() > request.limit) break;
  }
  Page page(std::move(rows), request.limit);
  if (filter.text) explain_matches(engine, filter, *filter.text, page.data);
  mark_abandoned(engine, page.data);
  return page;
}

json::array suggest_attributes(Engine& engine, const Arguments& arguments, const std::optional<std::string>& key) {
  Query query;
  Conditions conditions =
      Slice{arguments.instant("timeFrom"), arguments.instant("timeTo")}.bound(Scope::from(arguments).conditions(query));
  const std::string candidates = fmt::format(
      "arrayFilter(item -> item != '' AND startsWith(lowerUTF8(item), lowerUTF8({})), {})",
      query.bind(arguments.text("prefix").value_or("")),
      key ? fmt::format("[attributes[{}]]", query.bind(*key)) : "CAST(mapKeys(attributes), 'Array(String)')");
  conditions.add("notEmpty(candidates)");
  std::vector<std::string> samples;
  for (const std::string_view table : {"direct_executions", "tracked_executions", "step_payloads"}) {
    samples.push_back(fmt::format("(SELECT {} AS candidates FROM {} WHERE {} ORDER BY start_time DESC LIMIT {})",
                                  candidates, table, conditions.sql(), suggestion_sample));
  }
  query.sql =
      fmt::format("SELECT arrayJoin(candidates) AS text FROM ({}) GROUP BY text ORDER BY count() DESC, text LIMIT {}",
                  fmt::join(samples, " UNION ALL "), arguments.integer("limit", 1, 500).value_or(20));
  json::array texts;
  for (const auto& row : engine.rows(query)) texts.push_back(row.at("text"));
  return texts;
}

}  // namespace wadi::camel
