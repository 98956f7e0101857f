#include "cdr/reports/reports.hpp"

#include <array>
#include <functional>
#include <span>

#include "base/csv.hpp"
#include "cdr/normalise/normaliser.hpp"

// Every report reads with FINAL, so that a replay counts once before it is merged too.
namespace wadi::cdr {
namespace {

using clickhouse::Query;
using http::Arguments;
using reading::Window;

constexpr std::int64_t default_limit = 20;
constexpr std::int64_t max_limit = 100'000;

constexpr std::array<std::string_view, 4> total_names{"sessions", "minutes", "bytesUplink", "bytesDownlink"};

/// What a report is grouped by: each key's name in the answer, and its SQL.
using Keys = std::vector<std::pair<std::string_view, std::string>>;

json::array totals_by(const Records& records, const Arguments& arguments, const Window& window, const Keys& keys,
                      std::string_view order) {
  Query query;
  clickhouse::Conditions conditions = place_conditions(query, arguments);
  reading::require_between(conditions, "session_start_time", window.from, window.to);
  std::string selected;
  for (const auto& [name, sql] : keys) selected += fmt::format("{} AS {}, ", sql, name);
  query.sql = fmt::format(R"(
      SELECT {} count() AS sessions, sum(duration_seconds) / 60 AS minutes,
             sum(bytes_uplink) AS bytesUplink, sum(bytes_downlink) AS bytesDownlink
      FROM {} FINAL WHERE {} GROUP BY ALL ORDER BY {}
      SETTINGS do_not_merge_across_partitions_select_final = 1)",
                          selected, records.table.sql_name(), conditions.sql(), order);
  return records.engine.rows(query);
}

http::Response respond(const http::Request& request, std::string_view name, const Keys& keys,
                       const json::object& report) {
  if (!wants_csv(request)) return http::json_response(report);
  std::vector<std::string_view> columns;
  for (const auto& key : keys) columns.push_back(key.first);
  columns.insert(columns.end(), total_names.begin(), total_names.end());
  return csv_response(name, report.at("data").as_array(), columns);
}

http::Response traffic(const Records& records, const http::Request& request) {
  const Arguments& arguments = request.arguments;
  const Window window = Window::from_arguments(arguments);
  const std::vector<Millis> edges = window.bucket_edges(arguments);
  const Keys keys{
      {"time", fmt::format("fromUnixTimestamp64Milli({}, 'UTC')", reading::bucket_sql("session_start_time", edges))},
      {"serviceType", "service_type"},
      {"radioAccessType", "radio_access_type"}};
  json::object report{{"edges", json::array()}};
  for (const Millis edge : edges) report["edges"].as_array().emplace_back(format_instant(edge));
  report["data"] = totals_by(records, arguments, window, keys, "time, serviceType, radioAccessType");
  return respond(request, "traffic", keys, report);
}

struct Ranking {
  std::string_view name;
  std::string_view summary;
  std::string_view response;
  std::string_view key;
  std::string_view column;
};

constexpr auto rankings = std::to_array<Ranking>({
    {"cells", "The busiest cells", "CellReport", "cellId", "cell_id"},
    {"subscribers", "The top subscribers, as callers", "SubscriberReport", "msisdn", "msisdn"},
    {"causes", "Termination causes", "CauseReport", "terminationCause", "termination_cause"},
});

http::Response rank(const Records& records, const Ranking& ranking, const http::Request& request) {
  const Arguments& arguments = request.arguments;
  const std::string_view measure = arguments.choice("sort", {"sessions", "minutes", "bytes"});
  const std::string order =
      fmt::format("{} DESC, {} LIMIT {}", measure == "bytes" ? "bytesUplink + bytesDownlink" : measure, ranking.key,
                  arguments.integer("limit", 1, max_limit).value_or(default_limit));
  const Keys keys{{ranking.key, std::string(ranking.column)}};
  json::object report;
  report["data"] = totals_by(records, arguments, Window::from_arguments(arguments), keys, order);
  return respond(request, ranking.name, keys, report);
}

}  // namespace

void add_report_routes(http::Router& router, const Records& records) {
  const auto get = [&](const std::string& path, std::string_view summary, std::string_view query,
                       std::string_view response, auto respond_to) {
    router.add_api({.method = "GET",
                    .path = path,
                    .summary = fmt::format("Call records: {}", summary),
                    .query = fmt::format("CallFilter {}", query),
                    .response = fmt::format("{} text/csv", response),
                    .handler = http::answer(std::move(respond_to))});
  };
  get("/cdr/reports/traffic", "Sessions, minutes and bytes over time, by service and radio type", "Window BucketQuery",
      "TrafficReport", std::bind_front(traffic, records));
  for (const Ranking& ranking : rankings) {
    get(fmt::format("/cdr/reports/{}", ranking.name), ranking.summary, "Window CallRanking", ranking.response,
        std::bind_front(rank, records, ranking));
  }
  get("/cdr/subscribers/{number}", "One number's records as caller and as callee, newest first", "HistoryQuery Paging",
      "CallHistory", std::bind_front(subscriber_history, records));
}

clickhouse::Conditions place_conditions(Query& query, const Arguments& arguments) {
  clickhouse::Conditions conditions;
  if (const auto given = arguments.text("serviceType")) {
    const std::string_view service = service_type_of(*given);
    if (service.empty()) fail(Fault::Invalid, "serviceType must be VOICE, SMS, MMS or DATA, not '{}'", *given);
    conditions.add("service_type = " + query.bind(service));
  }
  if (const auto given = arguments.text("radioAccessType")) {
    conditions.add("radio_access_type = " + query.bind(radio_access_type_of(*given)));
  }
  reading::require_equal(conditions, query, "cell_id", arguments.text("cellId"));
  return conditions;
}

bool wants_csv(const http::Request& request) {
  if (!request.arguments.text("format")) return request.header("accept").starts_with("text/csv");
  return request.arguments.choice("format", {"json", "csv"}) == "csv";
}

std::string csv_lines(const json::array& rows, std::span<const std::string_view> columns) {
  std::string text;
  for (const auto& row : rows) text += csv_line(row.as_object(), columns);
  return text;
}

http::Response csv_response(std::string_view name, const json::array& rows, std::span<const std::string_view> columns) {
  return {.content_type = "text/csv; charset=utf-8",
          .body = fmt::format("{}\r\n{}", fmt::join(columns, ","), csv_lines(rows, columns)),
          .headers = {{"Content-Disposition", fmt::format("attachment; filename=\"{}.csv\"", name)}}};
}

}  // namespace wadi::cdr
