#include "camel/camel.hpp"

#include <array>
#include <functional>
#include <map>
#include <utility>

#include "camel/ingest/decoder.hpp"
#include "camel/routes.hpp"

namespace wadi::camel {
namespace {

constexpr std::string_view api_types =
#include "camel/api_types.yaml.inc"
    ;

constexpr Millis recent_time = 5 * minute_ms;

void add_route_samples(Samples& samples, const Group& route, const Figures& figures) {
  const Samples::Labels labels{{"environment", route[0]}, {"application", route[1]}, {"route", route[2]}};
  samples.add("wadi_route_recent_executions", "Executions that started in the last 5 minutes", labels, figures.total);
  samples.add("wadi_route_recent_failures", "Those of them that failed", labels, figures.failed);
  for (const auto& [quantile, duration] :
       {std::pair{"0.5", figures.p50}, {"0.95", figures.p95}, {"0.99", figures.p99}}) {
    if (!duration) continue;
    Samples::Labels with_quantile = labels;
    with_quantile["quantile"] = quantile;
    samples.add("wadi_route_recent_latency_seconds", "Their durations", with_quantile,
                static_cast<double>(*duration) / second_ms);
  }
  if (const auto percent = figures.compliance_percent()) {
    samples.add("wadi_route_recent_sla_ratio", "The share of them within the SLA threshold", labels, *percent / 100);
  }
}

}  // namespace

Camel::Camel(clickhouse::Engine& engine, const Tables& tables, landing::Intake& intake, const Options& options)
    : engine_(engine),
      tables_(tables),
      intake_(intake),
      dismissals_(engine, tables, options.tenant),
      feeds_(tables, dismissals_),
      agents_(options.agent_timings, options.data_directory, intake.log(), options.shared, feeds_),
      thresholds_(engine, tables, options.tenant, /*is_cached=*/options.shared == nullptr),
      rollups_(engine, tables) {}

void Camel::add_routes(http::Router& router, std::function<void()> await_writer) {
  router.add_types(api_types);
  add_data_routes(router);
  add_otlp_routes(router, intake_, feeds_);
  add_search_routes(router, engine_);
  add_stats_routes(router, rollups_, thresholds_);
  add_agent_routes(router, engine_, agents_);
  add_diagram_routes(router, engine_);
  add_catalog_routes(router, rollups_, agents_.registry(), [this, await = std::move(await_writer)](const Owner& owner) {
    agents_.registry().forget(owner, now());
    const Millis marker = dismissals_.mark(owner);
    agents_.forget(owner);
    await();
    dismissals_.purge(owner, marker);
    thresholds_.forget_cached();
  });
}

void Camel::add_data_routes(http::Router& router) {
  const auto add = [&](const landing::Feed& feed, const std::string& type, auto make_decoder) {
    router.add_api(intake_.route(feed, type, [this, make_decoder](Millis received_at, const http::Caller& caller) {
      return make_decoder(
          DecoderContext{intake_.masker(), agents_.roster(), tables_.raw_retention, caller, received_at});
    }));
  };
  add(feeds_.executions, "ExecutionInput", make_execution_decoder);
  add(feeds_.diagrams, "DiagramInput", make_diagram_decoder);
  add(feeds_.metrics, "MetricInput", make_metric_decoder);
  add(feeds_.logs, "LogInput", make_log_decoder);
}

void Camel::watch_agents() {
  agents_.registry().tick(now());
  agents_.record_changes();
}

void Camel::restore() {
  if (has_restored_) return;
  dismissals_.find_unfinished();
  agents_.restore(engine_);
  has_restored_ = true;
}

void Camel::maintain_storage() {
  restore();
  dismissals_.purge_pending();
}

void Camel::add_samples(Samples& samples) {
  std::map<Owner, std::array<int, agent_status_names.size()>> counts;
  for (const Agent& agent : agents_.registry().list(now())) ++counts[agent.owner].at(std::to_underlying(agent.status));
  for (const auto& [owner, by_status] : counts) {
    for (std::size_t status = 0; status < by_status.size(); ++status) {
      samples.add("wadi_agents", "Agents in each state",
                  {{"environment", owner.environment},
                   {"application", owner.application},
                   {"status", std::string(agent_status_names.at(status))}},
                  by_status.at(status));
    }
  }
  const Millis minute = floor_to(now(), minute_ms);
  for (const auto& [route, figures] : rollups_.read({.edges = {minute - recent_time, minute + minute_ms},
                                                     .groups = {"environment", "application_id", "route_id"},
                                                     .with_percentiles = true,
                                                     .thresholds = thresholds_.for_request({})})) {
    add_route_samples(samples, route, figures);
  }
}

}  // namespace wadi::camel
