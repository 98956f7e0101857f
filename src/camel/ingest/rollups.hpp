#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>

#include "camel/storage/execution.hpp"
#include "camel/storage/sum_rows.hpp"
#include "camel/storage/tables.hpp"

namespace wadi::camel {

/// Sums one table's series over each span. Time only moves forward, so a period is complete when the next begins: it
/// then becomes a row, and a part of the next longer period.
template <typename Rows>
class SpanSums {
 public:
  struct Series {
    SumKey key;
    std::array<Sums, spans.size()> sums;
    std::array<bool, spans.size()> is_open{};
  };

  SpanSums(const landing::Landing& landing, const clickhouse::Table& table)
      : landing_(landing), rows_(landing, table) {}

  Series& add_series(const SumKey& key) { return series_.emplace_back(key); }

  /// The series' sums for the current period of a span.
  Sums& current(Series& series, std::size_t level = 0) {
    if (!std::exchange(series.is_open[level], true)) open_[level].push_back(&series);
    return series.sums[level];
  }

  void advance_to(Millis time) {
    for (std::size_t level = 0; level < spans.size(); ++level) {
      const Millis start = floor_to(time, spans[level]);
      if (start == starts_[level]) return;
      close(level);
      starts_[level] = start;
    }
  }

  void store() {
    for (std::size_t level = 0; level < spans.size(); ++level) close(level);
    rows_.store();
  }

 private:
  void close(std::size_t level) {
    for (Series* series : open_[level]) {
      Sums& sums = series->sums[level];
      rows_.at(starts_[level]).add(landing_, series->key, spans[level], starts_[level], sums);
      if (level + 1 < spans.size()) current(*series, level + 1).add(sums);
      sums.clear();
      series->is_open[level] = false;
    }
    open_[level].clear();
  }

  const landing::Landing& landing_;
  landing::Partitioned<Rows> rows_;
  std::deque<Series> series_;
  std::array<std::vector<Series*>, spans.size()> open_;
  std::array<Millis, spans.size()> starts_{-1, -1, -1};
};

/// A batch's share of every rollup, and of the route catalog. Summing here costs a fraction of what materialized views
/// do.
class Rollups {
 public:
  Rollups(const landing::Landing& landing, const Tables& tables);

  /// Takes new records in the order of their start times. Their text must last until `store`.
  void add(const Execution& execution, Millis generation, bool was_running);
  /// Likewise, more steps of an execution that has been counted.
  void add_late_steps(const Execution& execution, Millis generation);
  void store();

 private:
  using ExecutionSeries = SpanSums<ExecutionSumRows>::Series;
  using StepSeries = SpanSums<StepSumRows>::Series;
  using Names = std::tuple<std::string_view, std::string_view, std::string_view>;

  struct Route {
    ExecutionSeries* own = nullptr;
    ExecutionSeries* application = nullptr;
    Millis first_seen = 0;
    Millis last_seen = 0;
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, StepSeries*> steps;
    /// The series of the last execution's steps, in their order. The next one usually runs the same.
    std::vector<StepSeries*> last_steps;
  };

  Route& route_of(const Execution& execution, Millis generation);
  StepSeries& series_of(Route& route, const Step& step, std::size_t index);
  void add_steps(Route& route, const Execution& execution);
  void add_failure(const SumKey& key, bool per_step, std::string_view payload, Millis time);

  const landing::Landing& landing_;
  const Tables& tables_;
  SpanSums<ExecutionSumRows> executions_;
  SpanSums<StepSumRows> steps_;
  absl::flat_hash_map<Names, Route> routes_;
  absl::flat_hash_map<Names, ExecutionSeries*> applications_;
  landing::Partitioned<ErrorSumRows> error_rows_;
  /// By minute, series, whether that is a step's, and kind of error.
  absl::flat_hash_map<std::tuple<Millis, const SumKey*, bool, std::string_view>, ErrorSumRows::Failures> failures_;
};

}  // namespace wadi::camel
