#include "camel/storage/execution_rows.hpp"

namespace wadi::camel {

ExecutionRows::ExecutionRows()
    : status_(this, "status", std::string(status_column_type)),
      step_status_(this, "steps.status", fmt::format("Array({})", status_column_type)) {}

void ExecutionRows::add(const Arrival& arrival, const Execution& execution) {
  begin_row(arrival, execution.sender);
  start_time_.add(execution.start_time);
  route_id_.add(execution.route_id);
  execution_id_.add(execution.execution_id);
  exchange_id_.add(execution.exchange_id);
  correlation_id_.add(execution.correlation_id);
  trace_id_.add(execution.trace_id);
  span_id_.add(execution.span_id);
  status_.add(execution.status);
  finished_.add(execution.status == Status::Running ? 0 : 1);
  end_time_.add(execution.end_time);
  duration_ms_.add(execution.duration);
  payload_.add(execution.payload);

  for (const Step& step : execution.steps) {
    step_id_.items.add(step.id);
    step_type_.items.add(step.type);
    step_status_.items.add(step.status);
    step_seq_.items.add(step.seq);
    step_parent_.items.add(step.parent);
    step_iteration_.items.add(step.iteration);
    step_offset_.items.add(step.offset);
    step_duration_.items.add(step.duration);
  }
  const auto end_rows = [](auto&... arrays) { (arrays.end_row(), ...); };
  end_rows(step_id_, step_type_, step_status_, step_seq_, step_parent_, step_iteration_, step_offset_, step_duration_);
}

void StepPayloadRows::add(const Arrival& arrival, const Execution& execution, const Step& step, std::uint32_t place) {
  begin_row(arrival, execution.sender);
  start_time_.add(execution.start_time);
  route_id_.add(execution.route_id);
  finished_.add(execution.status == Status::Running ? 0 : 1);
  place_.add(place);
  seq_.add(step.seq);
  processor_id_.add(step.id);
  failed_.add(step.status == Status::Failed ? 1 : 0);
  payload_.add(step.payload);
}

}  // namespace wadi::camel
