#include "cdc/postgres/values.hpp"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "base/text.hpp"

namespace wadi::cdc::postgres {
namespace {

using Form = Reading::Form;

constexpr std::uint32_t first_user_oid = 16'384;

struct Plain {
  std::string_view name;
  Kind kind;
  Form form = Form::Plain;
};

constexpr auto plain_types = std::to_array<Plain>({{"bool", Kind::Bool},
                                                   {"int2", Kind::Int16},
                                                   {"int4", Kind::Int32},
                                                   {"int8", Kind::Int64},
                                                   {"oid", Kind::Int64},
                                                   {"float4", Kind::Float32},
                                                   {"float8", Kind::Float64},
                                                   {"uuid", Kind::Uuid},
                                                   {"date", Kind::Date},
                                                   {"bytea", Kind::Text, Form::Bytea},
                                                   {"varbit", Kind::Text, Form::Bits},
                                                   {"interval", Kind::Text, Form::Interval}});

Type numeric_of(int modifier) {
  if (modifier < 0) return Type::widest_decimal();
  // The scale is a signed number of 11 bits.
  const auto packed = static_cast<unsigned>(modifier - 4);
  return Type::decimal(static_cast<int>(packed >> 16U), static_cast<int>((packed & 0x7FFU) ^ 0x400U) - 0x400);
}

Types::Mapping built_in(std::string_view name, int modifier) {
  const int scale = modifier >= 0 && modifier <= 3 && !name.ends_with("tz") ? 3 : 6;
  if (name == "timestamp" || name == "timestamptz") return {{.kind = Kind::Instant, .scale = scale}};
  if (name == "time" || name == "timetz") return {{.kind = Kind::Time, .scale = scale}};
  if (name == "numeric") return {numeric_of(modifier)};
  if (name == "money") return {Type::decimal(38, 2), {Form::Money}};
  if (name == "bit" && modifier == 1) return {{Kind::Bool}, {Form::Bits}};
  if (name == "bit") return {{modifier > 0 && modifier <= 64 ? Kind::UInt64 : Kind::Text}, {Form::Bits}};
  const auto* plain = std::ranges::find(plain_types, name, &Plain::name);
  if (plain == plain_types.end()) return {{Kind::Text}, {.differs_in_debezium = name == "point"}};
  return {{plain->kind}, {.form = plain->form, .differs_in_debezium = name == "varbit"}};
}

void write_single(std::string_view text, const Reading& reading, Cell& cell) {
  switch (reading.form) {
    case Form::Plain:
      cell.text(text);
      break;
    case Form::Bytea:
      if (!text.starts_with("\\x")) cell.refuse(text);
      cell.text(absl::HexStringToBytes({text.data() + 2, text.size() - 2}));
      break;
    case Form::Bits:
      cell.bits(text);
      break;
    case Form::Money: {
      std::string amount(text);
      std::erase_if(amount, [](char c) { return c == '$' || c == ','; });
      cell.text(amount);
      break;
    }
    case Form::Interval:
      cell.interval(text);
      break;
  }
}

char unescaped(char c) {
  constexpr std::string_view letters = "bfnrtv";
  return letters.contains(c) ? "\b\f\n\r\t\v"[letters.find(c)] : c;
}

}  // namespace

std::optional<std::vector<std::optional<std::string>>> array_elements(std::string_view text, char delimiter) {
  // An array that does not begin at 1 is printed with its bounds, as [0:1]={a,b}.
  if (text.starts_with('[')) text.remove_prefix(text.find('=') + 1);
  if (!text.starts_with('{') || !text.ends_with('}') || text[1] == '{') return std::nullopt;
  text = text.substr(1, text.size() - 2);
  std::vector<std::optional<std::string>> elements;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '"') {
      const std::string_view bare = text.substr(at, text.find(delimiter, at) - at);
      elements.push_back(bare == "NULL" ? std::nullopt : std::optional<std::string>(bare));
      at += bare.size();
      continue;
    }
    std::string element;
    for (++at; at + 1 < text.size() && text[at] != '"'; ++at) element += text[text[at] == '\\' ? ++at : at];
    elements.emplace_back(std::move(element));
    ++at;
  }
  return elements;
}

void write_value(std::string_view text, const Reading& reading, Cell& cell) {
  if (reading.mask) {
    const std::size_t characters = reading.mask->characters;
    cell.text(reading.mask->way == Mask::Way::Cut ? first_characters(text, characters) : std::string(characters, '*'));
  } else if (!cell.expects_array()) {
    write_single(text, reading, cell);
  } else if (const auto elements = array_elements(text, reading.delimiter)) {
    cell.elements(elements->size());
    for (const auto& element : *elements) element ? write_single(*element, reading, cell) : cell.null();
  } else {
    cell.refuse(text);
  }
}

Types::Mapping Types::of(std::uint32_t oid, int modifier) {
  const auto entry = described_.try_emplace(oid).first;
  if (entry->second.empty()) {
    entry->second = connection_.query(fmt::format(
        "SELECT typname, typbasetype, typtypmod, CASE WHEN typinput = 'array_in'::regproc THEN typelem ELSE 0 END, "
        "typdelim FROM pg_type WHERE oid = {}",
        oid));
  }
  if (entry->second.empty()) return {{Kind::Text}};
  const std::vector<std::string>& row = entry->second.front();
  const auto number = [&](std::size_t column) { return parse_integer(row.at(column)).value_or(0); };
  if (number(1) != 0) return of(number(1), modifier < 0 ? static_cast<int>(number(2)) : modifier);
  if (number(3) != 0) {
    Mapping mapping = of(number(3), modifier);
    if (mapping.type.is_array) mapping = {{Kind::Text}};
    mapping.type.is_array = mapping.type.nullable = true;
    mapping.reading.delimiter = row.at(4).front();
    return mapping;
  }
  if (oid < first_user_oid) return built_in(row.front(), modifier);
  const bool differs =
      std::ranges::count(std::array{"hstore", "geometry", "geography", "vector", "halfvec", "sparsevec"}, row.front()) >
      0;
  return {{Kind::Text}, {.differs_in_debezium = differs}};
}

void TextImage::read_copy_line(std::span<char> line) {
  texts.clear();
  char* const end = line.data() + line.size();
  for (char* begin = line.data(); begin <= end;) {
    char* next = std::find_if(begin, end, [](char c) { return c == '\t' || c == '\\'; });
    char* kept = next;
    const bool is_null = next == begin && end - next >= 2 && next[0] == '\\' && next[1] == 'N';
    for (; next != end && *next != '\t'; ++next)
      *kept++ = *next == '\\' && next + 1 != end ? unescaped(*++next) : *next;
    texts.push_back({is_null ? Presence::Null : Presence::Value, {begin, kept}});
    begin = next + 1;
  }
}

}  // namespace wadi::cdc::postgres
