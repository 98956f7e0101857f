#include "camel/search/text_filter.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.hpp"
#include "base/text.hpp"
#include "camel/storage/payload.hpp"

namespace wadi::camel {
namespace {

constexpr std::size_t max_words = 32;
constexpr int context_characters = 40;

enum Group : std::uint8_t { Bodies = 1, Errors = 2, Headers = 4, Attributes = 8, Ids = 16, Everything = 31 };

struct TextField {
  std::string_view name;
  std::string_view column;
  Group group;

  [[nodiscard]] bool is_map() const { return group == Headers || group == Attributes; }
};

constexpr std::array<TextField, 11> text_fields{{{"executionId", "execution_id", Ids},
                                                 {"exchangeId", "exchange_id", Ids},
                                                 {"correlationId", "correlation_id", Ids},
                                                 {"attributes", "attributes", Attributes},
                                                 {"errorType", "error_type", Errors},
                                                 {"errorMessage", "error_message", Errors},
                                                 {"errorStackTrace", "error_stack_trace", Errors},
                                                 {"inputBody", "input_body", Bodies},
                                                 {"outputBody", "output_body", Bodies},
                                                 {"inputHeaders", "input_headers", Headers},
                                                 {"outputHeaders", "output_headers", Headers}}};

auto fields_of(unsigned groups, Level level) {
  if (level == Level::Step) groups &= ~unsigned{Ids};
  return text_fields | std::views::filter([groups](const TextField& field) { return (field.group & groups) != 0; });
}

/// As ClickHouse's token index splits text.
std::vector<std::string> tokens_of(std::string text) {
  std::ranges::replace_if(text, [](char c) { return is_ascii(c) && !is_alphanumeric(c); }, ' ');
  return split(text, " ");
}

}  // namespace

std::string contains_sql(std::string_view text, std::string_view needle, std::string_view bound) {
  const std::string_view kind = std::ranges::all_of(needle, is_ascii) ? "" : "UTF8";
  return fmt::format("positionCaseInsensitive{}({}, {}) > 0", kind, text, bound);
}

std::vector<TextFilter> TextFilter::from(const Arguments& arguments, Query& query) {
  std::vector<TextFilter> filters;
  std::size_t words = 0;
  for (const std::string& phrase : arguments.all("word")) {
    words += std::max(tokens_of(phrase).size(), split(phrase, " \t\n").size());
    if (words > max_words) fail(Fault::Invalid, "word has more than {} words; use text for a long passage", max_words);
    for (const auto& word : split(phrase, " \t\n")) filters.push_back({word, Everything - Ids, true, query});
  }
  for (const auto& [name, groups] :
       {std::pair{"text", Everything}, {"textInBody", Bodies}, {"textInHeaders", Headers}, {"textInErrors", Errors}}) {
    if (const auto text = arguments.text(name)) filters.push_back({*text, groups, false, query});
  }
  return filters;
}

TextFilter::TextFilter(std::string needle, unsigned groups, bool whole_words, Query& query)
    : needle_(std::move(needle)), bound_(query.bind(needle_)), groups_(groups) {
  if (!whole_words) return;
  for (const auto& token : tokens_of(needle_)) tokens_.push_back(query.bind(token));
}

std::string TextFilter::found_in(std::string_view text, std::string_view lowered) const {
  if (!is_indexed()) return contains_sql(text, needle_, bound_);
  Conditions all;
  for (const auto& token : tokens_) all.add(fmt::format("hasToken({}, lowerUTF8({}))", lowered, token));
  if (tokens_of(needle_).front() != needle_) all.add(fmt::format("position({}, lowerUTF8({})) > 0", lowered, bound_));
  return all.sql();
}

std::string TextFilter::condition(Level level) const {
  if (is_indexed()) return found_in({}, words_sql);
  std::vector<std::string> any;
  for (const TextField& field : fields_of(groups_, level)) {
    if (!field.is_map()) {
      any.push_back(found_in(field.column, {}));
      continue;
    }
    any.push_back(fmt::format("arrayExists(item -> {}, mapValues({}))", found_in("item", {}), field.column));
    if (field.group == Headers) {
      any.push_back(fmt::format("arrayExists(item -> {}, mapKeys({}))", found_in("item", {}), field.column));
    }
  }
  return fmt::format("({})", fmt::join(any, " OR "));
}

std::string TextFilter::match_sql(Level level) const {
  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const TextField& field : fields_of(groups_, level)) {
    names.push_back(clickhouse::quote_string(field.name));
    texts.push_back(field.is_map()
                        ? fmt::format("arrayStringConcat(arrayMap((k, v) -> concat(k, ': ', v), mapKeys({0}), "
                                      "mapValues({0})), ', ')",
                                      field.column)
                        : std::string(field.column));
  }
  return fmt::format(R"([
      [{0}][arrayFirstIndex(item -> {2}, [{1}] AS texts) AS hit],
      rightUTF8(leftUTF8(texts[hit], (greatest(positionCaseInsensitiveUTF8(texts[hit], {3}), 1) AS at) - 1), {4}),
      substringUTF8(texts[hit], at, lengthUTF8({3})),
      substringUTF8(texts[hit], at + lengthUTF8({3}), {4})])",
                     fmt::join(names, ", "), fmt::join(texts, ", "), found_in("item", "lowerUTF8(item)"), bound_,
                     context_characters);
}

}  // namespace wadi::camel
