#pragma once

#include "camel/agents/agents.hpp"
#include "camel/catalog/dismissals.hpp"
#include "camel/ingest/feeds.hpp"
#include "camel/stats/rollup_reader.hpp"
#include "http/router.hpp"
#include "landing/intake.hpp"

// Each folder adds its own endpoints to the route table.
namespace wadi::camel {

void add_search_routes(http::Router& router, clickhouse::Engine& engine);
void add_stats_routes(http::Router& router, RollupReader& rollups, Thresholds& thresholds);
void add_agent_routes(http::Router& router, clickhouse::Engine& engine, Agents& agents);
void add_diagram_routes(http::Router& router, clickhouse::Engine& engine);
void add_otlp_routes(http::Router& router, landing::Intake& intake, const Feeds& feeds);

/// `dismiss` removes an application, and returns when it is gone.
void add_catalog_routes(http::Router& router, RollupReader& rollups, AgentRegistry& agents,
                        std::function<void(const Owner&)> dismiss);

}  // namespace wadi::camel
