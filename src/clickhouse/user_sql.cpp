#include "clickhouse/user_sql.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace wadi::clickhouse {
namespace {

constexpr std::size_t max_query_bytes = 32 << 10;

constexpr std::array<std::string_view, 5> filtered_system_tables{"tables", "columns", "parts", "parts_columns",
                                                                 "data_skipping_indices"};
constexpr std::array<std::string_view, 5> open_system_tables{"one", "numbers", "functions", "formats", "time_zones"};
constexpr std::array<std::string_view, 10> reading_statements{"SELECT ",          "WITH ",        "(",
                                                              "EXPLAIN ",         "DESCRIBE ",    "SHOW TABLES",
                                                              "SHOW COLUMNS",     "EXISTS TABLE", "SHOW CREATE TABLE ",
                                                              "SHOW CREATE VIEW "};

/// Usual names of columns. These functions take no argument, so their bare names cannot stand for a lambda.
constexpr std::array<std::string_view, 8> usual_column_names{"database", "fqdn",   "hostname", "query_id",
                                                             "revision", "schema", "tid",      "user"};

/// Of the categories that hold functions which reach outside the query, only the functions listed here are allowed.
constexpr std::string_view forbidden_functions_query = R"(
    WITH forbidden AS (
      SELECT name FROM system.functions
      WHERE alias_to = '' AND (origin != 'System' OR categories IN
              ('', 'AI', 'Dictionary', 'Embedded Dictionary', 'Internal', 'Introspection', 'Machine Learning', 'Other'))
        AND NOT is_aggregate
        AND NOT match(name, '^(format(Readable|Query)|parse|MAC|color|running|rowNumber|normalize|variant|default(Value))')
        AND name NOT IN ('bar', 'byteSize', 'caseWithExpression', 'countDigits', 'currentDatabase', 'digits',
              'finalizeAggregation', 'identity', 'ignore', 'indexHint', 'initializeAggregation', 'materialize',
              'neighbor', 'nested', 'sleep', 'sleepEachRow', 'throwIf', 'toColumnTypeName', 'toTypeName', 'transform',
              'uptime', 'version', 'visibleWidth'))
    SELECT lower(name) AS word FROM system.functions WHERE name IN forbidden OR alias_to IN forbidden)";

constexpr std::string_view forbidden_table_functions_query = R"(
    SELECT lower(name) AS word FROM system.table_functions
    WHERE name NOT IN ('format', 'generateSeries', 'generate_series', 'numbers', 'numbers_mt', 'values', 'view',
                       'viewExplain', 'zeros'))";

/// The formats left out read schema files or ask a registry.
constexpr std::string_view formats_query = R"(
    SELECT lower(name) AS word, ifNull(content_type, 'application/octet-stream') AS contentType FROM system.formats
    WHERE is_output AND NOT match(name, '^(Template|Protobuf|CapnProto|AvroConfluent)|Wire$'))";

struct Token {
  std::string_view text;
  bool is_name = false;

  [[nodiscard]] std::string_view name() const { return text.starts_with('`') ? text.substr(1, text.size() - 2) : text; }
};

std::vector<Token> tokens_of(std::string_view canonical, const json::array& spans) {
  std::vector<Token> tokens;
  for (const auto& span : spans) {
    const auto begin = integer_of(span.at(0));
    const std::string_view type = span.at(2).as_string();
    if (type == "Whitespace") continue;
    tokens.push_back({.text = canonical.substr(begin, integer_of(span.at(1)) - begin),
                      .is_name = type == "BareWord" || type == "QuotedIdentifier"});
  }
  return tokens;
}

bool is_readable_system_table(std::string_view name) {
  return name == "databases" || std::ranges::count(filtered_system_tables, name) > 0 ||
         std::ranges::count(open_system_tables, name) > 0;
}

void check_tokens(const std::vector<Token>& tokens, const UserSql::Vocabulary& vocabulary,
                  const std::set<std::string, std::less<>>& foreign_databases) {
  const auto at = [&](std::size_t index) { return index < tokens.size() ? tokens[index] : Token{}; };
  const bool shows = tokens.front().text == "SHOW";
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.is_name) continue;
    if (token.text == "INTO" || token.text == "SETTINGS") fail(Fault::Invalid, "{} is not allowed here", token.text);

    // A bare name calls a function too, as in arrayMap(file, ...). After a dot it can only be a column.
    const std::string word = lower_ascii(token.name());
    const bool called = at(i + 1).text == "(";
    const bool only_a_name =
        !called && i > 0 &&
        (tokens[i - 1].text == "." || tokens[i - 1].text == "AS" || std::ranges::count(usual_column_names, word) > 0);
    if ((vocabulary.forbidden_functions.contains(word) && !only_a_name) ||
        (called && vocabulary.forbidden_table_functions.contains(word))) {
      fail(Fault::Invalid, "the function {0} is not allowed here; write a column of that name as table.{0}",
           token.name());
    }

    const std::string_view qualifier = token.name().substr(0, token.name().find('.'));
    if (!shows && at(i + 1).text != "." && qualifier == token.name()) continue;
    if (token.name() == "system" && at(i + 1).text == "." && is_readable_system_table(at(i + 2).name())) continue;
    if (foreign_databases.contains(qualifier) || foreign_databases.contains(token.name()) || qualifier.contains('\\')) {
      fail(Fault::Invalid, "reading {} is not allowed here: it is not one of this tenant's databases", qualifier);
    }
  }
}

}  // namespace

UserSql::Result UserSql::run(std::string_view query, std::string_view format) {
  if (query.size() > max_query_bytes) fail(Fault::TooLarge, "the query is longer than {} KiB", max_query_bytes >> 10);
  try {
    return run_checked(query, format);
  } catch (const StatementError& error) {
    throw Error(Fault::Invalid, error.what());
  }
}

UserSql::Result UserSql::run_checked(std::string_view query, std::string_view format) {
  Query parse;
  parse.sql = fmt::format(R"(
      SELECT formatQuerySingleLine({}) AS canonical,
             arrayMap(token -> (token.1, token.2, toString(token.3)), tokenizeQuery(canonical)) AS spans,
             (SELECT groupArray(name) FROM system.databases WHERE name NOT IN ({})) AS foreign)",
                          parse.bind(query), own_databases_);
  const json::value parsed = engine_.rows(parse).at(0);
  std::string_view canonical = parsed.at("canonical").as_string();
  if (std::ranges::none_of(reading_statements, [&](auto opening) { return canonical.starts_with(opening); })) {
    fail(Fault::Invalid, "only read-only queries are allowed: SELECT, EXPLAIN, DESCRIBE, SHOW TABLES and SHOW CREATE");
  }

  std::set<std::string, std::less<>> foreign_databases{"system", "information_schema", "INFORMATION_SCHEMA"};
  for (const auto& name : parsed.at("foreign").as_array()) foreign_databases.insert(text_of(name));
  const std::vector<Token> tokens = tokens_of(canonical, parsed.at("spans").as_array());
  check_tokens(tokens, vocabulary(), foreign_databases);

  if (tokens.size() > 2 && tokens[tokens.size() - 2].text == "FORMAT") {
    format = tokens.back().name();
    canonical = {canonical.begin(), tokens[tokens.size() - 2].text.begin()};
  }
  const auto content_type = vocabulary().content_type_by_format.find(lower_ascii(format));
  if (content_type == vocabulary().content_type_by_format.end()) {
    fail(Fault::Invalid, "the format '{}' is unknown or not allowed; try JSON, CSVWithNames or TSV", format);
  }
  return {.output = engine_.execute(Role::User, {std::string(canonical)}, format),
          .content_type = content_type->second};
}

const UserSql::Vocabulary& UserSql::vocabulary() {
  const std::scoped_lock lock(vocabulary_mutex_);
  if (vocabulary_) return *vocabulary_;
  Vocabulary found;
  for (const auto& row : engine_.rows({std::string(forbidden_functions_query)})) {
    found.forbidden_functions.insert(text_of(row.at("word")));
  }
  for (const auto& row : engine_.rows({std::string(forbidden_table_functions_query)})) {
    found.forbidden_table_functions.insert(text_of(row.at("word")));
  }
  for (const auto& row : engine_.rows({std::string(formats_query)})) {
    found.content_type_by_format[text_of(row.at("word"))] = text_of(row.at("contentType"));
  }
  return vocabulary_.emplace(std::move(found));
}

std::string system_table_filters(const std::string& own_databases) {
  const auto filter = [&](std::string_view table, std::string_view column) {
    return fmt::format("'system.{}':{}", table, quote_string(fmt::format("{} IN ({})", column, own_databases)));
  };
  std::string filters = filter("databases", "name");
  for (const std::string_view table : filtered_system_tables) filters += "," + filter(table, "database");
  return "{" + filters + "}";
}

}  // namespace wadi::clickhouse
