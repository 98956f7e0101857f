#include "cdr/files/csv_cells.hpp"

#include <absl/strings/str_replace.h>

#include "base/text.hpp"

namespace wadi::cdr {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t longest_quoted_cell = 64 << 10;
constexpr std::string_view no_break_space = "\u00A0";

std::string_view trimmed(std::string_view cell) {
  const auto is_visible = [](char c) { return c > ' '; };
  if (cell.empty() || (is_visible(cell.front()) && is_visible(cell.back()))) return cell;
  cell = trim(cell);
  while (cell.starts_with(no_break_space)) cell = trim(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space)) cell = trim(cell.substr(0, cell.size() - no_break_space.size()));
  return cell;
}

}  // namespace

Row CsvCells::split(std::string_view text) {
  cells_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  Row row{.text = first_line(text, line_end_)};
  for (std::size_t position = 0;;) {
    while (position < row.text.size() && text[position] == ' ') ++position;
    // Spreadsheets are made to keep a number as text by writing it as ="0123".
    if (text.substr(position).starts_with("=\"")) ++position;
    const bool is_quoted = text.substr(position).starts_with('"');
    if (is_quoted) position = take_quoted(text, position);
    if (position == none) break;
    for (; position > row.text.size(); ++row.lines) {
      row.text = text.substr(0, row.text.size() + first_line(text.substr(row.text.size()), line_end_).size());
    }
    const std::size_t end = row.text.find(delimiter_, position);
    const std::string_view bare = trimmed(row.text.substr(position, end - position));
    if (is_quoted && !bare.empty()) break;
    if (!is_quoted) cells_.push_back(bare);
    if (end == none) return row;
    position = end + 1;
  }
  cells_.clear();
  return {.text = first_line(text, line_end_)};
}

std::size_t CsvCells::take_quoted(std::string_view text, std::size_t position) {
  const std::string_view rest = text.substr(position + 1, longest_quoted_cell);
  std::size_t end = rest.find('"');
  bool has_doubled_quotes = false;
  for (; end != none && rest.substr(end).starts_with("\"\""); end = rest.find('"', end + 2)) has_doubled_quotes = true;
  if (end == none) return none;
  std::string_view cell = rest.substr(0, end);
  if (has_doubled_quotes) cell = unescaped_.emplace_back(absl::StrReplaceAll(std::string(cell), {{"\"\"", "\""}}));
  cells_.push_back(trimmed(cell));
  return position + end + 2;
}

std::size_t CsvCells::filled() const {
  std::size_t count = cells_.size();
  while (count > 0 && cells_[count - 1].empty()) --count;
  return count;
}

}  // namespace wadi::cdr
