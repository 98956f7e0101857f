#pragma once

#include <span>
#include <vector>

#include "base/time.hpp"

namespace wadi::camel {

/// The rollup rows of one span whose times lie in [from, to).
struct SpanRange {
  Millis span = 0;
  Millis from = 0;
  Millis to = 0;
};

/// Rollup rows that cover the time from the first of the sorted `edges` to the last exactly once, none of which
/// straddles an edge. They are as coarse as that allows, short of making the list long.
std::vector<SpanRange> cover(std::span<const Millis> edges, Millis longest_span);

}  // namespace wadi::camel
