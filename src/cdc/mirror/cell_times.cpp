#include <absl/time/civil_time.h>

#include <algorithm>

#include "base/text.hpp"
#include "cdc/mirror/cell.hpp"

// ClickHouse shows the years 0000 to 9999. What lies outside, infinity included, stands in as the nearest of them.

namespace wadi::cdc {
namespace {

constexpr std::int64_t day_seconds = 86'400;
constexpr std::int64_t first_second = -62'167'219'200;
constexpr std::int64_t last_second = 253'402'300'799;
constexpr std::int64_t longest_time = (1000 * 3600) - 1;
constexpr auto tens =
    std::to_array<std::int64_t>({1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000});
constexpr std::int64_t second_nanos = tens.back();

/// Reads the parts of a date or a time. A part that is missing leaves it failed.
class TimeText {
 public:
  explicit TimeText(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool is_whole() const { return rest_.empty() && !failed_; }

  bool skip(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::int64_t number() {
    std::int64_t value = 0;
    digits_ = 0;
    for (; !rest_.empty() && is_digit(rest_.front()) && digits_ < 9; rest_.remove_prefix(1), ++digits_) {
      value = (value * 10) + (rest_.front() - '0');
    }
    failed_ |= digits_ == 0;
    return value;
  }

  std::int64_t number_after(char separator) {
    failed_ |= !skip(separator);
    return number();
  }

  /// The seconds of H[:MM[:SS]].
  std::int64_t clock() {
    std::int64_t seconds = number() * 3600;
    if (skip(':')) seconds += number() * 60;
    if (skip(':')) seconds += number();
    return seconds;
  }

  std::int64_t fraction() {
    if (!skip('.')) return 0;
    const std::int64_t value = number();
    return value * tens[9 - digits_];
  }

  /// The seconds that the zone is ahead of UTC; nothing if there is none.
  std::optional<std::int64_t> zone() {
    if (skip('Z')) return 0;
    if (skip('+')) return clock();
    return skip('-') ? std::optional(-clock()) : std::nullopt;
  }

 private:
  std::string_view rest_;
  std::size_t digits_ = 0;
  bool failed_ = false;
};

}  // namespace

void Cell::ticks(std::int64_t count, int scale) {
  if (!type_.is_temporal()) {
    integer(count);
    return;
  }
  const std::int64_t unit = tens.at(scale);
  const std::int64_t rest = count % unit;
  put_time((count / unit) - (rest < 0 ? 1 : 0), (rest < 0 ? rest + unit : rest) * tens[9 - scale]);
}

void Cell::put_time_text(std::string_view value) {
  TimeText in(value);
  const bool is_negative = in.skip('-');
  std::int64_t seconds = in.clock();
  const std::int64_t nanoseconds = in.fraction();
  if (const auto ahead = in.zone()) seconds = (((seconds - *ahead) % day_seconds) + day_seconds) % day_seconds;
  if (!in.is_whole() || seconds > longest_time) refuse(value);
  ticks(((seconds * second_nanos) + nanoseconds) * (is_negative ? -1 : 1), 9);
}

void Cell::put_date_text(std::string_view value) {
  if (value == "infinity" || value == "-infinity") {
    put_time(value.starts_with('-') ? first_second - 1 : last_second + 1, 0);
    return;
  }
  const bool is_before_christ = value.ends_with(" BC");
  TimeText in(value.substr(0, value.size() - (is_before_christ ? 3 : 0)));
  const bool is_negative = !in.skip('+') && in.skip('-');
  std::int64_t year = in.number() * (is_negative ? -1 : 1);
  if (is_before_christ) year = 1 - year;
  const std::int64_t month = in.number_after('-');
  const std::int64_t day = in.number_after('-');
  const bool has_clock = in.skip(' ') || in.skip('T');
  const std::int64_t clock = has_clock ? in.clock() : 0;
  const std::int64_t nanoseconds = in.fraction();
  const std::int64_t ahead = in.zone().value_or(0);
  if (!in.is_whole()) refuse(value);

  // MySQL's zero dates stand in as Debezium has them.
  if (month == 0 || day == 0) {
    ++stand_ins_;
    column_.declared.nullable ? null() : put_time(0, 0);
    return;
  }
  const absl::CivilDay date(year, month, day);
  if (date.month() != month || date.day() != day) refuse(value);
  put_time(((date - absl::CivilDay(1970, 1, 1)) * day_seconds) + clock - ahead, nanoseconds);
}

void Cell::put_time(std::int64_t seconds, std::int64_t nanoseconds) {
  const std::int64_t unit = tens[9 - type_.scale];
  const std::int64_t reach = (INT64_MAX / tens[type_.scale]) - 1;
  const std::int64_t last = std::min(type_.kind == Kind::Time ? longest_time : last_second, reach);
  const std::int64_t first = type_.kind == Kind::Time ? -last - 1 : std::max(first_second, -reach);
  const bool is_outside = seconds < first || seconds > last;
  if (is_outside) {
    ++stand_ins_;
    nanoseconds = seconds > last ? second_nanos - unit : 0;
    seconds = std::clamp(seconds, first, last);
  }
  if (type_.kind == Kind::Date) {
    if (!is_outside && (seconds % day_seconds != 0 || nanoseconds != 0)) refuse("a time of day");
    put(static_cast<std::int32_t>(seconds / day_seconds));
    return;
  }
  if (nanoseconds % unit != 0) {
    Type finer = type_;
    for (finer.scale = 6; nanoseconds % tens[9 - finer.scale] != 0;) ++finer.scale;
    if (!finer.holds(type_)) refuse("nanoseconds");
    widen_to(finer);
  }
  put((seconds * tens[type_.scale]) + (nanoseconds / unit));
}

}  // namespace wadi::cdc
