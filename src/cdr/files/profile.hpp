#pragma once

#include <map>
#include <string>
#include <vector>

#include "cdr/normalise/normaliser.hpp"

namespace wadi::cdr {

/// How one layout of file maps to call records. docs/call-records.md describes its YAML form.
struct Profile {
  /// `asterisk`, `freeswitch` or the path of a file. Mistakes in it are a Fault::Invalid.
  static Profile load(const std::string& name);

  /// The name of the column, or JSON member, that holds `member`.
  [[nodiscard]] std::string_view column_of(Member member) const;

  /// Translates codes, and fills gaps with defaults.
  void complete(Fields& fields) const;

  /// The names of the leading columns, for a file that has no header row.
  std::vector<std::string> header;
  std::map<Member, std::string> columns;
  std::map<Member, std::string> defaults;
  /// By the given text in lower case.
  std::map<Member, std::map<std::string, std::string>> codes;
  Conventions conventions;
};

/// What is compared of a column's name: its letters and digits, in lower case.
std::string column_key(std::string_view name);

}  // namespace wadi::cdr
