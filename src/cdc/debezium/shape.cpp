#include "cdc/debezium/shape.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wadi::cdc {
namespace {

using Form = Spelling::Form;

constexpr std::size_t max_columns = 4096;
constexpr int unsigned_bigint_digits = 38;

struct Meaning {
  std::string_view name;
  Kind kind;
  Form form = Form::Plain;
  int scale = 0;
};

/// By the end of a logical type's name.
constexpr auto logical_types = std::to_array<Meaning>({
    {".time.Date", Kind::Date, Form::Days},
    {".connect.data.Date", Kind::Date},
    {".time.IsoDate", Kind::Date},
    {".time.Time", Kind::Time, Form::Ticks, 3},
    {".connect.data.Time", Kind::Time, Form::Ticks, 3},
    {".time.MicroTime", Kind::Time, Form::Ticks, 6},
    {".time.NanoTime", Kind::Time, Form::Ticks, 9},
    {".time.ZonedTime", Kind::Time, Form::Plain, 6},
    {".time.IsoTime", Kind::Time, Form::Plain, 6},
    {".time.Timestamp", Kind::Instant, Form::Ticks, 3},
    {".connect.data.Timestamp", Kind::Instant, Form::Ticks, 3},
    {".time.MicroTimestamp", Kind::Instant, Form::Ticks, 6},
    {".time.NanoTimestamp", Kind::Instant, Form::Ticks, 9},
    {".time.ZonedTimestamp", Kind::Instant, Form::Plain, 6},
    {".time.IsoTimestamp", Kind::Instant, Form::Plain, 6},
    {".time.Interval", Kind::Text, Form::Interval},
    {".data.Uuid", Kind::Uuid},
    {".data.Json", Kind::Text, Form::Json},
    {".data.Enum", Kind::Text, Form::Enum},
    {".geometry.Point", Kind::Text, Form::Geometry},
    {".geometry.Geometry", Kind::Text, Form::Geometry},
    {".geometry.Geography", Kind::Text, Form::Geometry},
});

/// Structs and maps are kept as JSON text.
constexpr auto literal_types = std::to_array<Meaning>({
    {"boolean", Kind::Bool},
    {"int8", Kind::Int8},
    {"int16", Kind::Int16},
    {"int32", Kind::Int32},
    {"int64", Kind::Int64},
    {"float", Kind::Float32},
    {"float32", Kind::Float32},
    {"double", Kind::Float64},
    {"float64", Kind::Float64},
    {"bytes", Kind::Text, Form::Bytes},
});

const json::value& member(const json::value& object, std::string_view name) {
  static const json::value absent;
  const json::value* found = object.is_object() ? object.get_object().if_contains(name) : nullptr;
  return found == nullptr ? absent : *found;
}

std::string_view text_member(const json::value& object, std::string_view name) {
  const json::value& found = member(object, name);
  return found.is_string() ? std::string_view(found.get_string()) : std::string_view();
}

std::optional<int> parameter(const json::value& schema, std::string_view name) {
  const auto value = parse_integer(text_member(member(schema, "parameters"), name));
  return value ? std::optional<int>(std::clamp<std::int64_t>(*value, -100'000, 100'000)) : std::nullopt;
}

void describe(const json::value& schema, FieldShape& field) {
  const std::string_view logical = text_member(schema, "name");
  if (logical.ends_with(".connect.data.Decimal")) {
    field.spelling = {Form::Decimal, parameter(schema, "scale").value_or(0)};
    const int precision = parameter(schema, "connect.decimal.precision").value_or(unsigned_bigint_digits);
    field.type = Type::decimal(std::max(precision, 1), field.spelling.size);
    return;
  }
  if (logical.ends_with(".data.VariableScaleDecimal")) {
    field.spelling = {Form::ScaledDecimal};
    field.type = Type::widest_decimal();
    return;
  }
  if (logical.ends_with(".data.Bits")) {
    field.spelling = {Form::Bits, parameter(schema, "length").value_or(INT32_MAX)};
    field.type.kind = field.spelling.size > 0 && field.spelling.size <= 64 ? Kind::UInt64 : Kind::Text;
    return;
  }
  const auto* meaning =
      std::ranges::find_if(logical_types, [&](const Meaning& m) { return logical.ends_with(m.name); });
  if (meaning == logical_types.end()) {
    meaning = std::ranges::find(literal_types, text_member(schema, "type"), &Meaning::name);
    if (meaning == literal_types.end()) {
      field.type.kind = Kind::Text;
      return;
    }
  }
  field.type = {.kind = meaning->kind, .scale = meaning->scale};
  field.spelling = {meaning->form, meaning->scale};
}

FieldShape field_of(const json::value& schema) {
  FieldShape field{.name = std::string(text_member(schema, "field")), .default_value = member(schema, "default")};
  if (field.name.empty()) landing::reject("invalid", "the schema has a field without a name");
  const bool is_array = text_member(schema, "type") == "array";
  describe(is_array ? member(schema, "items") : schema, field);
  field.type.is_array = is_array;
  field.type.nullable = is_array || member(schema, "optional") != false;
  return field;
}

}  // namespace

std::vector<FieldShape> shape_of(const json::value& schema) {
  const json::array* fields = member(schema, "fields").if_array();
  if (fields == nullptr) landing::reject("invalid", "the schema is not that of a struct");
  const auto* const after = std::ranges::find_if(*fields, [](const json::value& field) {
    return text_member(field, "field") == "after" && text_member(field, "type") == "struct";
  });
  if (after != fields->end()) fields = member(*after, "fields").if_array();
  if (fields == nullptr || fields->size() > max_columns) {
    landing::reject("invalid", "the schema must have 1 to {} columns", max_columns);
  }
  std::vector<FieldShape> shape;
  for (const json::value& field : *fields) shape.push_back(field_of(field));
  return shape;
}

}  // namespace wadi::cdc
