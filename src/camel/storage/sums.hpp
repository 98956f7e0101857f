#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace wadi::camel {

/// Rollups are kept at each of these lengths, so that a long window reads few rows.
inline constexpr std::array<Millis, 3> spans{minute_ms, hour_ms, day_ms};

/// The place value of a duration's third significant digit.
constexpr Millis histogram_step(Millis duration) {
  Millis step = 1;
  for (; duration >= 1000; duration /= 10) step *= 10;
  return step;
}

/// A histogram counts each duration under this bound: itself, rounded up to three significant digits. So a percentile
/// is at most 1% high, and a count up to a round threshold is exact.
constexpr Millis histogram_bound(Millis duration) {
  return duration < 1000 ? duration : ceil_to(duration, histogram_step(duration));
}

/// What some executions or steps add to a rollup row. `running` is signed: a finished record takes back the 1 that its
/// RUNNING record added.
struct Sums {
  std::int64_t total = 0;
  std::int64_t failed = 0;
  std::int64_t running = 0;
  Millis duration_sum = 0;
  Millis duration_max = 0;
  absl::flat_hash_map<Millis, std::int64_t> durations;

  void add_duration(Millis duration) {
    duration_sum += duration;
    duration_max = std::max(duration_max, duration);
    ++durations[histogram_bound(duration)];
  }

  void add(const Sums& other) {
    total += other.total;
    failed += other.failed;
    running += other.running;
    duration_sum += other.duration_sum;
    duration_max = std::max(duration_max, other.duration_max);
    for (const auto& [bound, count] : other.durations) durations[bound] += count;
  }

  void clear() {
    total = failed = running = duration_sum = duration_max = 0;
    durations.clear();
  }
};

}  // namespace wadi::camel
