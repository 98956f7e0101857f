#include "landing/json/field.hpp"

#include <cmath>

#include "base/text.hpp"
#include "landing/json/text.hpp"

namespace wadi::landing {
namespace {

constexpr std::size_t quoted_characters = 60;
constexpr double largest_exact_integer = 9007199254740992.0;

bool holds_double(JsonElement element) {
  if (simdjson::dom::array array; element.get(array) == simdjson::SUCCESS) {
    for (const JsonElement item : array) {
      if (holds_double(item)) return true;
    }
  } else if (simdjson::dom::object object; element.get(object) == simdjson::SUCCESS) {
    for (const auto member : object) {
      if (holds_double(member.value)) return true;
    }
  }
  return element.type() == simdjson::dom::element_type::DOUBLE;
}

}  // namespace

std::string_view Field::converted_text() const {
  if (std::string_view text; value_->get(text) == simdjson::SUCCESS) {
    return text.starts_with(number_mark) ? text.substr(number_mark.size()) : text;
  }
  if (!scratch_.repaired && holds_double(*value_)) throw ExactNumbersNeeded();
  std::string json = simdjson::minify(*value_);
  return scratch_.texts.emplace_back(scratch_.repaired ? unmark_numbers(json) : std::move(json));
}

void Field::check_label(std::string_view label) const {
  if (value_->is_object() || value_->is_array()) fail_kind("a string");
  if (label.size() > max_label_bytes) reject("too-long", "{} is longer than {} bytes", name_, max_label_bytes);
}

std::int64_t Field::converted_integer() const {
  if (const auto exact = parse_integer(text())) return *exact;
  const auto value = parse_number(text());
  if (!value || std::trunc(*value) != *value || std::abs(*value) > largest_exact_integer) fail_kind("a whole number");
  return static_cast<std::int64_t>(*value);
}

std::optional<double> Field::number() const {
  if (value_ == nullptr) return std::nullopt;
  if (double value = 0; value_->get(value) == simdjson::SUCCESS) return value;
  const auto value = parse_number(text());
  if (!value) fail_kind("a number");
  return value;
}

Millis Field::given_instant() const {
  auto time = value_->is_number() ? integer() : parse_instant(text());
  if (!time && parse_number(text())) time = integer();
  if (!time) fail_kind("ISO 8601 with an offset, or epoch milliseconds");
  if (*time < 0 || *time > end_of_time) fail_kind("an instant from 1970 to 2100");
  return *time;
}

void Field::fail_kind(std::string_view expected) const {
  if (value_->is_object() || value_->is_array()) {
    reject("invalid", "{} must be {}, not an {}", name_, expected, value_->is_object() ? "object" : "array");
  }
  reject("invalid", "{} must be {}, not '{}'", name_, expected, first_characters(text(), quoted_characters));
}

void Field::fail_missing() const { reject("missing", "{} is required", name_); }

}  // namespace wadi::landing
