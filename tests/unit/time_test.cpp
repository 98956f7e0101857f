#include "base/time.hpp"

#include "property.hpp"

namespace wadi {
namespace {

constexpr Millis new_year_2026 = 1'767'225'600'000;

TEST(Instants, AreReadInEverySpelling) {
  for (const char* text :
       {"2026-01-01T00:00:00.000Z", "2026-01-01T00:00:00Z", "2026-01-01T05:30:00+05:30", "2025-12-31T19:00:00.000-0500",
        "2026-01-01T00:00:00.000999999Z", "2026-01-01 00:00:00Z", "2026-01-01T00:00Z", "1767225600000"}) {
    EXPECT_EQ(parse_instant(text), new_year_2026) << text;
  }
}

TEST(Instants, ThatNameNoOneMomentAreRefused) {
  for (const char* text : {"", "2026-01-01T00:00:00", "2026-02-30T00:00:00.000Z", "2026-01-01T24:00:00.000Z",
                           "2026-01-01T00:00:0:.000Z", "2026-01-01T00:00:00.000X", "01/02/2026"}) {
    EXPECT_EQ(parse_instant(text), std::nullopt) << text;
  }
}

TEST(Instants, SurviveFormatting) {
  expect_always([] {
    const Millis time = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Millis>(0, end_of_time));
    RC_ASSERT(parse_instant(format_instant(time)).value_or(-1) == time);
  });
}

}  // namespace
}  // namespace wadi
