#include <array>
#include <map>

#include "base/text.hpp"
#include "cdr/reports/reports.hpp"
#include "reading/paging.hpp"

// FINAL would read every part around each record that the indexes find. So a history reads without it, and keeps the
// last version of each record by itself.
namespace wadi::cdr {
namespace {

constexpr std::size_t rows_per_piece = 2000;

constexpr auto csv_columns = std::to_array<std::string_view>(
    {"role", "rawId", "msisdn", "calledNumber", "serviceType", "radioAccessType", "cellId", "direction", "startTime",
     "endTime", "durationSeconds", "bytesUplink", "bytesDownlink", "imsi", "imei", "sourceIp", "terminationCause"});

/// A corrected record can share its time and id with the one that it failed to replace.
reading::Order newest_first() {
  return {.time_column = "session_start_time",
          .tie_breakers = {"cdr_id", "cityHash64(service_type, radio_access_type, cell_id, msisdn)"}};
}

struct History {
  [[nodiscard]] reading::Page read(const reading::PageRequest& page) const {
    const reading::Order order = newest_first();
    clickhouse::Query query;
    const std::string party = query.bind(number);
    clickhouse::Conditions conditions = place_conditions(query, arguments);
    conditions.add(fmt::format("(msisdn = {0} OR called_number = {0})", party));
    reading::require_between(conditions, "session_start_time", arguments.instant("from"), arguments.instant("to"));
    if (page.after) conditions.add(order.after_sql(*page.after));
    query.sql = fmt::format(R"(
        SELECT if(msisdn = {}, 'caller', 'callee') AS role, raw_id AS rawId, msisdn, called_number AS calledNumber,
               service_type AS serviceType, radio_access_type AS radioAccessType, cell_id AS cellId, direction,
               session_start_time AS startTime, session_end_time AS endTime, duration_seconds AS durationSeconds,
               bytes_uplink AS bytesUplink, bytes_downlink AS bytesDownlink, imsi, imei,
               if(toUInt32(source_ip) = 0, source_ip_other, toString(source_ip)) AS sourceIp,
               termination_cause AS terminationCause, processed_at, {}
        FROM {} PREWHERE {} ORDER BY place DESC, processed_at DESC LIMIT 1 BY place LIMIT {})",
                            party, order.place_sql(), records.table.sql_name(), conditions.sql(), page.limit + 1);
    reading::Page found(records.engine.rows(query), page.limit);
    drop_redirected(found.data);
    for (json::value& row : found.data) row.as_object().erase("processed_at");
    return found;
  }

  /// The callee is no part of the sorting key, so a record's last version may name another one.
  void drop_redirected(json::array& rows) const {
    std::vector<std::string> keys;
    std::vector<std::string> callers;
    for (const json::value& row : rows) {
      if (row.at("role") != "callee") continue;
      const auto text = [&](std::string_view name) { return clickhouse::quote_string(row.at(name).as_string()); };
      keys.push_back(fmt::format("({}, {}, {}, {})", text("serviceType"), text("radioAccessType"), text("cellId"),
                                 clickhouse::instant(static_cast<Millis>(reading::place_of(row).front()))));
      callers.push_back(text("msisdn"));
    }
    if (keys.empty()) return;
    clickhouse::Query query;
    // The keys leave a granule of every part. The callers' Bloom filter leaves few of those, and the PREWHERE no row.
    query.sql = fmt::format(R"(
        SELECT {}, processed_at FROM {} PREWHERE msisdn IN ({}) AND called_number != {}
        WHERE (service_type, radio_access_type, cell_id, session_start_time) IN ({})
        SETTINGS optimize_move_to_prewhere = 0)",
                            newest_first().place_sql(), records.table.sql_name(), fmt::join(callers, ", "),
                            query.bind(number), fmt::join(keys, ", "));
    std::map<reading::Place, std::string> redirected_at;
    for (const json::value& row : records.engine.rows(query)) {
      std::string& latest = redirected_at[reading::place_of(row)];
      latest = std::max(latest, text_of(row.at("processed_at")));
    }
    const auto is_redirected = [&](const json::value& row) {
      const auto found = redirected_at.find(reading::place_of(row));
      return found != redirected_at.end() && found->second > text_of(row.at("processed_at"));
    };
    rows.erase(std::ranges::remove_if(rows, is_redirected).begin(), rows.end());
  }

  Records records;
  http::Arguments arguments;
  std::string number;
};

}  // namespace

http::Response subscriber_history(const Records& records, const http::Request& request) {
  const std::string given = request.arguments.required("number");
  std::string scratch;
  const History history{records, request.arguments, std::string(records.numbers.normalise(trim(given), scratch))};
  if (!wants_csv(request)) {
    json::object page = history.read(reading::PageRequest::from(request.arguments, newest_first())).to_json();
    page["number"] = history.number;
    return http::json_response(page);
  }
  // The first piece is read now, while a failure can still have its own status.
  const reading::Page first = history.read({.limit = rows_per_piece});
  http::Response response = csv_response("history", first.data, csv_columns);
  response.next_piece = [history, after = first.next]() mutable -> std::optional<std::string> {
    if (!after) return std::nullopt;
    const reading::Page page = history.read({.limit = rows_per_piece, .after = after});
    after = page.next;
    return csv_lines(page.data, csv_columns);
  };
  return response;
}

}  // namespace wadi::cdr
