#include "http/arguments.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::http {
namespace {

constexpr std::size_t max_value_bytes = 8 << 10;

std::string scalar_text(const json::value& value) {
  if (value.is_null()) return "";
  return value.is_string() ? text_of(value) : readable_json(value);
}

}  // namespace

void Arguments::add(const std::string& name, std::string_view value) {
  if (!value.empty()) values_[name].push_back(valid_utf8(value));
}

void Arguments::add_members(const json::object& members) {
  for (const auto& member : members) {
    const std::string name = member.key();
    if (const auto* array = member.value().if_array()) {
      for (const auto& element : *array) add(name, scalar_text(element));
    } else if (const auto* object = member.value().if_object()) {
      for (const auto& pair : *object) add(name, std::string(pair.key()) + ":" + scalar_text(pair.value()));
    } else {
      add(name, scalar_text(member.value()));
    }
  }
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::string Arguments::required(std::string_view name) const {
  auto value = text(name);
  if (!value) fail(Fault::Invalid, "{} is required", name);
  return std::move(*value);
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return {};
  // Checked only now, because a member that nobody reads is ignored.
  if (std::ranges::any_of(found->second, [](const std::string& value) { return value.size() > max_value_bytes; })) {
    fail(Fault::Invalid, "{} is longer than {} KiB", name, max_value_bytes >> 10);
  }
  return found->second;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  return split(fmt::format("{}", fmt::join(all(name), ",")), ",");
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t least, std::int64_t most) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto value = parse_integer(*given);
  if (!value || *value < least || *value > most) {
    fail(Fault::Invalid, "{} must be a whole number from {} to {}, not '{}'", name, least, most, *given);
  }
  return value;
}

std::optional<Millis> Arguments::instant(std::string_view name) const {
  auto given = text(name);
  if (!given) return std::nullopt;
  // An offset's + that was not percent-encoded arrives as a space.
  constexpr std::size_t date_and_separator = 11;
  if (const auto space = given->find(' ', date_and_separator); space != std::string::npos) (*given)[space] = '+';
  const auto value = parse_instant(*given);
  if (!value || *value < 0 || *value > end_of_time) {
    fail(Fault::Invalid, "{} must be ISO 8601 with an offset, or epoch milliseconds, from 1970 to 2100, not '{}'", name,
         *given);
  }
  return value;
}

std::string_view Arguments::choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
  const auto given = text(name);
  if (!given) return *choices.begin();
  const auto* found = std::ranges::find(choices, lower_ascii(*given), lower_ascii);
  if (found == choices.end()) {
    fail(Fault::Invalid, "{} must be one of {}, not '{}'", name, fmt::join(choices, ", "), *given);
  }
  return *found;
}

}  // namespace wadi::http
