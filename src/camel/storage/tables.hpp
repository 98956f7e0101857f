#pragma once

#include "clickhouse/schema.hpp"

namespace wadi::camel {

/// The Camel feed's tables. docs/storage.md gives the reasons for their layout.
struct Tables {
  Tables(int raw_days, int stats_days);

  [[nodiscard]] clickhouse::Schema schema(std::string database) const;

  /// Those that have OwnerColumns.
  [[nodiscard]] std::vector<const clickhouse::Table*> owned() const;

  clickhouse::Retention raw_retention;
  clickhouse::Retention stats_retention;

  /// Executions that were finished when first heard of. They never change, so reading them needs no FINAL.
  clickhouse::Table direct_executions;
  /// Executions first stored as RUNNING, where the finished row replaces that one.
  clickhouse::Table tracked_executions;
  clickhouse::Table step_payloads;
  clickhouse::Table span_places;
  clickhouse::Table loose_spans;
  clickhouse::Table late_steps;
  clickhouse::Table execution_sums;
  clickhouse::Table step_sums;
  clickhouse::Table error_sums;
  clickhouse::Table agent_metrics;
  clickhouse::Table agent_events;
  clickhouse::Table logs;
  clickhouse::Table route_sightings;
  clickhouse::Table diagram_definitions;
  clickhouse::Table diagram_uses;
  clickhouse::Table dismissals;
  clickhouse::Table sla_thresholds;
  clickhouse::Table rejects;
};

}  // namespace wadi::camel
