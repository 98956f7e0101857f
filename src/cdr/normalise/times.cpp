#include "cdr/normalise/times.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/time_zone.hpp"
#include "landing/reject.hpp"

namespace wadi::cdr {
namespace {

/// In milliseconds, anything below this would be before 1974.
constexpr std::int64_t most_epoch_seconds = 100'000'000'000;
constexpr std::size_t compact_time_digits = 14;
constexpr std::string_view month_names = "jan feb mar apr may jun jul aug sep oct nov dec ";

/// Takes a text apart from its start. What does not fit marks it as failed, so that only the end needs a test.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::size_t digits_ahead() const { return std::ranges::find_if_not(rest_, is_digit) - rest_.begin(); }

  int number(std::size_t least, std::size_t most) {
    int value = 0;
    std::size_t count = 0;
    for (; count < most && count < rest_.size() && is_digit(rest_[count]); ++count) {
      value = (value * 10) + (rest_[count] - '0');
    }
    rest_.remove_prefix(count);
    failed_ = failed_ || count < least;
    return value;
  }

  /// The next character if it is one of `choices`, else 0.
  char skip(std::string_view choices) {
    if (rest_.empty() || std::ranges::find(choices, rest_.front()) == choices.end()) return 0;
    return std::exchange(rest_, rest_.substr(1)).front();
  }

  bool skip_word(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// From 1 to 12 for an English month's first three letters, else 0.
  int month_name() {
    if (rest_.empty() || !is_letter(rest_.front())) return 0;
    const std::size_t place = month_names.find(lower_ascii(rest_.substr(0, 3)) + ' ');
    if (place == std::string_view::npos || place % 4 != 0) return 0;
    rest_.remove_prefix(3);
    return static_cast<int>(place / 4) + 1;
  }

  void skip_spaces() {
    while (skip_word(" ") || skip_word("\u202F") || skip_word("\u00A0")) {
    }
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

struct Date {
  int year = 0;
  int month = 0;
  int day = 0;
  /// Written with its year last, and read with its day first: the two may be the other way round.
  bool may_be_swapped = false;
};

Date scan_date(Scanner& in) {
  if (in.digits_ahead() >= 4) {
    Date date{.year = in.number(4, 4)};
    in.skip("-/.");
    date.month = in.number(1, 2);
    in.skip("-/.");
    date.day = in.number(1, 2);
    return date;
  }
  Date date{.day = in.number(1, 2)};
  const char separator = in.skip("-/. ");
  const int named_month = in.month_name();
  date.month = named_month != 0 ? named_month : in.number(1, 2);
  in.skip("-/. ");
  // 26-04-03 could also begin with its year.
  const bool has_short_year = in.digits_ahead() == 2 && (separator != '-' || named_month != 0);
  date.year = has_short_year ? 2000 + in.number(2, 2) : in.number(4, 4);
  date.may_be_swapped = separator != '.' && named_month == 0;
  return date;
}

std::optional<Millis> scan_time_of_day(Scanner& in) {
  in.skip("Tt,");
  in.skip_spaces();
  int hour = in.number(1, 2);
  in.skip(":");
  const int minute = in.number(2, 2);
  const int second = in.skip(":") != 0 || in.digits_ahead() > 0 ? in.number(2, 2) : 0;
  Millis fraction = 0;
  if (in.skip(".,") != 0) {
    for (int unit = 100; in.digits_ahead() > 0; unit /= 10) fraction += unit * in.number(1, 1);
  }
  in.skip_spaces();
  if (const char half = in.skip("AaPp")) {
    if (in.skip("Mm") == 0 || hour > 12) return std::nullopt;
    hour = (hour % 12) + (half == 'P' || half == 'p' ? 12 : 0);
    in.skip_spaces();
  }
  if (hour > 23 || minute > 59 || second > 60) return std::nullopt;
  return (hour * hour_ms) + (minute * minute_ms) + (second * second_ms) + fraction;
}

std::optional<Millis> scan_offset(Scanner& in) {
  const bool is_utc = in.skip("Zz") != 0 || in.skip_word("UTC") || in.skip_word("GMT");
  const char sign = in.skip("+-");
  if (sign == 0) return is_utc ? std::optional<Millis>(0) : std::nullopt;
  Millis offset = in.number(2, 2) * hour_ms;
  in.skip(":");
  offset += in.number(0, 2) * minute_ms;
  return sign == '-' ? -offset : offset;
}

Millis instant_of(Millis local, const absl::TimeZone& zone) {
  if (zone == absl::UTCTimeZone()) return local;
  const Millis second = floor_to(local, second_ms);
  return absl::ToUnixMillis(absl::FromCivil(absl::CivilSecond() + (second / second_ms), zone)) + (local - second);
}

}  // namespace

TimeReader::TimeReader(const std::string& zone, std::string date_format)
    : zone_(zone_named("cdr.timezone", zone)), date_format_(std::move(date_format)) {
  if (!date_format_.empty() && date_format_ != "dmy" && date_format_ != "mdy" && !date_format_.contains('%')) {
    fail(Fault::Invalid, "the date format must be dmy, mdy or a pattern such as '%d %b %Y %H:%M:%S', not '{}'",
         date_format_);
  }
}

Millis TimeReader::read(std::string_view name, std::string_view text) const {
  const auto time = parse(name, text);
  if (!time || *time < 0 || *time > end_of_time) {
    landing::reject("invalid",
                    "{} must be a date and time such as 2026-04-03 14:30:00, not '{}'; give other layouts with "
                    "--date-format or cdr.date-format",
                    name, text);
  }
  return *time;
}

std::optional<Millis> TimeReader::parse(std::string_view name, std::string_view text) const {
  if (absl::Time time;
      date_format_.contains('%') && absl::ParseTime(date_format_, std::string(text), zone_, &time, nullptr)) {
    return absl::ToUnixMillis(time);
  }
  Scanner in(text);
  if (in.digits_ahead() == text.size() && text.size() != compact_time_digits) {
    const auto epoch = parse_integer(text);
    return epoch && *epoch < most_epoch_seconds ? *epoch * second_ms : epoch;
  }

  Date date = scan_date(in);
  const auto time_of_day = scan_time_of_day(in);
  const auto offset = scan_offset(in);
  if (!time_of_day || in.failed() || !in.rest().empty()) return std::nullopt;
  if (date.may_be_swapped && date.day != date.month) {
    const std::string_view order = date_format_.empty() ? date_order_shown_by(text) : date_format_;
    if (order == "mdy") {
      std::swap(date.day, date.month);
    } else if (order != "dmy") {
      landing::reject(ambiguous_date,
                      "{} '{}' does not tell day from month; set --date-format (or cdr.date-format) to dmy or mdy",
                      name, text);
    }
  }
  const auto day = std::chrono::year(date.year) / date.month / date.day;
  if (!day.ok()) return std::nullopt;
  const Millis local = (std::chrono::sys_days(day).time_since_epoch().count() * day_ms) + *time_of_day;
  return offset ? local - *offset : instant_of(local, zone_);
}

std::string_view date_order_shown_by(std::string_view text) {
  Scanner in(text);
  const Date date = scan_date(in);
  if (in.failed() || !date.may_be_swapped || (date.day > 12) == (date.month > 12)) return "";
  return date.day > 12 ? "dmy" : "mdy";
}

}  // namespace wadi::cdr
