#pragma once

#include <absl/time/time.h>

#include <string>
#include <string_view>

namespace wadi {

/// The IANA zone `name`, or a Fault::Invalid that blames `option`.
absl::TimeZone zone_named(std::string_view option, const std::string& name);

}  // namespace wadi
