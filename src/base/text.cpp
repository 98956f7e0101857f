#include "base/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <utf8cpp/utf8.h>

#include <charconv>

namespace wadi {
namespace {

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

absl::string_view to_absl(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole<std::int64_t>(text); }
std::optional<double> parse_number(std::string_view text) { return parse_whole<double>(text); }

std::string valid_utf8(std::string_view text) {
  // The library throws at a sequence that the end of the text cuts short, so the text never ends in one.
  std::string valid = utf8::replace_invalid(std::string(text) + ' ');
  valid.pop_back();
  return valid;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  const auto* end = text.begin();
  for (; count > 0 && end != text.end(); --count) utf8::unchecked::next(end);
  return {text.begin(), end};
}

std::string_view trim(std::string_view text) {
  const auto trimmed = absl::StripAsciiWhitespace(to_absl(text));
  return {trimmed.data(), trimmed.size()};
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces =
      absl::StrSplit(to_absl(text), absl::ByAnyChar(to_absl(separators)), absl::SkipWhitespace());
  for (auto& piece : pieces) absl::StripAsciiWhitespace(&piece);
  return pieces;
}

std::string lower_ascii(std::string_view text) { return absl::AsciiStrToLower(to_absl(text)); }
std::string upper_ascii(std::string_view text) { return absl::AsciiStrToUpper(to_absl(text)); }

}  // namespace wadi
