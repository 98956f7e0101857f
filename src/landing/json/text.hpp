#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The slow path for JSON that the parser cannot take as it stands.
namespace wadi::landing {

/// Begins a string that `repair_json` made of a number: U+FDD0, which Unicode keeps for such private use.
inline constexpr std::string_view number_mark = "\xEF\xB7\x90";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

/// The texts of the values in `text`, which stand between commas or spaces; nothing if brackets or quotes do not pair.
std::optional<std::vector<std::string_view>> split_json_values(std::string_view text);

/// Replaces invalid UTF-8 and half surrogate pairs with U+FFFD. Numbers that 64-bit integers cannot hold, NaN and
/// Infinity become marked strings, which keeps each digit as it was sent.
std::string repair_json(std::string_view text);

/// Turns the marked strings in JSON text back into numbers.
std::string unmark_numbers(std::string_view text);

}  // namespace wadi::landing
