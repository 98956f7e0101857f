#include "base/time.hpp"

#include <absl/time/time.h>

#include <chrono>

#include "base/text.hpp"

namespace wadi {
namespace {

constexpr std::string_view usual_layout = "0000-00-00T00:00:00.000Z";

/// Nearly every instant has the usual layout, and a record has one for each step: the general parser is 30 times
/// slower.
std::optional<Millis> parse_usual(std::string_view text) {
  if (text.size() != usual_layout.size()) return std::nullopt;
  unsigned mismatch = 0;
#pragma GCC unroll 24
  for (std::size_t i = 0; i < usual_layout.size(); ++i) {
    const unsigned distance = static_cast<unsigned char>(text[i] - usual_layout[i]);
    mismatch |= static_cast<unsigned>(distance > (usual_layout[i] == '0' ? 9U : 0U));
  }
  if (mismatch != 0) return std::nullopt;
  const auto two = [&](std::size_t at) { return ((text[at] - '0') * 10) + (text[at + 1] - '0'); };
  const auto date = std::chrono::year((two(0) * 100) + two(2)) / two(5) / two(8);
  if (!date.ok() || two(11) > 23 || two(14) > 59 || two(17) > 59) return std::nullopt;
  const Millis days = std::chrono::sys_days(date).time_since_epoch().count();
  return (days * day_ms) + (two(11) * hour_ms) + (two(14) * minute_ms) + (two(17) * second_ms) +
         (Millis{two(20)} * 10) + (text[22] - '0');
}

}  // namespace

Millis now() {
  using std::chrono::system_clock;
  return std::chrono::floor<std::chrono::milliseconds>(system_clock::now()).time_since_epoch().count();
}

std::optional<Millis> parse_instant(std::string_view text) {
  if (const auto usual = parse_usual(text)) return usual;
  if (const auto epoch = parse_integer(text)) return epoch;
  const std::string copy(text);
  for (const char* layout : {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d %H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M%Ez"}) {
    absl::Time time;
    if (absl::ParseTime(layout, copy, &time, nullptr)) return absl::ToUnixMillis(time);
  }
  return std::nullopt;
}

std::string format_instant(Millis time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(time), absl::UTCTimeZone());
}

}  // namespace wadi
