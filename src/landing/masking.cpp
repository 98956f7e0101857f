#include "landing/masking.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/short_text.hpp"
#include "base/text.hpp"

namespace wadi::landing {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_authority_bytes = 512;
constexpr std::size_t max_tag_bytes = 256;

constexpr bool is_separator(char c) { return c == '-' || c == '_' || c == '.'; }
constexpr bool is_name_character(char c) { return is_alphanumeric(c) || is_separator(c) || !is_ascii(c); }
constexpr char fold(char c) { return is_letter(c) ? static_cast<char>(c | 0x20) : c; }

constexpr std::size_t opening_letters = 3;

/// The first three bytes of `bytes`, in either case, as an index into a table of openings.
std::size_t opening_of(std::uint32_t bytes) { return ((bytes | 0x20202020U) * 0x9E377900U) >> 20U; }

unsigned word_bit(std::size_t word) { return 1U << (word % 8); }

/// How much of the start of `text` spells `word`; 0 if it does not.
std::size_t length_of_word(std::string_view text, std::string_view word) {
  std::size_t length = 0;
  for (; length < text.size() && !word.empty(); ++length) {
    if (is_separator(text[length])) continue;
    if (fold(text[length]) != word.front()) return 0;
    word.remove_prefix(1);
  }
  return word.empty() ? length : 0;
}

/// Text to replace by the mask, between `quote`s.
struct Secret {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view quote;
};

std::size_t end_at(std::string_view text, std::size_t position) { return std::min(position, text.size()); }

/// The quote at `position`, with the backslashes that it has when JSON is nested in a JSON string.
std::string_view quote_at(std::string_view text, std::size_t position) {
  const std::size_t mark = text.find_first_not_of('\\', position);
  if (mark == npos || (text[mark] != '"' && text[mark] != '\'')) return {};
  return text.substr(position, mark + 1 - position);
}

std::size_t closing_quote(std::string_view text, std::size_t from, std::string_view quote) {
  for (std::size_t mark = from; (mark = text.find(quote.back(), mark)) != npos; ++mark) {
    const std::size_t backslashes = mark - 1 - text.find_last_not_of('\\', mark - 1);
    if (backslashes % (2 * quote.size()) == quote.size() - 1) return mark + 1 - quote.size();
  }
  return text.size();
}

std::size_t closing_bracket(std::string_view text, std::size_t from, std::string_view quote) {
  int depth = 0;
  for (std::size_t i = from; i < text.size(); ++i) {
    if (text.substr(i).starts_with(quote)) {
      i = closing_quote(text, i + quote.size(), quote) + quote.size() - 1;
    } else if (text[i] == '{' || text[i] == '[') {
      ++depth;
    } else if ((text[i] == '}' || text[i] == ']') && --depth == 0) {
      return i + 1;
    }
  }
  return text.size();
}

/// Whether `text` goes on with a space or with `name=`.
bool begins_next_item(std::string_view text) {
  const auto* name_end = std::ranges::find_if_not(text, is_name_character);
  return text.empty() || text.front() == ' ' || (name_end != text.end() && *name_end == '=');
}

std::size_t end_of_bare_value(std::string_view text, std::size_t begin, bool runs_to_line_end, bool is_cookie) {
  const std::string_view value = text.substr(begin);
  if (value.starts_with("RAW(")) return end_at(text, end_at(text, text.find(')', begin)) + 1);
  if (runs_to_line_end) return end_at(text, text.find_first_of("\r\n\"\\", begin));
  const bool has_scheme = value.starts_with("Bearer ") || value.starts_with("Basic ");
  // One Cookie header holds several values, as in "a=1; b=2".
  const std::string_view ends = is_cookie ? "\t\r\n&,\"\\<}" : " \t\r\n&,;\"'\\<)]}";
  std::size_t end = text.find_first_of(ends, has_scheme ? text.find(' ', begin) + 1 : begin);
  while (end != npos && (text[end] == ',' || text[end] == ';') && !begins_next_item(text.substr(end + 1))) {
    end = text.find_first_of(ends, end + 1);
  }
  return end_at(text, end);
}

/// As in "TokenStore.java:42" and "TokenException: expired", which hold no secret. `name` runs on from its secret word.
bool is_from_stack_trace(std::string_view name) {
  return std::ranges::any_of(std::array{"Exception", "Error", ".java", ".kt", ".scala", ".groovy"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

/// Where the name ends whose value is meant. In `name="password" value="x"`, that is the later one.
std::size_t end_of_naming(std::string_view text, std::size_t name_end) {
  const std::string_view quote = quote_at(text, name_end);
  if (quote.empty()) return name_end;
  std::size_t next = end_at(text, text.find_first_not_of(", \t\r\n", name_end + quote.size()));
  next += quote_at(text, next).size();
  constexpr std::string_view value = "value";
  return text.substr(next).starts_with(value) ? next + value.size() : name_end;
}

std::optional<Secret> element_text(std::string_view text, std::size_t name_end) {
  const std::size_t from = name_end - std::min(name_end, max_tag_bytes);
  const std::size_t opening = text.substr(from, name_end - from).find_last_of("</> \"");
  const std::size_t closing = text.substr(name_end, max_tag_bytes).find('>');
  if (opening == npos || text[from + opening] != '<' || closing == npos) return std::nullopt;
  const std::size_t begin = name_end + closing + 1;
  const bool is_cdata = text.substr(begin).starts_with("<![CDATA[");
  const std::size_t end = end_at(text, is_cdata ? end_at(text, text.find("]]>", begin)) + 3 : text.find('<', begin));
  if (trim(text.substr(begin, end - begin)).empty()) return std::nullopt;
  return Secret{.begin = begin, .end = end};
}

/// The value of the name whose secret word ends at `word_end`, if it has one.
std::optional<Secret> value_after(std::string_view text, std::size_t word_end, std::size_t name_end) {
  // Some JSON writers escape the equals sign, and a rejected record is kept as it was written.
  constexpr std::string_view escaped_equals = "\\u003d";
  const std::size_t naming_end = end_of_naming(text, name_end);
  const std::string_view name_quote = quote_at(text, naming_end);
  const std::size_t sign = end_at(text, text.find_first_not_of(" \t", naming_end + name_quote.size()));
  const bool is_escaped = text.substr(sign).starts_with(escaped_equals);
  const bool is_colon = text.substr(sign).starts_with(':');
  if (!is_escaped && !is_colon && !text.substr(sign).starts_with('=')) return element_text(text, name_end);
  if (is_colon && name_quote.empty() && is_from_stack_trace(text.substr(word_end, name_end - word_end)))
    return std::nullopt;

  const std::size_t begin =
      text.find_first_not_of(name_quote.empty() ? " \t" : " \t\r\n", sign + (is_escaped ? escaped_equals.size() : 1));
  if (begin == npos) return std::nullopt;
  if (const std::string_view quote = quote_at(text, begin); !quote.empty()) {
    return Secret{.begin = begin + quote.size(), .end = closing_quote(text, begin + quote.size(), quote)};
  }
  if (name_quote.empty()) {
    return Secret{.begin = begin,
                  .end = end_of_bare_value(text, begin, is_colon, text.substr(0, word_end).ends_with("ookie"))};
  }
  const bool nested = text[begin] == '{' || text[begin] == '[';
  const std::size_t end =
      nested ? closing_bracket(text, begin, name_quote) : end_at(text, text.find_first_of(",]} \r\n", begin));
  return Secret{.begin = begin, .end = end, .quote = name_quote};
}

/// The password of the URI whose scheme ends at `colon`.
std::optional<Secret> uri_password(std::string_view text, std::size_t colon) {
  const std::size_t begin = end_at(text, text.find_first_not_of("/\\", colon + 1));
  if (begin < colon + 3) return std::nullopt;
  std::string_view rest = text.substr(begin, max_authority_bytes);
  rest = rest.substr(0, rest.find_first_of(" \t\r\n\"<>"));
  const std::size_t user_end = rest.find_first_of(":/?#[");
  if (user_end == npos || rest[user_end] != ':') return std::nullopt;
  const std::size_t first_at = rest.find('@', user_end);
  if (first_at == npos) return std::nullopt;
  const std::size_t after_digits = rest.find_first_not_of("0123456789", user_end + 1);
  if (std::string_view("/?#\\,").contains(rest[after_digits]) && after_digits > user_end + 1) return std::nullopt;
  const std::size_t last_at = rest.substr(0, rest.find_first_of("/?#,", first_at)).rfind('@');
  return Secret{.begin = begin + user_end + 1, .end = begin + last_at};
}

}  // namespace

Masker::Masker(const std::vector<std::string>& words) {
  for (const std::string& given : words) {
    std::string word = lower_ascii(given);
    std::erase_if(word, is_separator);
    if (word.size() < opening_letters)
      fail(Fault::Invalid, "masking.names: '{}' is too short; use three letters or more", given);
    words_.push_back(std::move(word));
    for (const std::string& spelling : {words_.back(), given}) {
      std::string opening = spelling.substr(0, opening_letters);
      // The word may be spelled with any separator where it was given with one.
      for (const char separator : {'-', '_', '.'}) {
        std::ranges::replace_if(opening, is_separator, separator);
        words_by_opening_.at(opening_of(load_word<std::uint32_t>(opening.c_str()))) |= word_bit(words_.size() - 1);
      }
    }
  }
}

std::size_t Masker::find_word(std::string_view text, std::size_t from) const {
  if (text.size() < from + opening_letters) return npos;
  const auto end_of_word = [&](std::size_t at, unsigned candidates) {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      if ((candidates & word_bit(word)) == 0) continue;
      if (const std::size_t length = length_of_word(text.substr(at), words_[word])) return at + length;
    }
    return npos;
  };
  const auto candidates_at = [&](std::size_t at) {
    return words_by_opening_[opening_of(load_word<std::uint32_t>(&text[at]))];
  };
  const std::size_t last = text.size() - opening_letters;
  for (std::size_t at = from; at < last; ++at) {
    while (at + 4 < last &&
           (candidates_at(at) | candidates_at(at + 1) | candidates_at(at + 2) | candidates_at(at + 3)) == 0)
      at += 4;
    if (const unsigned candidates = candidates_at(at); candidates != 0) [[unlikely]] {
      if (const std::size_t end = end_of_word(at, candidates); end != npos) return end;
    }
  }
  const std::array<char, 4> rest{text[last], text[last + 1], text[last + 2]};
  const unsigned candidates = words_by_opening_[opening_of(load_word<std::uint32_t>(rest.data()))];
  return candidates == 0 ? npos : end_of_word(last, candidates);
}

std::string_view Masker::mask(std::string_view text, std::string& scratch) const {
  std::vector<Secret> secrets;
  for (std::size_t position = 0; (position = find_word(text, position)) != npos;) {
    const std::size_t word_end = position;
    while (position < text.size() && is_name_character(text[position])) ++position;
    const auto secret = value_after(text, word_end, position);
    if (!secret || secret->end <= secret->begin) continue;
    secrets.push_back(*secret);
    position = secret->end;
  }
  if (text.contains('@')) {
    for (std::size_t slash = 1; (slash = text.find('/', slash)) != npos; ++slash) {
      const std::size_t colon = text.find_last_not_of('\\', slash - 1);
      if (colon == npos || text[colon] != ':') continue;
      if (const auto secret = uri_password(text, colon)) secrets.push_back(*secret);
    }
  }
  if (secrets.empty()) return text;

  std::ranges::sort(secrets, {}, &Secret::begin);
  scratch.clear();
  std::size_t copied = 0;
  for (const Secret& secret : secrets) {
    if (secret.begin >= copied) {
      scratch += fmt::format("{0}{1}{2}{1}", text.substr(copied, secret.begin - copied), secret.quote, masked_value);
    }
    copied = std::max(copied, secret.end);
  }
  return scratch += text.substr(copied);
}

std::string Masker::masked(std::string_view text) const {
  std::string scratch;
  return std::string(mask(text, scratch));
}

}  // namespace wadi::landing
