#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace wadi::camel {

inline constexpr std::string_view default_name = "default";

/// An application in one environment: whose data something is, and what a dismissal removes.
struct Owner {
  std::string environment;
  std::string application;

  auto operator<=>(const Owner&) const = default;
};

/// The instance that a record comes from.
struct Sender {
  std::string_view environment;
  std::string_view application;
  std::string_view instance;

  void encode(Bytes& bytes) const {
    for (const auto name : {environment, application, instance}) bytes.put_string(name);
  }
  static Sender decode(ByteReader& in) { return {in.string(), in.string(), in.string()}; }
};

}  // namespace wadi::camel
