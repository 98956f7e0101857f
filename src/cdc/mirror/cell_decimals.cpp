#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

#include "base/text.hpp"
#include "cdc/mirror/cell.hpp"
#include "cdc/mirror/version.hpp"

// Decimals are exact: no value passes through a float.

namespace wadi::cdc {
namespace {

using boost::multiprecision::cpp_int;

/// PostgreSQL's numeric, the widest there is, stays within this.
constexpr std::int64_t max_digits = 150'000;

/// The number `digits` times ten to the `exponent`. The digits have no zero at either end, so 0 has none at all.
struct Number {
  std::string digits;
  std::int64_t exponent = 0;
  bool is_negative = false;

  static std::optional<Number> parse(std::string_view text) {
    Number number{.is_negative = text.starts_with('-')};
    text.remove_prefix(number.is_negative ? 1 : 0);
    bool has_point = false;
    for (; !text.empty() && (is_digit(text.front()) || (text.front() == '.' && !has_point)); text.remove_prefix(1)) {
      if (text.front() == '.') {
        has_point = true;
        continue;
      }
      number.digits += text.front();
      number.exponent -= has_point ? 1 : 0;
    }
    if (number.digits.empty() || std::ssize(number.digits) > max_digits) return std::nullopt;
    if (!text.empty()) {
      const auto power = parse_integer(text.substr(text.substr(1).starts_with('+') ? 2 : 1));
      if ((text.front() != 'e' && text.front() != 'E') || !power || *power > max_digits || *power < -max_digits) {
        return std::nullopt;
      }
      number.exponent += *power;
    }
    number.digits.erase(0, number.digits.find_first_not_of('0'));
    for (; number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
    return number.digits.empty() ? Number() : number;
  }

  [[nodiscard]] bool fits(const Type& type) const {
    return exponent + type.scale >= 0 && std::ssize(digits) + exponent + type.scale <= type.precision;
  }

  /// As ClickHouse prints a decimal.
  [[nodiscard]] std::string text() const {
    if (digits.empty()) return "0";
    std::string text = digits + std::string(std::max<std::int64_t>(exponent, 0), '0');
    if (exponent < 0) {
      text.insert(0, std::max<std::int64_t>(1 - exponent - std::ssize(text), 0), '0');
      text.insert(text.size() + exponent, 1, '.');
    }
    return is_negative ? "-" + text : text;
  }
};

/// `number` in units of the type's scale, as little-endian two's complement of up to 256 bits.
std::array<std::uint64_t, 4> unscaled(const Number& number, const Type& type) {
  std::array<std::uint64_t, 4> words{};
  const std::size_t used = (type.width() + 7) / 8;
  const auto multiply_add = [&](std::uint64_t factor, std::uint64_t addend) {
    Wide carry = addend;
    for (std::size_t i = 0; i < used; ++i, carry >>= 64U) words[i] = carry += Wide{words[i]} * factor;
  };
  for (const char digit : number.digits) multiply_add(10, digit - '0');
  for (std::int64_t zeros = number.exponent + type.scale; zeros > 0; --zeros) multiply_add(10, 0);
  if (number.is_negative) {
    for (std::uint64_t& word : words) word = ~word;
    multiply_add(1, 1);
  }
  return words;
}

Wide wide_of(std::string_view bytes) {
  Wide value = is_ascii(bytes.front()) ? 0 : ~Wide{0};
  for (const char byte : bytes) value = (value << 8U) | static_cast<unsigned char>(byte);
  return value;
}

std::string digits_of(std::string_view bytes) {
  if (bytes.size() <= sizeof(Wide)) return fmt::format("{}", static_cast<__int128>(wide_of(bytes)));
  const std::vector<unsigned char> octets(bytes.begin(), bytes.end());
  cpp_int value;
  import_bits(value, octets.begin(), octets.end());
  if (!is_ascii(bytes.front())) value -= cpp_int(1) << (8 * bytes.size());
  return value.str();
}

}  // namespace

void Cell::decimal(std::string_view digits, int scale) {
  if (digits.empty() || std::ssize(digits) > max_digits / 2) refuse("a decimal of this length");
  // A byte has fewer than two and a half digits. Nearly every value is this short, and in its column's own units.
  if (type_.kind == Kind::Decimal && scale == type_.scale && type_.precision <= 38 &&
      5 * std::ssize(digits) <= 2 * type_.precision) {
    const Wide number = wide_of(digits);
    begin_value();
    std::memcpy(output_.extend(type_.width()), &number, type_.width());
    return;
  }
  std::string value = digits_of(digits);
  value += 'e';
  value += fmt::format_int(-std::int64_t{scale}).c_str();
  if (type_.kind == Kind::Decimal) {
    put_decimal(value);
    return;
  }
  const auto number = Number::parse(value);
  if (!number) refuse(value);
  text(number->text());
}

void Cell::put_decimal(std::string_view value) {
  const auto number = Number::parse(value);
  if (!number) {
    if (value != "NaN" && !value.ends_with("Infinity")) refuse(value);
    stand_in();
  } else if (type_.kind == Kind::Text) {
    begin_value();
    output_.put_string(number->text());
  } else if (number->fits(type_)) {
    begin_value();
    std::memcpy(output_.extend(type_.width()), unscaled(*number, type_).data(), type_.width());
  } else {
    const Type widest = type_.with_values_of(Type::widest_decimal());
    widen_to(number->fits(widest) && widest.holds(type_) ? widest : Type{.kind = Kind::Text});
  }
}

}  // namespace wadi::cdc
