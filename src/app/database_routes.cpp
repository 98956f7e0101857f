#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "app/service.hpp"
#include "clickhouse/cluster.hpp"
#include "clickhouse/retention.hpp"

// What belongs to the database as a whole, and to no feed.
namespace wadi::app {
namespace {

using clickhouse::Query;

http::Response answer_sql(Service& service, http::Request& request) {
  const json::object body = request.json_body();
  const auto text = [&](std::string_view name, std::string_view otherwise) -> std::string_view {
    const json::value* value = body.if_contains(name);
    if (value == nullptr || value->is_null()) return otherwise;
    if (!value->is_string()) fail(Fault::Invalid, "{} must be a string", name);
    return value->get_string();
  };
  if (text("query", "").empty()) fail(Fault::Invalid, "query is required");
  auto result = service.user_sql.run(text("query", ""), text("format", "JSON"));
  return {.content_type = std::move(result.content_type), .body = std::move(result.output)};
}

json::value storage(Service& service) {
  const clickhouse::Server server = servers_of(service.database).front();
  const std::vector<std::string> databases = service.databases();
  std::vector<std::string> with_rows;
  with_rows.reserve(databases.size());
  for (const std::string& database : databases) with_rows.push_back(server.rows_database(database));
  Query query;
  query.sql = fmt::format(R"(
      SELECT transform(part.database, {0}, {1}) AS database, table, sum(rows) AS rows, sum(bytes_on_disk) AS bytes,
             count() AS parts
      FROM {2} AS part WHERE active AND part.database IN {0} GROUP BY database, table ORDER BY bytes DESC)",
                          query.bind(with_rows), query.bind(databases), system_table(service.database, "parts"));
  return json::object{{"tables", service.database.rows(query)},
                      {"spoolBytes", service.log.status().used.bytes},
                      {"freeBytes", space(service.directory->path()).available}};
}

json::value rejects(Service& service, const http::Arguments& arguments) {
  Query query;
  const auto feed = arguments.text("feed");
  query.sql =
      fmt::format(R"(
      SELECT server_received_at AS receivedAt, feed, position, code, reason, payload
      FROM rejects WHERE {} ORDER BY server_received_at DESC, position DESC LIMIT {})",
                  feed ? "feed = " + query.bind(*feed) : "1", arguments.integer("limit", 1, 1000).value_or(100));
  return service.database.rows(query);
}

json::value shorten(Service& service, bool apply, const http::Arguments& arguments) {
  std::map<std::string, int> days_by_setting;
  for (const auto* retention : std::array<const clickhouse::Retention*, 3>{
           &service.tables.raw_retention, &service.tables.stats_retention, &service.cdr.retention()}) {
    if (const auto days = arguments.integer(retention->setting(), 1, clickhouse::max_retention_days)) {
      days_by_setting[retention->setting()] = static_cast<int>(*days);
    }
  }
  std::vector<clickhouse::Shortening> plan;
  for (const auto* database : {&service.database, &service.cdr.database()}) {
    std::ranges::copy(plan_shortening(service.database, database->schema(), days_by_setting), back_inserter(plan));
  }
  if (apply) shorten_retention(service.database, plan);
  json::array changes;
  for (const auto& change : plan) {
    changes.push_back(json::object{{"table", change.table->name},
                                   {"fromDays", change.from_days},
                                   {"toDays", change.to_days},
                                   {"expiringRows", change.expiring_rows}});
  }
  return changes;
}

}  // namespace

void add_database_routes(Service& service) {
  http::Router& router = service.router;
  router.add_api({.method = "POST",
                  .path = "/sql",
                  .summary = "System: Run one read-only query; the answer is ClickHouse's, in the format asked",
                  .body = "SqlRequest",
                  .response = "*/*",
                  .handler = http::answer(std::bind_front(answer_sql, std::ref(service)))});
  router.add_api({.method = "POST",
                  .path = "/schema",
                  .summary = "System: Create, migrate and verify the tables of every feed",
                  .status = 204,
                  .handler = http::answer([&](const auto&) {
                    service.database.prepare();
                    service.cdr.database().prepare();
                    return http::no_content();
                  })});
  router.add_api({.method = "GET",
                  .path = "/storage",
                  .summary = "System: Disk use",
                  .response = "Storage",
                  .handler = http::answer_json([&](const auto&) { return storage(service); })});
  router.add_api({.method = "GET",
                  .path = "/rejects",
                  .summary = "System: Rejected records with their reasons, newest first",
                  .query = "RejectQuery",
                  .response = "Reject[]",
                  .handler = http::answer_json(std::bind_front(rejects, std::ref(service)))});
  router.add_api({.method = "POST",
                  .path = "/retention/plan",
                  .summary = "System: What a shorter retention would delete",
                  .body = "RetentionRequest",
                  .response = "RetentionChange[]",
                  .handler = http::answer_json(std::bind_front(shorten, std::ref(service), false))});
  router.add_api({.method = "POST",
                  .path = "/retention/apply",
                  .summary = "System: Shorten the retention, and delete what is older",
                  .body = "RetentionRequest",
                  .response = "RetentionChange[]",
                  .handler = http::answer_json(std::bind_front(shorten, std::ref(service), true))});
}

}  // namespace wadi::app
