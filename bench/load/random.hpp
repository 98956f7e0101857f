#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>

namespace wadi::load {

/// SplitMix64. Each execution has a stream of its own, so any thread can make any execution and get the same bytes.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed) + stream)) {}

  std::uint64_t next() {
    state_ += 0x9E3779B97F4A7C15ULL;
    return mix(state_);
  }

  std::uint64_t below(std::uint64_t bound) { return next() % bound; }

  /// In (0, 1].
  double fraction() { return static_cast<double>((next() >> 11U) + 1) * 0x1p-53; }

  bool chance(double probability) { return fraction() <= probability; }

  /// A log-normal value, rounded down.
  std::int64_t log_normal(double mu, double sigma) {
    const double radius = std::sqrt(-2 * std::log(fraction()));
    const double normal = radius * std::cos(2 * std::numbers::pi * fraction());
    return static_cast<std::int64_t>(std::exp(mu + (sigma * normal)));
  }

  const auto& pick(const auto& choices) { return choices.at(below(std::size(choices))); }

 private:
  static std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBULL;
    return value ^ (value >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace wadi::load
