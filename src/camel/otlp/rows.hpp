#pragma once

#include "camel/otlp/forest.hpp"
#include "camel/storage/owned_rows.hpp"
#include "camel/storage/payload.hpp"

// The tables that let spans arrive in any order. Executions that come as JSON never touch them.
namespace wadi::camel::otlp {

/// The spans that one batch put into an execution, for a later span to find its parent, or itself.
class SpanPlaceRows : public SentRows {
 public:
  /// `end` is the execution's, and `root` its span.
  void begin_row(const Arrival& arrival, const Execution& execution, Millis end, std::uint64_t trace, SpanId root);
  void add_step(SpanId id, Forest::Position position);
  void end_row();

 private:
  template <typename Number>
  using List = clickhouse::Column<clickhouse::Arrays<clickhouse::Numbers<Number>>>;

  clickhouse::NumberColumn<std::uint64_t> trace_key_{this, "trace_key", "UInt64", "NONE"};
  clickhouse::NumberColumn<SpanId> root_{this, "root", "UInt64", "NONE"};
  clickhouse::NumberColumn<Millis> start_time_{this, "start_time", "DateTime64(3, 'UTC')", "T64, LZ4"};
  clickhouse::NumberColumn<Millis> end_time_{this, "end_time", "DateTime64(3, 'UTC')", "T64, LZ4"};
  clickhouse::LabelColumn route_id_{this, "route_id"};
  clickhouse::Column<clickhouse::Strings> exchange_id_{this, "exchange_id", "String"};
  /// The steps have the places up to this one, in their order.
  clickhouse::NumberColumn<std::uint32_t> last_place_{this, "last_place", "UInt32"};
  List<SpanId> step_ids_{this, "step_ids", "Array(UInt64)"};
  List<std::uint16_t> step_depths_{this, "step_depths", "Array(UInt16)"};
  std::uint32_t place_ = 0;
};

/// A step whose execution was not known when it came. When that comes, a copy that is `joined` replaces the row.
class LooseSpanRows : public SentRows {
 public:
  void add(const Arrival& arrival, std::string_view record, std::uint64_t trace, bool joined);

 private:
  clickhouse::InstantColumn start_time_{this, "start_time"};
  clickhouse::NumberColumn<std::uint8_t> joined_{this, "joined", "UInt8"};
  clickhouse::NumberColumn<std::uint64_t> trace_key_{this, "trace_key", "UInt64"};
  clickhouse::TextColumn trace_id_{this, "trace_id"};
  clickhouse::NumberColumn<SpanId> span_{this, "span", "UInt64", "NONE"};
  clickhouse::NumberColumn<SpanId> parent_{this, "parent", "UInt64"};
  clickhouse::NumberColumn<Nanos> start_nanos_{this, "start_nanos", "UInt64"};
  clickhouse::NumberColumn<Nanos> end_nanos_{this, "end_nanos", "UInt64"};
  clickhouse::LabelColumn processor_id_{this, "processor_id"};
  clickhouse::LabelColumn processor_type_{this, "processor_type"};
  clickhouse::NumberColumn<std::uint8_t> failed_{this, "failed", "UInt8"};
  PayloadColumns payload_{this};
  /// The Span, encoded, from which the writer takes it up again.
  clickhouse::TextColumn record_{this, "record"};
};

/// A step that came after its execution was stored, under that one's key. Its `seq` is its place.
class LateStepRows : public SentRows {
 public:
  void add(const Arrival& arrival, const Execution& execution, const Step& step);

 private:
  clickhouse::InstantColumn start_time_{this, "start_time"};
  clickhouse::LabelColumn route_id_{this, "route_id"};
  clickhouse::TextColumn execution_id_{this, "execution_id"};
  clickhouse::NumberColumn<std::uint32_t> place_{this, "place", "UInt32"};
  clickhouse::NumberColumn<std::uint32_t> parent_{this, "parent", "UInt32"};
  clickhouse::LabelColumn processor_id_{this, "processor_id"};
  clickhouse::LabelColumn processor_type_{this, "processor_type"};
  clickhouse::NumberColumn<Status> status_{this, "status", std::string(status_column_type)};
  clickhouse::NumberColumn<std::int32_t> step_offset_{this, "step_offset", "Int32"};
  clickhouse::NumberColumn<std::uint32_t> step_duration_{this, "step_duration", "UInt32"};
};

}  // namespace wadi::camel::otlp
