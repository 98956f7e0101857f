#include "cdc/mirror/type.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::cdc {
namespace {

struct Traits {
  std::string_view name;
  std::size_t width = 0;
  /// The most decimal digits of an integer.
  int digits = 0;
};

/// In the order of Kind.
constexpr auto traits = std::to_array<Traits>({{"Nothing"},
                                               {"String"},
                                               {"Bool", 1},
                                               {"Int8", 1, 3},
                                               {"Int16", 2, 5},
                                               {"Int32", 4, 10},
                                               {"Int64", 8, 19},
                                               {"UInt64", 8, 20},
                                               {"Float32", 4},
                                               {"Float64", 8},
                                               {"UUID", 16},
                                               {"Date32", 4},
                                               {"Decimal"},
                                               {"DateTime64", 8},
                                               {"Time64", 8}});

const Traits& traits_of(Kind kind) { return traits[std::to_underlying(kind)]; }

}  // namespace

Type Type::parse(std::string_view name) {
  std::vector<std::string> words = split(name, "(), ");
  Type type;
  type.is_array = std::erase(words, "Array") > 0;
  type.nullable = std::erase(words, "Nullable") > 0;
  std::erase(words, "'UTC'");
  const auto* found = words.empty() ? traits.end() : std::ranges::find(traits, words.front(), &Traits::name);
  type.kind = static_cast<Kind>(found - traits.begin());

  const auto argument = [&](std::size_t index, int least, int most) {
    const std::int64_t value = index < words.size() ? parse_integer(words[index]).value_or(-1) : -1;
    if (value < least || value > most) found = traits.end();
    return static_cast<int>(value);
  };
  if (type.kind == Kind::Decimal) {
    type.precision = argument(1, 1, max_precision);
    type.scale = argument(2, 0, type.precision);
  } else if (type.kind == Kind::Instant || type.kind == Kind::Time) {
    type.scale = argument(1, 0, 9);
  }
  if (found == traits.end()) {
    fail(Fault::Invalid,
         "'{}' is no type for a mirrored column; use String, Bool, Int8 to Int64, UInt64, Float32, Float64, UUID, "
         "Date32, Decimal(P, S), DateTime64(S) or Time64(S)",
         name);
  }
  return type;
}

Type Type::decimal(int precision, int scale) {
  // PostgreSQL allows a scale below 0 or above the precision.
  const int digits = std::max(precision, scale) - std::min(scale, 0);
  if (digits > max_precision) return {.kind = Kind::Text};
  return {.kind = Kind::Decimal, .precision = digits, .scale = std::max(scale, 0)};
}

std::string Type::name() const {
  std::string text(traits_of(kind).name);
  if (kind == Kind::Decimal) text += fmt::format("({}, {})", precision, scale);
  if (kind == Kind::Instant) text += fmt::format("({}, 'UTC')", scale);
  if (kind == Kind::Time) text += fmt::format("({})", scale);
  if (nullable) text = fmt::format("Nullable({})", text);
  return is_array ? fmt::format("Array({})", text) : text;
}

std::string Type::sql() const { return (kind == Kind::Unknown ? with_values_of({.kind = Kind::Text}) : *this).name(); }

bool Type::holds(const Type& other) const {
  if (is_array != other.is_array) return false;
  if (kind == Kind::Decimal && other.is_integer()) return precision - scale >= traits_of(other.kind).digits;
  if (is_integer() && other.is_integer() && kind != Kind::UInt64) return kind >= other.kind;
  if (kind == Kind::Float64 && other.kind == Kind::Float32) return true;
  if (kind != other.kind || scale < other.scale) return false;
  if (kind == Kind::Decimal) return precision - scale >= other.precision - other.scale;
  // With more than seven digits for the second, 64 bits no longer reach the year 9999.
  return kind != Kind::Instant || scale <= 7 || scale == other.scale;
}

std::size_t Type::width() const {
  if (kind != Kind::Decimal) return traits_of(kind).width;
  if (precision <= 18) return precision <= 9 ? 4 : 8;
  return precision <= 38 ? 16 : 32;
}

std::string_view Type::take_cell(ByteReader& cells) const {
  const char* begin = cells.rest().data();
  const std::size_t bytes = width();
  for (std::uint64_t count = is_array ? cells.varint() : 1; count > 0; --count) {
    if (!nullable || cells.get<std::uint8_t>() == 0) cells.take(bytes == 0 ? cells.varint() : bytes);
  }
  return {begin, cells.rest().data()};
}

void Type::put_blank(Bytes& cells) const {
  if (is_array || nullable) {
    cells.put<std::uint8_t>(is_array ? 0 : 1);
    return;
  }
  const std::size_t bytes = std::max<std::size_t>(width(), 1);
  std::memset(cells.extend(bytes), 0, bytes);
}

}  // namespace wadi::cdc
