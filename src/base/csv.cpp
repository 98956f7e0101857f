#include "base/csv.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "base/text.hpp"

namespace wadi {
namespace {

std::string cell_of(const json::value& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return readable_json(value);
  std::string text = value.is_string() ? text_of(value) : readable_json(value);
  if (trim(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0) text.insert(text.begin(), '\'');
  // Some locales split at semicolons and tabs, which could begin a cell in mid-text.
  if (text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  return fmt::format("\"{}\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}));
}

}  // namespace

std::string csv_line(const json::object& row, std::span<const std::string_view> columns) {
  std::string line;
  for (const std::string_view column : columns) line += cell_of(row.at(column)) + ',';
  line.back() = '\r';
  return line + '\n';
}

}  // namespace wadi
