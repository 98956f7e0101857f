#include <simdjson.h>

#include <algorithm>
#include <functional>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cdr/files/csv_cells.hpp"
#include "landing/json/field.hpp"

namespace wadi::cdr {
namespace {

using landing::reject;
using Names = std::vector<std::string>;

constexpr std::string_view delimiters = ",;\t|";
constexpr std::size_t rows_searched_for_header = 50;

/// Where a file's columns are.
struct Layout {
  char delimiter = ',';
  Names names;
  /// Up to the end of the header row; empty if the names are the profile's.
  Row preamble{.lines = 0};
};

bool has_column(const Names& names, std::string_view column) {
  return std::ranges::count(names, column_key(column), column_key) > 0;
}

/// The columns that `profile` cannot do without, and that are not among `names`.
std::vector<std::string_view> missing_columns(const Names& names, const Profile& profile) {
  std::vector<std::string_view> missing;
  for (std::size_t index = 0; index < member_names.size(); ++index) {
    const auto member = static_cast<Member>(index);
    const bool is_required = std::ranges::count(required_members, member) > 0 && member != Member::RawId &&
                             !profile.defaults.contains(member);
    if ((is_required || profile.columns.contains(member)) && !has_column(names, profile.column_of(member))) {
      missing.push_back(profile.column_of(member));
    }
  }
  return missing;
}

Layout find_layout(std::string_view head, char line_end, const Profile& profile) {
  Layout without_header{.names = profile.header};
  std::size_t most_cells = 0;
  std::vector<std::string_view> fewest_missing = missing_columns(profile.header, profile);
  for (const char delimiter : delimiters) {
    CsvCells splitter(delimiter, line_end);
    Row passed{.lines = 0};
    std::size_t cells = 0;
    while (passed.text.size() < head.size() && passed.lines < rows_searched_for_header) {
      const Row row = splitter.split(head.substr(passed.text.size()));
      passed = {.text = head.substr(0, passed.text.size() + row.text.size()), .lines = passed.lines + row.lines};
      Names names(splitter.cells().begin(), splitter.cells().end());
      cells += names.size();
      auto missing = missing_columns(names, profile);
      if (missing.empty()) return {.delimiter = delimiter, .names = std::move(names), .preamble = passed};
      if (missing.size() < fewest_missing.size()) fewest_missing = std::move(missing);
    }
    if (cells > most_cells) std::tie(most_cells, without_header.delimiter) = std::pair(cells, delimiter);
  }
  if (!fewest_missing.empty()) {
    fail(Fault::Invalid,
         "no header row names the columns {}; add one, or describe the layout with --profile (asterisk, freeswitch or "
         "a file)",
         fmt::join(fewest_missing, ", "));
  }
  return without_header;
}

class CsvReader final : public RowReader {
 public:
  CsvReader(Layout layout, char line_end, const Profile& profile)
      : profile_(profile),
        splitter_(layout.delimiter, line_end),
        line_end_(line_end),
        names_(std::move(layout.names)),
        has_header_row_(layout.preamble.lines > 0) {
    preamble = layout.preamble;
    std::vector<std::string> ignored;
    for (std::size_t index = 0; index < names_.size(); ++index) {
      if (names_[index].empty()) continue;
      width_ = index + 1;
      if (!map_column(index)) ignored.push_back(valid_utf8(names_[index]));
    }
    derives_id_ = !has_column(names_, profile.column_of(Member::RawId));
    if (!profile.columns.empty()) return;
    if (derives_id_) notes.emplace_back("there is no column raw_id, so each record's is derived from its whole row");
    if (!ignored.empty()) notes.push_back(fmt::format("these columns are not read: {}", fmt::join(ignored, ", ")));
  }

  Row cut(std::string_view text) override {
    row_ = splitter_.split(text);
    // Two stray quotes must not swallow the rows between them.
    if (row_.lines > 1 && !fits()) row_ = splitter_.split(first_line(text, line_end_));
    return row_;
  }

  void read(const std::function<void(const Fields&)>& take) override {
    const auto& cells = splitter_.cells();
    if (cells.empty()) reject("malformed", "a quote is not closed, or text follows a closing quote");
    if (splitter_.filled() == 0 || repeats_header()) return;
    if (!fits()) reject("malformed", "the row has {} columns, not {}", cells.size(), width_);

    Fields fields{};
    const bool may_hold_bad_text =
        row_.text.size() > landing::Field::max_label_bytes || !simdjson::validate_utf8(row_.text);
    for (const auto& [member, index] : sources_) {
      if (may_hold_bad_text) check_text(member, cells[index]);
      if (cells[index] != "NULL" && cells[index] != "\\N") fields[member] = cells[index];
    }
    std::string id;
    if (derives_id_) {
      id = derive_raw_id(fmt::format("{}", fmt::join(std::span(cells).first(splitter_.filled()), "\x1F")));
      fields[Member::RawId] = id;
    }
    profile_.complete(fields);
    take(fields);
  }

 private:
  bool map_column(std::size_t index) {
    const std::size_t mapped_before = sources_.size();
    for (std::size_t slot = 0; slot < member_names.size(); ++slot) {
      const auto member = static_cast<Member>(slot);
      if (column_key(profile_.column_of(member)) != column_key(names_[index])) continue;
      if (std::ranges::count(sources_, member, &Source::member) > 0) {
        fail(Fault::Invalid, "two columns are named {}; remove or rename one", profile_.column_of(member));
      }
      sources_.push_back({.member = member, .index = index});
    }
    return sources_.size() > mapped_before;
  }

  /// A header row names every column, so a further cell means that the others have shifted.
  [[nodiscard]] bool fits() const {
    return splitter_.cells().size() >= width_ && (!has_header_row_ || splitter_.filled() <= names_.size());
  }

  /// As in files that were joined.
  [[nodiscard]] bool repeats_header() const {
    const auto& cells = splitter_.cells();
    return cells.size() == names_.size() && std::equal(cells.begin() + 1, cells.end(), names_.begin() + 1);
  }

  static void check_text(Member member, std::string_view text) {
    if (text.size() > landing::Field::max_label_bytes) {
      reject("too-long", "{} is longer than {} bytes", name_of(member), landing::Field::max_label_bytes);
    }
    if (!simdjson::validate_utf8(text)) reject("invalid", "{} is not UTF-8; save the file as UTF-8", name_of(member));
  }

  struct Source {
    Member member;
    std::size_t index;
  };

  const Profile& profile_;
  CsvCells splitter_;
  char line_end_;
  Names names_;
  bool has_header_row_;
  std::size_t width_ = 0;
  std::vector<Source> sources_;
  bool derives_id_ = false;
  Row row_;
};

}  // namespace

std::unique_ptr<RowReader> make_csv_reader(std::string_view head, char line_end, const Profile& profile) {
  return std::make_unique<CsvReader>(find_layout(head, line_end, profile), line_end, profile);
}

}  // namespace wadi::cdr
