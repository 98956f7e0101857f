#pragma once

#include "base/json.hpp"
#include "cdc/mirror/cell.hpp"
#include "landing/json/field.hpp"

namespace wadi::cdc {

/// How Debezium spells a field's values in JSON.
struct Spelling {
  enum class Form : std::uint8_t {
    Plain,
    Bytes,
    Decimal,
    ScaledDecimal,
    Days,
    Ticks,
    Bits,
    Interval,
    Json,
    Enum,
    Geometry
  };

  Form form = Form::Plain;
  /// A decimal's or a time's digits after the point, or a bit field's length.
  int size = 0;
};

/// A column as an event's schema describes it.
struct FieldShape {
  std::string name;
  Type type;
  Spelling spelling;
  json::value default_value;
};

/// The columns of an event's schema: those of `after` in an envelope, else its own. Rejects what is no such schema.
std::vector<FieldShape> shape_of(const json::value& schema);

/// Writes a value that is not null. Without a schema, the column's type says how it is spelled, or is inferred from it.
void write_value(const landing::Field& value, const Spelling& spelling, Cell& cell);

/// The type that a value without a schema is first given.
Type inferred_type(const landing::Field& value);

}  // namespace wadi::cdc
