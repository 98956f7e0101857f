#include <prometheus/text_serializer.h>
#include <spdlog/spdlog.h>

#include "app/service.hpp"

// How the server is doing, for load balancers, people and Prometheus.
namespace wadi::app {
namespace {

json::object component(const std::string& problem) {
  if (problem.empty()) return {{"status", "UP"}};
  return {{"status", "DOWN"}, {"error", problem}};
}

http::Response health(const Service& service, const http::Request& request) {
  const std::string clickhouse = service.database.problem();
  const std::string ingestion = service.ingestion_problem();
  const bool is_up = clickhouse.empty() && ingestion.empty();
  json::object body{{"status", is_up ? "UP" : "DOWN"}};
  // The causes name hosts and paths.
  if (request.caller.acts_as(http::Role::Viewer)) {
    body["components"] = {{"clickhouse", component(clickhouse)}, {"ingestion", component(ingestion)}};
  }
  return http::json_response(body, is_up ? 200 : 503);
}

json::value status(Service& service) {
  json::array feeds;
  for (const auto& [name, tally, waiting, lag] : service.feed_statuses()) {
    feeds.push_back(json::object{{"name", name},
                                 {"received", tally.received + waiting},
                                 {"stored", tally.stored},
                                 {"duplicate", tally.duplicate},
                                 {"rejected", tally.rejected},
                                 {"waiting", waiting},
                                 {"lagMs", lag}});
  }
  std::string problem = service.ingestion_problem();
  if (problem.empty()) problem = service.kafka_problem();
  return json::object{{"feeds", std::move(feeds)},
                      {"lastError", problem.empty() ? nullptr : json::value(problem)},
                      {"damagedBytes", service.log.status().damaged_bytes}};
}

void add_spool_samples(Service& service, Samples& samples) {
  const auto feeds = service.feed_statuses();
  const auto spool = service.log.status();
  samples.add("wadi_buffer_records", "Records accepted and not yet stored", {}, spool.used.records);
  samples.add("wadi_buffer_bytes", "Their size in the spool", {}, spool.used.bytes);
  samples.add("wadi_buffer_capacity_records", "The most that may wait", {}, service.settings.buffer_capacity);
  samples.add("wadi_buffer_capacity_bytes", "The most that may wait", {}, service.settings.buffer_bytes);
  samples.add("wadi_buffer_lag_seconds", "How long the oldest has waited", {},
              static_cast<double>(spool.lag) / second_ms);
  samples.add("wadi_spool_damaged_bytes_total", "Bytes of the spool that could not be read", {}, spool.damaged_bytes);
  samples.add("wadi_disk_free_bytes", "Room on the data directory's disk", {},
              space(service.directory->path()).available);
  samples.add("wadi_disk_min_free_bytes", "Below this, records are refused", {}, service.settings.min_free_bytes);
  for (const auto& [name, tally, waiting, lag] : feeds) {
    const Samples::Labels labels{{"feed", name}};
    samples.add("wadi_records_received_total", "Records received", labels, tally.received + waiting);
    samples.add("wadi_records_waiting", "Records not yet stored; for Kafka, the group's lag", labels, waiting);
    samples.add("wadi_records_stored_total", "Records stored", labels, tally.stored);
    samples.add("wadi_records_duplicate_total", "Records dropped as repeats", labels, tally.duplicate);
  }
}

http::Response prometheus_text(Service& service) {
  Samples samples;
  add_spool_samples(service, samples);
  service.cdc.add_samples(samples);
  bool answers = true;
  try {
    service.camel.add_samples(samples);
  } catch (const Error& error) {
    spdlog::debug("the routes' metrics are left out: {}", error.what());
    answers = false;
  }
  samples.add("wadi_clickhouse_up", "Whether ClickHouse answers", {}, answers ? 1 : 0);
  auto families = service.metrics.Collect();
  samples.append_to(families);
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = prometheus::TextSerializer().Serialize(families)};
}

}  // namespace

void add_status_routes(Service& service) {
  service.router.add_api({.method = "GET",
                          .path = "/health",
                          .summary = "System: 200 when records are being stored, else 503 with the same members",
                          .response = "Health",
                          .lane = http::Lane::Immediate,
                          .needs_protocol_header = false,
                          .role = http::Role::Anyone,
                          .handler = http::answer([&](const auto& request) { return health(service, request); })});
  service.router.add_api({.method = "GET",
                          .path = "/status",
                          .summary = "System: Each feed's counts and lag",
                          .response = "Status",
                          // Among several nodes, it asks the brokers.
                          .lane = service.nodes ? http::Lane::Query : http::Lane::Immediate,
                          .handler = http::answer_json([&](const auto&) { return status(service); })});
  service.router.add({.method = "GET",
                      .path = "/metrics",
                      .summary = "System: Metrics for Prometheus",
                      .response = "text/plain",
                      .handler = http::answer([&](const auto&) { return prometheus_text(service); })});
}

}  // namespace wadi::app
