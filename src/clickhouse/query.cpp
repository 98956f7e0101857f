#include "clickhouse/query.hpp"

#include <absl/time/time.h>
#include <fmt/format.h>

namespace wadi::clickhouse {
namespace {

/// The escapes that ClickHouse reads alike in parameters, string literals and quoted names.
std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || c == '\'' || c == '`' || static_cast<unsigned char>(c) < ' ') {
      escaped += fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string add_parameter(Query& query, std::string value, std::string_view type) {
  const std::string name = fmt::format("p{}", query.parameters.size());
  query.parameters[name] = std::move(value);
  return fmt::format("{{{}:{}}}", name, type);
}

}  // namespace

std::string Query::bind(std::string_view text) { return add_parameter(*this, escape(text), "String"); }

std::string Query::bind(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  quoted.reserve(texts.size());
  for (const auto& text : texts) quoted.push_back(quote_string(text));
  return add_parameter(*this, fmt::format("[{}]", fmt::join(quoted, ",")), "Array(String)");
}

std::string instant(Millis time) {
  return absl::FormatTime("'%Y-%m-%d %H:%M:%E3S'", absl::FromUnixMillis(time), absl::UTCTimeZone());
}

std::string quote_identifier(std::string_view name) { return fmt::format("`{}`", escape(name)); }
std::string quote_string(std::string_view text) { return fmt::format("'{}'", escape(text)); }

Conditions& Conditions::add(std::string condition) {
  conditions_.push_back(std::move(condition));
  return *this;
}

std::string Conditions::sql() const {
  return conditions_.empty() ? "1" : fmt::format("({})", fmt::join(conditions_, ") AND ("));
}

}  // namespace wadi::clickhouse
