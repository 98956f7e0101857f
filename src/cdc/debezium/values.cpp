#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "cdc/debezium/shape.hpp"
#include "landing/json/text.hpp"

namespace wadi::cdc {
namespace {

using Form = Spelling::Form;
using landing::Field;
using landing::JsonElement;

constexpr std::int64_t largest_exact_double = std::int64_t{1} << 53;
/// A number with no more digits than this comes back from a double as it was written.
constexpr std::size_t safe_digits = 15;

/// Where a record was repaired, its fractions and its largest integers are marked strings.
bool is_number(const Field& value) {
  std::string_view text;
  return value.element().is_number() || (value.scratch().repaired && value.element().get(text) == simdjson::SUCCESS &&
                                         text.starts_with(landing::number_mark));
}

std::string bytes_of(const Field& value, const Cell& cell) {
  const std::string_view text = value.text();
  std::string bytes;
  if (!absl::Base64Unescape({text.data(), text.size()}, &bytes)) cell.refuse(text);
  return bytes;
}

std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, std::not_fn(is_digit));
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

/// Whether a Float64 gives this number back. One of up to 18 digits may be a double that was printed in full.
bool survives_as_double(const Field& value) {
  if (std::int64_t whole = 0; value.element().get(whole) == simdjson::SUCCESS) {
    return whole >= -largest_exact_double && whole <= largest_exact_double;
  }
  const std::string_view text = value.text();
  const auto real = parse_number(text);
  if (!real) return false;
  const std::string digits = significant_digits(text);
  if (digits.size() <= safe_digits) return true;
  return digits.size() <= safe_digits + 3 &&
         digits == significant_digits(fmt::format("{:.{}e}", *real, digits.size() - 1));
}

/// Lets a column without a declared type grow to hold `value`, and never guesses what it means.
void fit_inferred(const Field& value, const Cell& cell) {
  const Kind kind = cell.column().type.kind;
  if (kind == Kind::Text) return;
  if (kind == Kind::Float64 && is_number(value) && survives_as_double(value)) return;
  // JSON has no such numbers, so Debezium sends them as strings.
  if (kind == Kind::Float64 && std::ranges::count(std::array{"NaN", "Infinity", "-Infinity"}, value.text()) > 0) return;
  if (kind == Kind::Decimal && is_number(value)) return;
  const Type given = inferred_type(value);
  if (kind == given.kind) return;
  if (kind == Kind::Unknown) cell.widen_to(given);
  cell.widen_to(kind == Kind::Int64 && is_number(value) ? Type::widest_decimal() : Type{.kind = Kind::Text});
}

void write_plain(const Field& value, Cell& cell) {
  const Kind kind = cell.column().type.kind;
  std::int64_t whole = 0;
  double real = 0;
  if (value.element().get(whole) == simdjson::SUCCESS) {
    cell.integer(whole);
  } else if ((kind == Kind::Float64 || kind == Kind::Float32) && value.element().get(real) == simdjson::SUCCESS) {
    cell.real(real);
  } else {
    cell.text(value.text());
  }
}

Field member_of(const Field& object, std::string_view name, JsonElement& holder, const Cell& cell) {
  if (object.element()[name].get(holder) != simdjson::SUCCESS || holder.is_null()) cell.refuse(object.text());
  return {&holder, object.name(), object.scratch()};
}

/// Debezium gives the lowest byte first, and may leave out high bytes that are 0.
void write_bits(const std::string& bytes, int length, Cell& cell) {
  std::string digits;
  for (const char byte : bytes | std::views::reverse) digits += fmt::format("{:08b}", static_cast<unsigned char>(byte));
  digits.erase(0, digits.find_first_not_of('0'));
  constexpr int longest_padded = 65'536;
  if (length <= longest_padded && length > std::ssize(digits)) digits.insert(0, length - digits.size(), '0');
  cell.bits(digits);
}

/// PostgreSQL's `infinity` has overflowed on its way, to one number in a snapshot and another in the stream.
void write_days(std::int64_t days, Cell& cell) {
  const bool is_infinity = days == -2'147'472'692 || (days >= -622'191'235 && days <= -622'191'233);
  cell.integer(is_infinity ? INT32_MAX : days);
}

void write_single(const Field& value, const Spelling& spelling, Cell& cell) {
  JsonElement scale;
  JsonElement part;
  switch (spelling.form) {
    case Form::Plain:
      write_plain(value, cell);
      break;
    case Form::Bytes:
      cell.text(bytes_of(value, cell));
      break;
    case Form::Decimal:
      is_number(value) ? cell.text(value.text()) : cell.decimal(bytes_of(value, cell), spelling.size);
      break;
    case Form::ScaledDecimal:
      cell.decimal(bytes_of(member_of(value, "value", part, cell), cell),
                   static_cast<int>(std::clamp<std::int64_t>(
                       member_of(value, "scale", scale, cell).integer().value_or(0), INT32_MIN, INT32_MAX)));
      break;
    case Form::Days:
      write_days(value.integer().value_or(0), cell);
      break;
    case Form::Enum:
      // The binlog's reader leaves a label's commas escaped.
      cell.text(absl::StrReplaceAll(std::string(value.text()), {{"\\,", ","}}));
      break;
    case Form::Ticks:
      cell.ticks(value.integer().value_or(0), spelling.size);
      break;
    case Form::Bits:
      write_bits(bytes_of(value, cell), spelling.size, cell);
      break;
    case Form::Interval:
      cell.interval(value.text());
      break;
    case Form::Json:
      cell.text(spaced_json(value.text()));
      break;
    case Form::Geometry:
      cell.text(bytes_of(member_of(value, "wkb", part, cell), cell));
      break;
  }
}

}  // namespace

Type inferred_type(const Field& value) {
  if (value.element().is_bool()) return {.kind = Kind::Bool};
  if (value.element().is_int64()) return {.kind = Kind::Int64};
  if (!is_number(value)) return {.kind = Kind::Text};
  const bool is_whole = value.text().find_first_not_of("-0123456789") == std::string_view::npos;
  return !is_whole && survives_as_double(value) ? Type{.kind = Kind::Float64} : Type::widest_decimal();
}

void write_value(const Field& value, const Spelling& spelling, Cell& cell) {
  if (cell.column().declared.kind == Kind::Unknown) fit_inferred(value, cell);
  simdjson::dom::array elements;
  if (value.element().get(elements) != simdjson::SUCCESS || !cell.expects_array()) {
    if (spelling.form == Form::Decimal && value.element().is_object()) {
      write_single(value, {Form::ScaledDecimal}, cell);
    } else {
      write_single(value, value.element().is_array() ? Spelling() : spelling, cell);
    }
    return;
  }
  std::size_t count = 0;
  for (auto element = elements.begin(); element != elements.end(); ++element) ++count;
  cell.elements(count);
  for (const JsonElement element : elements) {
    element.is_null() ? cell.null() : write_single(Field(&element, value.name(), value.scratch()), spelling, cell);
  }
}

}  // namespace wadi::cdc
