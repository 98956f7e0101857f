#include <algorithm>
#include <array>
#include <set>

#include "camel/stats/cover.hpp"
#include "camel/storage/sums.hpp"
#include "property.hpp"

namespace wadi::camel {
namespace {

TEST(Cover, TakesEachMinuteOnceAndStraddlesNoEdge) {
  expect_always([] {
    const auto minutes = *rc::gen::nonEmpty(
        rc::gen::container<std::set<Millis>>(rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Millis>(0, 20'000))));
    std::vector<Millis> edges;
    edges.reserve(minutes.size());
    for (const Millis minute : minutes) edges.push_back(minute * minute_ms);
    Millis reached = edges.front();
    for (const auto& [span, from, to] : cover(edges, day_ms)) {
      const auto straddled = [&](Millis edge) { return edge >= from && edge <= to && edge % span != 0; };
      RC_ASSERT(from == reached);
      RC_ASSERT(from % span + to % span == 0);
      RC_ASSERT(std::ranges::none_of(edges, straddled));
      reached = to;
    }
    RC_ASSERT(reached == edges.back());
  });
}

TEST(Cover, UsesTheLongestSpansThatFit) {
  const std::array edges{day_ms - hour_ms - minute_ms, (30 * day_ms) + minute_ms};
  std::vector<Millis> used;
  for (const auto& range : cover(edges, day_ms)) used.push_back(range.span);
  EXPECT_EQ(used, (std::vector{minute_ms, hour_ms, day_ms, minute_ms}));
}

TEST(Histogram, BoundIsAtMostOnePercentHigh) {
  expect_always([](std::uint32_t duration) {
    const Millis bound = histogram_bound(duration);
    RC_ASSERT(bound >= duration);
    RC_ASSERT(bound * 100 <= Millis{duration} * 101);
  });
}

}  // namespace
}  // namespace wadi::camel
