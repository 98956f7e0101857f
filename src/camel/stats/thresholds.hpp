#pragma once

#include <chrono>
#include <mutex>

#include "camel/scope.hpp"
#include "camel/storage/tables.hpp"

namespace wadi::camel {

/// The SLA threshold of each route: the most specific stored one, else the default.
class ThresholdRules {
 public:
  /// An empty environment or route stands for every one.
  struct Rule {
    Owner owner;
    std::string route;
    Millis threshold = 0;
  };

  static constexpr Millis default_threshold = 300;

  explicit ThresholdRules(Millis otherwise, std::vector<Rule> rules = {});

  [[nodiscard]] bool depends_on_route() const;

  /// Whether histograms can tell exactly which durations are within each threshold.
  [[nodiscard]] bool are_round() const;

  /// A row's threshold; with `rounded`, the highest histogram bound that is within it.
  [[nodiscard]] std::string sql(Query& query, bool rounded) const;

 private:
  Millis otherwise_;
  std::vector<Rule> rules_;
};

/// The stored SLA thresholds.
class Thresholds {
 public:
  Thresholds(clickhouse::Engine& engine, const Tables& tables, std::string tenant, bool is_cached)
      : engine_(engine), tables_(tables), tenant_(std::move(tenant)), is_cached_(is_cached) {}

  /// If they are cached, another server's changes show after a few seconds.
  std::vector<ThresholdRules::Rule> all();

  /// The request's `thresholdMs`, or else the stored ones that can apply in its scope.
  ThresholdRules for_request(const Arguments& arguments);

  /// Without a `threshold`, removes it.
  void set(const Owner& owner, const std::string& route, std::optional<Millis> threshold);

  void forget_cached();

 private:
  clickhouse::Engine& engine_;
  const Tables& tables_;
  std::string tenant_;
  bool is_cached_;

  std::mutex mutex_;
  std::vector<ThresholdRules::Rule> cached_;
  std::chrono::steady_clock::time_point cached_until_;
};

}  // namespace wadi::camel
