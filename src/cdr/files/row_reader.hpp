#pragma once

#include <functional>
#include <memory>

#include "cdr/files/profile.hpp"

namespace wadi::cdr {

struct Row {
  /// With its line end.
  std::string_view text;
  std::size_t lines = 1;
};

/// Reads one format of file, a row at a time.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Finds the row that `text` begins with.
  virtual Row cut(std::string_view text) = 0;

  /// Passes the record of the last row to `take`, if it holds one. A bad row is a Rejection.
  virtual void read(const std::function<void(const Fields&)>& take) = 0;

  /// What comes before the first record.
  Row preamble{.lines = 0};
  /// What the user should know about how the file is read.
  std::vector<std::string> notes;
};

/// `head` is the start of the file. Where that shows no layout that `profile` fits, these throw a Fault::Invalid.
std::unique_ptr<RowReader> make_row_reader(std::string_view head, const Profile& profile);
std::unique_ptr<RowReader> make_csv_reader(std::string_view head, char line_end, const Profile& profile);
std::unique_ptr<RowReader> make_json_reader(std::string_view head, char line_end, const Profile& profile);

char line_end_of(std::string_view head);

inline std::string_view first_line(std::string_view text, char line_end) {
  return text.substr(0, std::min(text.find(line_end), text.size() - 1) + 1);
}

/// The `raw_id` of a record that has none. Replays are recognised by it, so the rule can never change.
std::string derive_raw_id(std::string_view whole_record);

}  // namespace wadi::cdr
