#include "camel/otlp/rows.hpp"

namespace wadi::camel::otlp {

void SpanPlaceRows::begin_row(const Arrival& arrival, const Execution& execution, Millis end, std::uint64_t trace,
                              SpanId root) {
  SentRows::begin_row(arrival, execution.sender);
  trace_key_.add(trace);
  root_.add(root);
  start_time_.add(execution.start_time);
  end_time_.add(end);
  route_id_.add(execution.route_id);
  exchange_id_.add(execution.exchange_id);
  place_ = 0;
}

void SpanPlaceRows::add_step(SpanId id, Forest::Position position) {
  step_ids_.items.add(id);
  step_depths_.items.add(position.depth);
  place_ = position.place;
}

void SpanPlaceRows::end_row() {
  last_place_.add(place_);
  step_ids_.end_row();
  step_depths_.end_row();
}

void LooseSpanRows::add(const Arrival& arrival, std::string_view record, std::uint64_t trace, bool joined) {
  const Span span = Span::decode(record);
  begin_row(arrival, span.sender);
  start_time_.add(span.link.start_time());
  joined_.add(joined ? 1 : 0);
  trace_key_.add(trace);
  trace_id_.add(span.trace_hex());
  span_.add(span.link.id);
  parent_.add(span.link.parent);
  start_nanos_.add(span.link.start);
  end_nanos_.add(span.link.end);
  processor_id_.add(span.name);
  processor_type_.add(span.step_type);
  failed_.add(span.status == Status::Failed ? 1 : 0);
  payload_.add(joined ? "" : span.payload);
  record_.add(record);
}

void LateStepRows::add(const Arrival& arrival, const Execution& execution, const Step& step) {
  begin_row(arrival, execution.sender);
  start_time_.add(execution.start_time);
  route_id_.add(execution.route_id);
  execution_id_.add(execution.execution_id);
  place_.add(step.seq);
  parent_.add(step.parent);
  processor_id_.add(step.id);
  processor_type_.add(step.type);
  status_.add(step.status);
  step_offset_.add(step.offset);
  step_duration_.add(step.duration);
}

}  // namespace wadi::camel::otlp
