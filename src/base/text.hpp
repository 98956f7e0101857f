#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wadi {

/// The whole of `text` as a decimal number.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

/// `text` with U+FFFD for each invalid UTF-8 sequence.
std::string valid_utf8(std::string_view text);

/// The first `count` characters of valid UTF-8.
std::string_view first_characters(std::string_view text, std::size_t count);

std::string_view trim(std::string_view text);

/// The trimmed pieces between any of the `separators`, without empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

std::string lower_ascii(std::string_view text);
std::string upper_ascii(std::string_view text);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

}  // namespace wadi
