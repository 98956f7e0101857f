#include "camel/storage/sum_rows.hpp"

#include <algorithm>

namespace wadi::camel {

using landing::Landing;

void RouteSumRows::begin_row(const Landing& landing, const SumKey& key) {
  SumRows::begin_row(landing);
  owner_.add(key.environment, key.application, key.generation);
  route_id_.add(key.route_id);
}

void SpanSumRows::add_sums(const Landing& landing, const SumKey& key, Millis span, Millis time, const Sums& sums) {
  begin_row(landing, key);
  span_seconds_.add(span / second_ms);
  time_.add(time);
  total_count_.add(sums.total);
  failed_count_.add(sums.failed);
  running_count_.add(sums.running);
  duration_sum_.add(sums.duration_sum);
  duration_max_.add(sums.duration_max);

  sorted_durations_.assign(sums.durations.begin(), sums.durations.end());
  std::ranges::sort(sorted_durations_);
  std::int64_t timed = 0;
  for (const auto& [bound, count] : sorted_durations_) {
    durations_.first.items.add(bound);
    durations_.second.items.add(count);
    timed += count;
  }
  durations_.first.end_row();
  durations_.second.end_row();
  duration_count_.add(timed);
}

void ExecutionSumRows::add(const Landing& landing, const SumKey& key, Millis span, Millis time, const Sums& sums) {
  add_sums(landing, key, span, time, sums);
  per_route_.add(key.route_id.empty() ? 0 : 1);
}

void StepSumRows::add(const Landing& landing, const SumKey& key, Millis span, Millis time, const Sums& sums) {
  add_sums(landing, key, span, time, sums);
  processor_id_.add(key.processor_id);
  processor_type_.add(key.processor_type);
}

void ErrorSumRows::add(const Landing& landing, const SumKey& key, bool per_step, std::string_view kind,
                       const Failures& failures) {
  begin_row(landing, key);
  per_step_.add(per_step ? 1 : 0);
  time_.add(floor_to(failures.last_seen, minute_ms));
  processor_id_.add(key.processor_id);
  error_type_.add(kind);
  failed_count_.add(failures.count);
  last_seen_.add(failures.last_seen);
}

void SightingRows::add(const Landing& landing, const SumKey& key, Millis first_seen, Millis last_seen) {
  begin_row(landing, key);
  first_seen_.add(first_seen);
  last_seen_.add(last_seen);
}

}  // namespace wadi::camel
