#pragma once

#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace wadi::cdr {

/// The code of a reject whose date does not tell its day from its month.
inline constexpr const char* ambiguous_date = "ambiguous-date";

/// Reads times as switches and spreadsheets write them.
class TimeReader {
 public:
  /// `zone` is that of times without an offset. `date_format` is `dmy`, `mdy`, a strptime pattern, or empty.
  TimeReader(const std::string& zone, std::string date_format);

  /// Rejects what is no time, naming the member.
  [[nodiscard]] Millis read(std::string_view name, std::string_view text) const;

 private:
  [[nodiscard]] std::optional<Millis> parse(std::string_view name, std::string_view text) const;

  absl::TimeZone zone_;
  std::string date_format_;
};

/// `dmy` or `mdy` for a date that can be read in only that order, such as 13/04/2026; otherwise empty.
std::string_view date_order_shown_by(std::string_view text);

}  // namespace wadi::cdr
