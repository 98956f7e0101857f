#include "camel/ingest/rollups.hpp"

#include "camel/storage/payload.hpp"

namespace wadi::camel {

Rollups::Rollups(const landing::Landing& landing, const Tables& tables)
    : landing_(landing),
      tables_(tables),
      executions_(landing, tables.execution_sums),
      steps_(landing, tables.step_sums),
      error_rows_(landing, tables.error_sums) {}

void Rollups::add(const Execution& execution, Millis generation, bool was_running) {
  executions_.advance_to(execution.start_time);
  steps_.advance_to(execution.start_time);
  Route& route = route_of(execution, generation);
  const bool finished = execution.status != Status::Running;
  for (ExecutionSeries* series : {route.own, route.application}) {
    Sums& sums = executions_.current(*series);
    sums.total += was_running ? 0 : 1;
    sums.running += (finished ? 0 : 1) - (was_running ? 1 : 0);
    sums.failed += execution.status == Status::Failed ? 1 : 0;
    if (finished && execution.duration) sums.add_duration(*execution.duration);
  }
  if (!finished) return;

  if (execution.status == Status::Failed) add_failure(route.own->key, false, execution.payload, execution.start_time);
  add_steps(route, execution);
}

void Rollups::add_late_steps(const Execution& execution, Millis generation) {
  steps_.advance_to(execution.start_time);
  add_steps(route_of(execution, generation), execution);
}

void Rollups::add_steps(Route& route, const Execution& execution) {
  for (std::size_t index = 0; const Step& step : execution.steps) {
    StepSeries& series = series_of(route, step, index++);
    Sums& sums = steps_.current(series);
    ++sums.total;
    if (step.status == Status::Running) {
      ++sums.running;
      continue;
    }
    if (step.duration != Step::no_duration) sums.add_duration(step.duration);
    if (step.status == Status::Failed) {
      ++sums.failed;
      add_failure(series.key, true, step.payload, execution.start_time);
    }
  }
}

void Rollups::store() {
  executions_.store();
  steps_.store();
  for (const auto& [group, failures] : failures_) {
    const auto& [minute, key, per_step, kind] = group;
    error_rows_.at(minute).add(landing_, *key, per_step, kind, failures);
  }
  error_rows_.store();
  SightingRows sightings;
  for (const auto& [names, route] : routes_) sightings.add(landing_, route.own->key, route.first_seen, route.last_seen);
  sightings.store(landing_, tables_.route_sightings, 0);
}

Rollups::Route& Rollups::route_of(const Execution& execution, Millis generation) {
  const auto& [environment, application, instance] = execution.sender;
  Route& route = routes_[Names(environment, application, execution.route_id)];
  if (route.own == nullptr) {
    route.own = &executions_.add_series({environment, application, generation, execution.route_id});
    ExecutionSeries*& whole = applications_[Names(environment, application, "")];
    if (whole == nullptr) whole = &executions_.add_series({environment, application, generation});
    route.application = whole;
    route.first_seen = execution.start_time;
  }
  route.last_seen = execution.start_time;
  return route;
}

Rollups::StepSeries& Rollups::series_of(Route& route, const Step& step, std::size_t index) {
  if (index == route.last_steps.size()) route.last_steps.push_back(nullptr);
  StepSeries*& last = route.last_steps[index];
  if (last != nullptr && same_text(last->key.processor_id, step.id) && same_text(last->key.processor_type, step.type))
    return *last;
  StepSeries*& series = route.steps[{step.id, step.type}];
  if (series == nullptr) {
    SumKey key = route.own->key;
    key.processor_id = step.id;
    key.processor_type = step.type;
    series = &steps_.add_series(key);
  }
  return *(last = series);
}

void Rollups::add_failure(const SumKey& key, bool per_step, std::string_view payload, Millis time) {
  auto& failures = failures_[{floor_to(time, minute_ms), &key, per_step, error_kind(payload)}];
  ++failures.count;
  failures.last_seen = time;
}

}  // namespace wadi::camel
