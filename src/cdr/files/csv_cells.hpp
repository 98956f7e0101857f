#pragma once

#include <deque>
#include <string>
#include <vector>

#include "cdr/files/row_reader.hpp"

namespace wadi::cdr {

/// Splits rows as RFC 4180 has them, and trims each cell. The cells last until the next split.
class CsvCells {
 public:
  CsvCells(char delimiter, char line_end) : delimiter_(delimiter), line_end_(line_end) {}

  /// The row that `text` begins with. One whose quotes do not pair is only its first line, and has no cells.
  Row split(std::string_view text);

  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }

  /// How many cells there are, without the empty ones at the end.
  [[nodiscard]] std::size_t filled() const;

 private:
  /// Takes the cell whose opening quote is at `position`. Returns the position after its closing one, if it has one.
  std::size_t take_quoted(std::string_view text, std::size_t position);

  char delimiter_;
  char line_end_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unescaped_;
};

}  // namespace wadi::cdr
