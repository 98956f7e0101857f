#include "cdc/mirror/cell.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "cdc/mirror/storage.hpp"
#include "clickhouse/query.hpp"
#include "landing/reject.hpp"

namespace wadi::cdc {
namespace {

constexpr std::size_t quoted_bytes = 60;
constexpr std::size_t uuid_digits = 32;

template <typename Number>
bool parse_all(std::string_view text, Number& number, auto... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc{} && end == text.end();
}

}  // namespace

template <typename Number>
void Cell::put_parsed(std::string_view value) {
  Number number{};
  if (!parse_all(value, number)) refuse(value);
  put(number);
}

template <typename Narrow>
void Cell::put_narrowed(std::int64_t value) {
  if (!std::in_range<Narrow>(value)) refuse(std::to_string(value));
  put(static_cast<Narrow>(value));
}

void Cell::elements(std::size_t count) {
  if (!expects_array()) refuse("an array of this depth");
  is_open_ = true;
  output_.put_varint(count);
}

void Cell::null() {
  if (expects_array()) {
    ++stand_ins_;
    elements(0);
  } else if (type_.nullable) {
    output_.put<std::uint8_t>(1);
  } else {
    Type wider = type_;
    wider.nullable = true;
    throw Misfit(column_, wider);
  }
}

void Cell::stand_in() {
  null();
  ++stand_ins_;
}

void Cell::text(std::string_view value) {
  switch (type_.kind) {
    case Kind::Unknown:
      widen_to({.kind = Kind::Text});
    case Kind::Text:
      if (column_.declared.kind == Kind::Decimal) break;
      begin_value();
      output_.put_string(value);
      return;
    case Kind::Bool: {
      const bool is_true = value == "t" || value == "true" || value == "1";
      if (!is_true && value != "f" && value != "false" && value != "0") refuse(value);
      put(is_true);
      return;
    }
    case Kind::Int8:
    case Kind::Int16:
    case Kind::Int32:
    case Kind::Int64: {
      std::int64_t number = 0;
      if (!parse_all(value, number)) refuse(value);
      integer(number);
      return;
    }
    case Kind::UInt64:
      put_parsed<std::uint64_t>(value);
      return;
    case Kind::Float32:
      put_parsed<float>(value);
      return;
    case Kind::Float64:
      put_parsed<double>(value);
      return;
    case Kind::Uuid:
      put_uuid(value);
      return;
    case Kind::Date:
    case Kind::Instant:
      put_date_text(value);
      return;
    case Kind::Time:
      put_time_text(value);
      return;
    case Kind::Decimal:
      break;
  }
  put_decimal(value);
}

void Cell::integer(std::int64_t value) {
  switch (type_.kind) {
    case Kind::Int8:
      put_narrowed<std::int8_t>(value);
      break;
    case Kind::Int16:
      put_narrowed<std::int16_t>(value);
      break;
    case Kind::Int32:
      put_narrowed<std::int32_t>(value);
      break;
    case Kind::Int64:
      put(value);
      break;
    case Kind::Date:
      put_time(std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX) * 86'400, 0);
      break;
    case Kind::Instant:
    case Kind::Time:
      ticks(value, column_.declared.scale);
      break;
    default:
      text(fmt::format_int(value).c_str());
  }
}

void Cell::real(double value) {
  if (type_.kind == Kind::Float32) {
    put(static_cast<float>(value));
  } else {
    put(value);
  }
}

void Cell::bits(std::string_view digits) {
  if (!type_.is_integer()) {
    text(type_.kind == Kind::Bool && !digits.empty() ? digits.substr(digits.size() - 1) : digits);
    return;
  }
  std::uint64_t number = 0;
  if (!digits.empty() && !parse_all(digits, number, 2)) refuse(digits);
  text(std::to_string(number));
}

void Cell::interval(std::string_view value) {
  std::string kept;
  for (std::size_t begin = 0; begin < value.size();) {
    const std::size_t end = std::min(value.find_first_not_of("-.0123456789", begin), value.size() - 1);
    const std::string_view part = value.substr(begin, end + 1 - begin);
    if (part.size() == 1 || part.find_first_not_of("-.0") != part.size() - 1) kept += part;
    begin = end + 1;
  }
  if (kept.ends_with('T')) kept.pop_back();
  text(kept == "P" ? "PT0S" : kept);
}

void Cell::put_uuid(std::string_view value) {
  std::array<char, uuid_digits> digits{};
  std::array<std::uint64_t, 2> halves{};
  if (value.size() - std::ranges::count(value, '-') != uuid_digits) refuse(value);
  std::ranges::remove_copy(value, digits.begin(), '-');
  const std::string_view all(digits.data(), digits.size());
  if (!parse_all(all.substr(0, 16), halves[0], 16) || !parse_all(all.substr(16), halves[1], 16)) refuse(value);
  put(halves);
}

void Cell::widen_to(const Type& values) const { throw Misfit(column_, type_.with_values_of(values)); }

void Cell::refuse(std::string_view value) const {
  landing::reject("invalid", "column {} is {}, which cannot hold '{}'; if the source allows that, override its type",
                  column_.name, type_.sql(), valid_utf8(value.substr(0, quoted_bytes)));
}

void set_fill(Column& column, const std::function<void(Cell&)>& write) {
  Column plain = column;
  plain.type.nullable = false;
  Bytes bytes;
  std::uint64_t stand_ins = 0;
  try {
    Cell cell(plain, bytes, stand_ins);
    write(cell);
  } catch (const std::exception&) {
    column.is_fill_known = false;
    return;
  }
  if (column.type.is_array) {
    column.is_fill_known = bytes.size() == 1;
  } else if (column.type.width() == 0) {
    column.fill = bytes_sql(ByteReader(bytes.view()).string());
  } else if (column.type.kind == Kind::Date) {
    // Converting a number or a text would clamp it.
    column.fill = fmt::format("addDays(toDate32('1970-01-01'), {})", ByteReader(bytes.view()).get<std::int32_t>());
  } else if (column.type.kind == Kind::Time) {
    column.fill = fmt::format("CAST(reinterpret({}, 'Decimal(18, {})') AS {})", bytes_sql(bytes.view()),
                              plain.type.scale, plain.type.sql());
  } else {
    column.fill =
        fmt::format("reinterpret({}, {})", bytes_sql(bytes.view()), clickhouse::quote_string(plain.type.sql()));
  }
}

std::string spaced_json(std::string_view json) {
  std::string spaced;
  bool is_quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (!is_quoted && c == ' ') continue;
    spaced += c;
    if (c == '\\' && i + 1 < json.size()) spaced += json[++i];
    if (c == '"') is_quoted = !is_quoted;
    if (!is_quoted && (c == ',' || c == ':')) spaced += ' ';
  }
  return spaced;
}

}  // namespace wadi::cdc
