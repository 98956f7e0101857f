#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/time.hpp"

namespace wadi::http {

/// A request's named values, from its path, query or JSON body. An empty value is an absent one, and a value of the
/// wrong kind is a Fault::Invalid that names it.
class Arguments {
 public:
  void add(const std::string& name, std::string_view value);

  /// An array gives a value for each element, and an object gives "key:value" for each member.
  void add_members(const json::object& members);

  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::string required(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;

  /// As `all`, with comma-separated values taken apart.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name, std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::optional<Millis> instant(std::string_view name) const;

  /// One of `choices`, in any letter case; the first when absent.
  [[nodiscard]] std::string_view choice(std::string_view name, std::initializer_list<std::string_view> choices) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace wadi::http
