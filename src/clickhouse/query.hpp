#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace wadi::clickhouse {

/// A statement and its bound values. Each bind gives the `{name:Type}` placeholder to put in the text, so that no
/// user's text ever becomes SQL.
struct Query {
  std::string sql;
  std::map<std::string, std::string> parameters;

  std::string bind(std::string_view text);
  std::string bind(const std::vector<std::string>& texts);

  /// A copy with these values and another text.
  [[nodiscard]] Query with(std::string text) const { return {.sql = std::move(text), .parameters = parameters}; }
};

/// An instant as a literal, to compare with a DateTime64 column. A function call would take longer to analyse.
std::string instant(Millis time);

/// For statements that take no parameters, such as DDL.
std::string quote_identifier(std::string_view name);
std::string quote_string(std::string_view text);

/// Conditions that must all hold.
class Conditions {
 public:
  Conditions& add(std::string condition);
  [[nodiscard]] std::string sql() const;

 private:
  std::vector<std::string> conditions_;
};

}  // namespace wadi::clickhouse
