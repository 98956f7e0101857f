#include "base/time.hpp"

#include <absl/time/time.h>

#include <array>
#include <chrono>

#include "base/short_text.hpp"
#include "base/text.hpp"

namespace wadi {
namespace {

constexpr std::string_view usual_layout = "0000-00-00T00:00:00.000Z";
constexpr Millis not_usual = -1;

/// Eight characters of the usual layout, checked at once: each byte becomes its digit's value, or 0 for a separator.
template <std::size_t At>
std::uint64_t digits_at(std::string_view text, std::uint64_t& mismatch) {
  constexpr std::uint64_t headroom = [] {
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < 8; ++i) bytes |= std::uint64_t{usual_layout[At + i] == '0' ? 0x76U : 0x7FU} << (8 * i);
    return bytes;
  }();
  const auto digits = load_word<std::uint64_t>(&text[At]) ^ load_word<std::uint64_t>(&usual_layout[At]);
  mismatch |= (digits | (digits + headroom)) & 0x8080808080808080U;
  return digits;
}

/// Nearly every instant has the usual layout, and a record has one for each step.
[[gnu::flatten]] Millis parse_usual(std::string_view text) {
  if (text.size() != usual_layout.size()) return not_usual;
  std::uint64_t mismatch = 0;
  const std::array words{digits_at<0>(text, mismatch), digits_at<8>(text, mismatch), digits_at<16>(text, mismatch)};
  const auto one = [&](std::size_t at) { return static_cast<int>((words[at / 8] >> (8 * (at % 8))) & 0xFFU); };
  const auto two = [&](std::size_t at) { return (one(at) * 10) + one(at + 1); };
  if (mismatch != 0 || two(11) > 23 || two(14) > 59 || two(17) > 59) return not_usual;

  // Most share their date with the one before.
  thread_local int last_date = -1;
  thread_local Millis last_midnight = 0;
  const int year = (two(0) * 100) + two(2);
  if (const int date = (((year * 100) + two(5)) * 100) + two(8); date != last_date) {
    const auto civil = std::chrono::year(year) / two(5) / two(8);
    if (!civil.ok()) return not_usual;
    last_date = date;
    last_midnight = std::chrono::sys_days(civil).time_since_epoch().count() * day_ms;
  }
  return last_midnight + (two(11) * hour_ms) + (two(14) * minute_ms) + (two(17) * second_ms) + (two(20) * 10) + one(22);
}

[[gnu::noinline]] std::optional<Millis> parse_unusual(std::string_view text) {
  if (const auto epoch = parse_integer(text)) return epoch;
  const std::string copy(text);
  for (const char* layout : {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d %H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M%Ez"}) {
    absl::Time time;
    if (absl::ParseTime(layout, copy, &time, nullptr)) return absl::ToUnixMillis(time);
  }
  return std::nullopt;
}

}  // namespace

Millis now() {
  using std::chrono::system_clock;
  return std::chrono::floor<std::chrono::milliseconds>(system_clock::now()).time_since_epoch().count();
}

std::optional<Millis> parse_instant(std::string_view text) {
  const Millis usual = parse_usual(text);
  return usual == not_usual ? parse_unusual(text) : usual;
}

std::string format_instant(Millis time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(time), absl::UTCTimeZone());
}

}  // namespace wadi
