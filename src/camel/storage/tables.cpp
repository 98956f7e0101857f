#include "camel/storage/tables.hpp"

#include "camel/otlp/rows.hpp"
#include "camel/storage/events.hpp"
#include "camel/storage/execution_rows.hpp"
#include "camel/storage/small_rows.hpp"
#include "camel/storage/sum_rows.hpp"
#include "landing/rejects_table.hpp"

namespace wadi::camel {
namespace {

using clickhouse::Partitioning;
using clickhouse::Retention;
using clickhouse::Table;

constexpr std::string_view views =
#include "camel/storage/views.sql.inc"
    ;

std::string bloom_index(std::string_view name, std::string_view expression) {
  return fmt::format("by_{} {} TYPE bloom_filter(0.002) GRANULARITY 1", name, expression);
}

template <typename Rows>
Table raw_table(std::string_view name, const std::string& time_column, std::string_view order_by,
                Retention& retention) {
  return {.name = std::string(name),
          .columns = Rows().definitions(),
          .order_by = std::string(order_by),
          .time_column = time_column,
          .partitioning = Partitioning::Daily,
          .retention = &retention,
          .indexes = {std::string(landing::Rows::batch_index)},
          .shard_key = "identity"};
}

template <typename Rows>
Table payload_table(std::string_view name, std::string_view order_by, Retention& retention) {
  Table table = raw_table<Rows>(name, "start_time", order_by, retention);
  table.indexes.push_back(bloom_index("attribute", "mapValues(attributes)"));
  table.indexes.push_back(fmt::format("by_word {} TYPE tokenbf_v1(49152, 3, 0) GRANULARITY 1", words_sql));
  table.settings = {// A merge pass costs as much as the insert did, so parts wait for more company than usual.
                    "merge_selector_base = 20",
                    // A vertical merge would read the indexed columns twice.
                    "enable_vertical_merge_algorithm = 0", "max_compress_block_size = 262144"};
  return table;
}

Table execution_table(std::string_view name, std::string_view engine, Retention& retention) {
  Table table = payload_table<ExecutionRows>(name, "start_time, identity", retention);
  table.engine = engine;
  for (const char* id : {"execution_id", "exchange_id", "correlation_id", "trace_id"}) {
    table.indexes.push_back(bloom_index(id, id));
  }
  return table;
}

Table span_place_table(Retention& retention) {
  Table table = raw_table<otlp::SpanPlaceRows>("span_places", "end_time", "trace_key", retention);
  // Each look-up reads a granule of every recent part.
  table.settings = {"index_granularity = 512"};
  return table;
}

Table loose_span_table(Retention& retention) {
  Table table = raw_table<otlp::LooseSpanRows>("loose_spans", "start_time", "start_time, identity", retention);
  table.engine = "ReplacingMergeTree(joined)";
  table.indexes.push_back(bloom_index("trace_id", "trace_id"));
  return table;
}

Table log_table(Retention& retention) {
  Table table = raw_table<LogRows>("logs", "timestamp", "timestamp, batch, sequence", retention);
  for (const char* id : {"exchange_id", "trace_id"}) table.indexes.push_back(bloom_index(id, id));
  return table;
}

template <typename Rows>
Table sum_table(std::string_view name, std::string_view order_by, Retention& retention) {
  return {.name = std::string(name),
          .columns = Rows().definitions(),
          .engine = "AggregatingMergeTree",
          .order_by = std::string(order_by),
          .time_column = "time",
          .partitioning = Partitioning::Monthly,
          .retention = &retention,
          .settings = {"index_granularity = 1024"}};
}

template <typename Rows>
Table lasting_table(std::string_view name, std::string_view engine, std::string_view order_by) {
  return {.name = std::string(name),
          .columns = Rows().definitions(),
          .engine = std::string(engine),
          .order_by = std::string(order_by)};
}

}  // namespace

Tables::Tables(int raw_days, int stats_days)
    : raw_retention("clickhouse.ttl-days", raw_days),
      stats_retention("clickhouse.stats-ttl-days", stats_days),
      direct_executions(execution_table("direct_executions", "MergeTree", raw_retention)),
      tracked_executions(execution_table("tracked_executions", "ReplacingMergeTree(finished)", raw_retention)),
      step_payloads(payload_table<StepPayloadRows>("step_payloads", "start_time, identity, place", raw_retention)),
      span_places(span_place_table(raw_retention)),
      loose_spans(loose_span_table(raw_retention)),
      late_steps(
          raw_table<otlp::LateStepRows>("late_steps", "start_time", "start_time, identity, place", raw_retention)),
      execution_sums(sum_table<ExecutionSumRows>(
          "execution_sums",
          "per_route, span_seconds, time, environment, application_id, route_id, generation, tenant_id",
          stats_retention)),
      step_sums(sum_table<StepSumRows>("step_sums",
                                       "span_seconds, environment, application_id, route_id, time, processor_id, "
                                       "processor_type, generation, tenant_id",
                                       stats_retention)),
      error_sums(sum_table<ErrorSumRows>(
          "error_sums",
          "per_step, time, environment, application_id, route_id, processor_id, error_type, generation, tenant_id",
          stats_retention)),
      agent_metrics(raw_table<MetricRows>("agent_metrics", "collected_at",
                                          "toStartOfHour(collected_at), instance_id, metric_name, collected_at",
                                          raw_retention)),
      agent_events(raw_table<AgentEventRows>("agent_events", "timestamp", "timestamp, batch, sequence", raw_retention)),
      logs(log_table(raw_retention)),
      route_sightings(lasting_table<SightingRows>("route_sightings", "AggregatingMergeTree",
                                                  "tenant_id, environment, application_id, route_id, generation")),
      diagram_definitions(lasting_table<DiagramRows>("diagram_definitions", "ReplacingMergeTree", "content_hash")),
      diagram_uses(lasting_table<DiagramUseRows>(
          "diagram_uses", "MergeTree", "environment, application_id, route_id, instance_id, server_received_at")),
      dismissals(lasting_table<DismissalRows>("dismissals", "ReplacingMergeTree(purged)",
                                              "environment, application_id, server_received_at")),
      sla_thresholds(lasting_table<ThresholdRows>("sla_thresholds", "ReplacingMergeTree(server_received_at)",
                                                  "environment, application_id, route_id")),
      rejects(landing::rejects_table(raw_retention)) {}

std::vector<const Table*> Tables::owned() const {
  return {&direct_executions, &tracked_executions, &step_payloads, &execution_sums, &step_sums,
          &error_sums,        &agent_metrics,      &agent_events,  &logs,           &route_sightings,
          &diagram_uses,      &span_places,        &loose_spans,   &late_steps};
}

clickhouse::Schema Tables::schema(std::string database) const {
  std::vector<const Table*> tables = owned();
  tables.insert(tables.end(), {&diagram_definitions, &dismissals, &sla_thresholds, &rejects});
  return {.database = std::move(database),
          .tables = std::move(tables),
          .views = views,
          .migrations = {{.version = 1, .description = "The first tables"}}};
}

}  // namespace wadi::camel
