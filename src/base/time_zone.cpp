#include "base/time_zone.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi {

absl::TimeZone zone_named(std::string_view option, const std::string& name) {
  // The library would read any file that the name leads to.
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view("/_+-").contains(c); };
  absl::TimeZone zone;
  if (name.starts_with('/') || name == "localtime" || !std::ranges::all_of(name, is_plain) ||
      !absl::LoadTimeZone(name, &zone)) {
    fail(Fault::Invalid, "{} must be an IANA time zone such as Europe/Berlin, not '{}'", option, name);
  }
  return zone;
}

}  // namespace wadi
