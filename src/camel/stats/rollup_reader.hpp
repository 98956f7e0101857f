#pragma once

#include <map>

#include "camel/scope.hpp"
#include "camel/stats/thresholds.hpp"

namespace wadi::camel {

/// What the rollups say of one group. A figure of durations is absent if no finished execution has one.
struct Figures {
  std::int64_t total = 0;
  std::int64_t failed = 0;
  std::int64_t active = 0;
  std::int64_t abandoned = 0;
  /// Finished, and with a duration.
  std::int64_t timed = 0;
  /// Of those, within their threshold. Absent if that needs raw data which has expired.
  std::optional<std::int64_t> compliant = 0;
  std::optional<double> average;
  std::optional<Millis> maximum;
  std::optional<Millis> p50;
  std::optional<Millis> p95;
  std::optional<Millis> p99;

  [[nodiscard]] std::optional<double> compliance_percent() const;
};

/// A question to the rollups.
struct Selection {
  /// With `processorId`, of that step; otherwise of executions.
  static Selection from(const Arguments& arguments);

  Scope scope;
  bool of_steps = false;
  std::optional<std::string> processor;
  /// The time runs from the first to the last, and no rollup row straddles one.
  std::vector<Millis> edges;
  Millis longest_span = day_ms;
  /// Expressions of `time`, `environment`, `application_id`, `route_id` and, for steps, `processor_id` and
  /// `processor_type`.
  std::vector<std::string> groups;

  /// Each of these costs something, and is left out unless it is asked for.
  bool with_percentiles = false;
  bool with_activity = false;
  std::optional<ThresholdRules> thresholds;
};

/// The values of a selection's groups, as text.
using Group = std::vector<std::string>;

class RollupReader {
 public:
  RollupReader(clickhouse::Engine& engine, const Tables& tables) : engine_(engine), tables_(tables) {}

  /// Groups without data are left out.
  std::map<Group, Figures> read(const Selection& selection);

  [[nodiscard]] clickhouse::Engine& engine() const { return engine_; }

 private:
  clickhouse::Engine& engine_;
  const Tables& tables_;
};

/// Refuses a reply of more figures than anyone can use. Empty buckets count too.
void check_figure_count(std::size_t count);

template <typename Value>
json::value or_null(const std::optional<Value>& value) {
  return value ? json::value(*value) : nullptr;
}

}  // namespace wadi::camel
