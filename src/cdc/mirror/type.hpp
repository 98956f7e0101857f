#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace wadi::cdc {

/// Unknown is for a column of which only NULL has been seen, with no schema to say more.
enum class Kind : std::uint8_t {
  Unknown,
  Text,
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt64,
  Float32,
  Float64,
  Uuid,
  Date,
  Decimal,
  Instant,
  Time
};

/// The type of a mirrored column. Its values travel as cells in ClickHouse's RowBinary encoding.
struct Type {
  static constexpr int max_precision = 76;

  Kind kind = Kind::Unknown;
  int precision = 0;
  /// Digits after the point, of a decimal or of a second.
  int scale = 0;
  /// Of an array, this is about its elements: ClickHouse has no nullable arrays.
  bool nullable = false;
  bool is_array = false;

  /// Reads what `name` gives. Any other is a Fault::Invalid.
  static Type parse(std::string_view name);
  /// A source's decimal, as text if ClickHouse has none as wide.
  static Type decimal(int precision, int scale);
  /// For numbers that the source does not limit.
  static Type widest_decimal() { return {.kind = Kind::Decimal, .precision = max_precision, .scale = 30}; }

  [[nodiscard]] std::string name() const;
  /// As `name`, with text for what is unknown.
  [[nodiscard]] std::string sql() const;
  [[nodiscard]] Type with_values_of(const Type& other) const {
    return {other.kind, other.precision, other.scale, nullable, is_array};
  }

  [[nodiscard]] bool is_integer() const { return kind >= Kind::Int8 && kind <= Kind::UInt64; }
  [[nodiscard]] bool is_temporal() const { return kind == Kind::Date || kind == Kind::Instant || kind == Kind::Time; }
  /// Whether every value of `other` keeps its meaning in this type. NULL is left aside.
  [[nodiscard]] bool holds(const Type& other) const;

  /// The bytes of one value; 0 for text.
  [[nodiscard]] std::size_t width() const;
  std::string_view take_cell(ByteReader& cells) const;
  /// NULL, or else zero or nothing.
  void put_blank(Bytes& cells) const;

  bool operator==(const Type&) const = default;
};

}  // namespace wadi::cdc
