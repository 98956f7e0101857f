#include "cdc/connector/capture.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"

namespace wadi::cdc {
namespace {

/// Splits at each comma that has no backslash before it.
std::vector<std::string> pieces_of(const std::string& list) {
  std::vector<std::string> pieces;
  for (const std::string& piece : split(list, ",")) {
    if (!pieces.empty() && pieces.back().ends_with('\\')) {
      pieces.back().back() = ',';
      pieces.back() += piece;
    } else {
      pieces.push_back(piece);
    }
  }
  return pieces;
}

std::optional<Mask> mask_named(const std::string& key) {
  if (key.starts_with("column.mask.hash.")) return Mask{Mask::Way::Hash};
  const bool cuts = key.starts_with("column.truncate.to.");
  if (!cuts && !key.starts_with("column.mask.with.")) return std::nullopt;
  const auto words = split(key, ".");
  const auto characters = words.size() == 5 && words[4] == "chars" ? parse_integer(words[3]) : std::nullopt;
  if (!characters || *characters < 0 || *characters > INT32_MAX) fail(Fault::Invalid, "{} must end in N.chars", key);
  return Mask{cuts ? Mask::Way::Cut : Mask::Way::Asterisks, static_cast<std::size_t>(*characters)};
}

}  // namespace

Patterns::Patterns(const std::string& list, std::string_view key) {
  for (const std::string& piece : pieces_of(list)) {
    try {
      patterns_.emplace_back([pattern = std::regex(piece, std::regex::icase)](const std::string& name) {
        return std::regex_match(name, pattern);
      });
    } catch (const std::regex_error&) {
      fail(Fault::Invalid, "{}: '{}' is not a regular expression that Wadi can read", key, piece);
    }
  }
}

bool Patterns::match(const std::string& name) const {
  return std::ranges::any_of(patterns_, [&](const auto& matches) { return matches(name); });
}

Capture::Filter::Filter(const ConnectorFile& file, const std::string& subject)
    : included(file.get(subject + ".include.list"), subject + ".include.list"),
      excluded(file.get(subject + ".exclude.list"), subject + ".exclude.list") {
  if (!included.empty() && !excluded.empty()) {
    fail(Fault::Invalid, "{0}.include.list and {0}.exclude.list cannot both be set", subject);
  }
}

Capture::Capture(const ConnectorFile& file)
    : schemas_(file, file.product == Product::MySql ? "database" : "schema"),
      tables_(file, "table"),
      columns_(file, "column") {
  for (const auto& [key, list] : file.config) {
    if (const auto mask = mask_named(key)) masks_.emplace_back(Patterns(list, key), *mask);
  }
}

bool Capture::includes(const TableName& table) const {
  return schemas_.passes(table.schema) && tables_.passes(table.text());
}

bool Capture::includes(const TableName& table, const std::string& column) const {
  return columns_.passes(table.text() + "." + column);
}

std::optional<Mask> Capture::mask_of(const TableName& table, const std::string& column) const {
  // In the order of their keys, so a mask comes before a cut.
  for (const auto& [columns, mask] : masks_) {
    if (columns.match(table.text() + "." + column)) return mask;
  }
  return std::nullopt;
}

}  // namespace wadi::cdc
