#pragma once

#include "camel/storage/owned_rows.hpp"
#include "camel/storage/sums.hpp"

namespace wadi::camel {

/// What a rollup row counts, apart from when. Parts that a table does not have are empty.
struct SumKey {
  std::string_view environment;
  std::string_view application;
  Millis generation = 0;
  std::string_view route_id;
  std::string_view processor_id;
  std::string_view processor_type;
};

template <typename Number>
using Aggregate = clickhouse::AggregateColumn<clickhouse::Numbers<Number>>;

class RouteSumRows : public landing::SumRows {
 protected:
  void begin_row(const landing::Landing& landing, const SumKey& key);

 private:
  OwnerColumns owner_{this};
  clickhouse::LabelColumn route_id_{this, "route_id"};
};

class SpanSumRows : public RouteSumRows {
 protected:
  void add_sums(const landing::Landing& landing, const SumKey& key, Millis span, Millis time, const Sums& sums);

 private:
  using List = clickhouse::Arrays<clickhouse::Numbers<std::int64_t>>;

  clickhouse::NumberColumn<std::uint32_t> span_seconds_{this, "span_seconds", "UInt32"};
  clickhouse::InstantColumn time_{this, "time"};
  Aggregate<std::int64_t> total_count_{this, "total_count", "sum", "Int64"};
  Aggregate<std::int64_t> failed_count_{this, "failed_count", "sum", "Int64"};
  Aggregate<std::int64_t> running_count_{this, "running_count", "sum", "Int64"};
  Aggregate<std::int64_t> duration_count_{this, "duration_count", "sum", "Int64"};
  Aggregate<Millis> duration_sum_{this, "duration_sum", "sum", "Int64"};
  Aggregate<Millis> duration_max_{this, "duration_max", "max", "Int64"};
  clickhouse::AggregateColumn<clickhouse::Pairs<List, List>> durations_{this, "durations", "sumMap",
                                                                        "Tuple(Array(Int64), Array(Int64))"};
  std::vector<std::pair<Millis, std::int64_t>> sorted_durations_;
};

/// Executions of a route; or, with an empty route id, of a whole application.
class ExecutionSumRows : public SpanSumRows {
 public:
  void add(const landing::Landing& landing, const SumKey& key, Millis span, Millis time, const Sums& sums);

 private:
  clickhouse::NumberColumn<std::uint8_t> per_route_{this, "per_route", "UInt8"};
};

class StepSumRows : public SpanSumRows {
 public:
  void add(const landing::Landing& landing, const SumKey& key, Millis span, Millis time, const Sums& sums);

 private:
  clickhouse::LabelColumn processor_id_{this, "processor_id"};
  clickhouse::LabelColumn processor_type_{this, "processor_type"};
};

/// Failures of one kind in one minute, of a route's executions or of one of its steps.
class ErrorSumRows : public RouteSumRows {
 public:
  struct Failures {
    std::int64_t count = 0;
    Millis last_seen = 0;
  };

  void add(const landing::Landing& landing, const SumKey& key, bool per_step, std::string_view kind,
           const Failures& failures);

 private:
  clickhouse::NumberColumn<std::uint8_t> per_step_{this, "per_step", "UInt8"};
  clickhouse::InstantColumn time_{this, "time"};
  clickhouse::LabelColumn processor_id_{this, "processor_id"};
  clickhouse::LabelColumn error_type_{this, "error_type"};
  Aggregate<std::int64_t> failed_count_{this, "failed_count", "sum", "Int64"};
  Aggregate<Millis> last_seen_{this, "last_seen", "max", "DateTime64(3, 'UTC')"};
};

/// When a route has been reported by an agent, or has run.
class SightingRows : public RouteSumRows {
 public:
  void add(const landing::Landing& landing, const SumKey& key, Millis first_seen, Millis last_seen);

 private:
  /// Several feeds write these in one batch, and a minimum and a maximum come to no harm by a repeat.
  [[nodiscard]] std::string has_batch(const landing::Landing& /*landing*/) const override { return "0"; }

  Aggregate<Millis> first_seen_{this, "first_seen", "min", "DateTime64(3, 'UTC')"};
  Aggregate<Millis> last_seen_{this, "last_seen", "max", "DateTime64(3, 'UTC')"};
};

}  // namespace wadi::camel
