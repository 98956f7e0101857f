#pragma once

#include "camel/storage/execution.hpp"
#include "camel/storage/owned_rows.hpp"
#include "camel/storage/payload.hpp"

namespace wadi::camel {

/// A row an execution. Its steps ride along as narrow arrays; their payloads do not.
class ExecutionRows : public SentRows {
 public:
  ExecutionRows();
  void add(const Arrival& arrival, const Execution& execution);

 private:
  template <typename Number>
  using StepNumbers = clickhouse::Column<clickhouse::Arrays<clickhouse::Numbers<Number>>>;
  using StepLabels = clickhouse::Column<clickhouse::Arrays<clickhouse::Labels>>;

  clickhouse::InstantColumn start_time_{this, "start_time"};
  clickhouse::LabelColumn route_id_{this, "route_id"};
  clickhouse::TextColumn execution_id_{this, "execution_id"};
  clickhouse::TextColumn exchange_id_{this, "exchange_id"};
  clickhouse::TextColumn correlation_id_{this, "correlation_id"};
  clickhouse::TextColumn trace_id_{this, "trace_id"};
  clickhouse::TextColumn span_id_{this, "span_id"};
  clickhouse::NumberColumn<Status> status_;
  clickhouse::NumberColumn<std::uint8_t> finished_{this, "finished", "UInt8"};
  clickhouse::Column<clickhouse::Nullables<Millis>> end_time_{this, "end_time", "Nullable(DateTime64(3, 'UTC'))",
                                                              "T64, LZ4"};
  clickhouse::Column<clickhouse::Nullables<Millis>> duration_ms_{this, "duration_ms", "Nullable(Int64)", "T64, LZ4"};
  PayloadColumns payload_{this};

  StepLabels step_id_{this, "steps.id", "Array(LowCardinality(String))"};
  StepLabels step_type_{this, "steps.type", "Array(LowCardinality(String))"};
  StepNumbers<Status> step_status_;
  StepNumbers<std::uint32_t> step_seq_{this, "steps.seq", "Array(UInt32)"};
  StepNumbers<std::uint32_t> step_parent_{this, "steps.parent", "Array(UInt32)"};
  StepNumbers<std::int32_t> step_iteration_{this, "steps.iteration", "Array(Int32)"};
  StepNumbers<std::int32_t> step_offset_{this, "steps.offset", "Array(Int32)", "T64, LZ4"};
  StepNumbers<std::uint32_t> step_duration_{this, "steps.duration", "Array(UInt32)", "T64, LZ4"};
};

/// A row for each step that carries something, under its execution's key.
class StepPayloadRows : public SentRows {
 public:
  /// `place` counts the execution's steps from 1.
  void add(const Arrival& arrival, const Execution& execution, const Step& step, std::uint32_t place);

 private:
  clickhouse::InstantColumn start_time_{this, "start_time"};
  clickhouse::LabelColumn route_id_{this, "route_id"};
  clickhouse::NumberColumn<std::uint8_t> finished_{this, "finished", "UInt8"};
  clickhouse::NumberColumn<std::uint32_t> place_{this, "place", "UInt32"};
  clickhouse::NumberColumn<std::uint32_t> seq_{this, "seq", "UInt32"};
  clickhouse::LabelColumn processor_id_{this, "processor_id"};
  clickhouse::NumberColumn<std::uint8_t> failed_{this, "failed", "UInt8"};
  PayloadColumns payload_{this};
};

}  // namespace wadi::camel
