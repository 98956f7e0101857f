#include "camel/search/export.hpp"

#include <algorithm>
#include <array>

#include "base/csv.hpp"
#include "camel/search/search.hpp"

namespace wadi::camel {
namespace {

constexpr std::int64_t rows_per_piece = 10'000;

constexpr std::array<std::string_view, 15> csv_columns{"executionId",   "exchangeId",    "correlationId", "traceId",
                                                       "environmentId", "applicationId", "routeId",       "instanceId",
                                                       "status",        "startTime",     "endTime",       "durationMs",
                                                       "errorType",     "errorMessage",  "attributes"};

struct Export {
  clickhouse::Engine& engine;
  ExecutionFilter filter;
  bool is_csv = true;
  std::int64_t remaining = 0;
  std::optional<Place> after;

  std::optional<std::string> operator()() {
    if (remaining == 0) return std::nullopt;
    Page page =
        search_executions(engine, filter, {static_cast<std::size_t>(std::min(remaining, rows_per_piece)), after});
    after = page.next;
    remaining = after ? remaining - std::ssize(page.data) : 0;
    std::string text;
    for (auto& row : page.data) {
      row.as_object().erase("place");
      text += is_csv ? csv_line(row.as_object(), csv_columns) : json::serialize(row) + "\n";
    }
    return text;
  }
};

}  // namespace

http::Response export_executions(clickhouse::Engine& engine, const http::Arguments& arguments) {
  constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
  const std::string_view format = arguments.choice("format", {"csv", "jsonl"});
  Export pages{.engine = engine,
               .filter = ExecutionFilter::from(arguments),
               .is_csv = format == "csv",
               .remaining = arguments.integer("limit", 1, unlimited).value_or(unlimited)};
  pages.filter.text.reset();
  // The first page is read now, while a failure can still have its own status.
  const std::string first = pages().value_or("");
  return {.content_type = pages.is_csv ? "text/csv; charset=utf-8" : "application/x-ndjson",
          .body = pages.is_csv ? fmt::format("{}\r\n{}", fmt::join(csv_columns, ","), first) : first,
          .headers = {{"Content-Disposition", fmt::format("attachment; filename=\"executions.{}\"", format)}},
          .next_piece = pages};
}

}  // namespace wadi::camel
