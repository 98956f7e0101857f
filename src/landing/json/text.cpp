#include "landing/json/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::landing {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view between_values = " \t\r\n,";
constexpr std::size_t escape_size = 6;
constexpr std::size_t max_values = 2'000'000;

/// The position after the string that opens at `quote`, or npos.
std::size_t end_of_string(std::string_view text, std::size_t quote) {
  for (std::size_t i = quote + 1; i < text.size(); ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return npos;
}

std::size_t end_of_value(std::string_view text, std::size_t begin) {
  std::size_t depth = 0;
  for (std::size_t i = begin; i < text.size();) {
    const char c = text[i];
    if (depth == 0 && between_values.contains(c)) return i;
    i = c == '"' ? end_of_string(text, i) : i + 1;
    if (i == npos) return npos;
    if (c == '{' || c == '[') ++depth;
    if (c != '}' && c != ']') continue;
    if (depth == 0) return npos;
    if (--depth == 0) return i;
  }
  return depth == 0 ? text.size() : npos;
}

/// The code unit of the \uXXXX that begins `text`, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < escape_size || !text.starts_with("\\u")) return 0;
  std::from_chars(&text[2], text.begin() + escape_size, unit, 16);
  return unit;
}

void append_repaired_string(std::string& output, std::string_view rest) {
  const auto is_half = [](unsigned unit, unsigned first) { return unit >= first && unit < first + 0x400; };
  while (!rest.empty()) {
    const unsigned unit = escaped_unit(rest);
    std::size_t size = rest.front() == '\\' ? 2 : 1;
    if (is_half(unit, 0xD800) && is_half(escaped_unit(rest.substr(escape_size)), 0xDC00)) {
      size = 2 * escape_size;
    } else if (is_half(unit, 0xD800) || is_half(unit, 0xDC00)) {
      output += "\\uFFFD";
      rest.remove_prefix(escape_size);
      continue;
    }
    output += rest.substr(0, size);
    rest.remove_prefix(std::min(size, rest.size()));
  }
}

bool needs_mark(std::string_view word) {
  if (parse_integer(word)) return false;
  double ignored = 0;
  return std::from_chars(word.begin(), word.end(), ignored).ptr == word.end();
}

}  // namespace

std::optional<std::vector<std::string_view>> split_json_values(std::string_view text) {
  std::vector<std::string_view> values;
  for (std::size_t begin = 0; (begin = text.find_first_not_of(between_values, begin)) != npos;) {
    const std::size_t end = end_of_value(text, begin);
    if (end == npos) return std::nullopt;
    if (values.size() == max_values)
      fail(Fault::TooLarge, "the body has over {} records; send it in parts", max_values);
    values.push_back(text.substr(begin, end - begin));
    begin = end;
  }
  return values;
}

std::string repair_json(std::string_view text) {
  const std::string valid = valid_utf8(text);
  const auto is_word = [](char c) { return is_alphanumeric(c) || c == '-' || c == '+' || c == '.'; };
  std::string output;
  for (std::string_view rest = valid; !rest.empty();) {
    std::string_view piece = rest.substr(0, 1);
    if (piece == "\"") {
      piece = rest.substr(0, end_of_string(rest, 0));
      append_repaired_string(output, piece);
    } else if (is_word(piece.front())) {
      piece = {rest.begin(), std::ranges::find_if_not(rest, is_word)};
      output += needs_mark(piece) ? fmt::format("\"{}{}\"", number_mark, piece) : std::string(piece);
    } else {
      output += piece;
    }
    rest.remove_prefix(piece.size());
  }
  return output;
}

std::string unmark_numbers(std::string_view text) {
  std::string output;
  for (std::size_t quote = 0; (quote = text.find('"')) != npos;) {
    const std::string_view string = text.substr(quote, end_of_string(text, quote) - quote);
    const std::string_view content = string.substr(1, string.size() - 2);
    output += text.substr(0, quote);
    output += content.starts_with(number_mark) ? content.substr(number_mark.size()) : string;
    text.remove_prefix(quote + string.size());
  }
  return output += text;
}

}  // namespace wadi::landing
