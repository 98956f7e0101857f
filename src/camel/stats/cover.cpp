#include "camel/stats/cover.hpp"

#include <algorithm>

#include "camel/storage/sums.hpp"

namespace wadi::camel {
namespace {

/// Beyond this, testing the ranges costs more than reading finer rows.
constexpr std::size_t max_ranges = 100;

void add_cover(std::vector<SpanRange>& ranges, Millis from, Millis to, std::size_t level) {
  if (from >= to) return;
  const Millis span = spans.at(level);
  const Millis first = ceil_to(from, span);
  const Millis last = floor_to(to, span);
  if (first >= last) {
    add_cover(ranges, from, to, level - 1);
    return;
  }
  if (level > 0) add_cover(ranges, from, first, level - 1);
  if (!ranges.empty() && ranges.back().span == span) {
    ranges.back().to = last;
  } else {
    ranges.push_back({.span = span, .from = first, .to = last});
  }
  if (level > 0) add_cover(ranges, last, to, level - 1);
}

}  // namespace

std::vector<SpanRange> cover(std::span<const Millis> edges, Millis longest_span) {
  for (auto level = static_cast<std::size_t>(std::ranges::find(spans, longest_span) - spans.begin());; --level) {
    std::vector<SpanRange> ranges;
    for (std::size_t i = 1; i < edges.size(); ++i) add_cover(ranges, edges[i - 1], edges[i], level);
    if (ranges.size() <= max_ranges) return ranges;
  }
}

}  // namespace wadi::camel
