#pragma once

#include <functional>

#include "cdc/mirror/layout.hpp"

namespace wadi::cdc {

/// Thrown for a value that its column can hold only after it has become `wider`.
struct Misfit : std::exception {
  Misfit(const Column& column, Type type) : column_id(column.id), wider(type) {}

  int column_id;
  Type wider;
};

/// Writes a column's value, or an element of it, whichever source it comes from. What cannot be a value of that column
/// is a landing::Rejection.
class Cell {
 public:
  Cell(const Column& column, Bytes& output, std::uint64_t& stand_ins)
      : column_(column), type_(column.type), output_(output), stand_ins_(stand_ins) {}

  [[nodiscard]] const Column& column() const { return column_; }
  /// Whether the next call must be `elements` or `null`.
  [[nodiscard]] bool expects_array() const { return type_.is_array && !is_open_; }

  /// Begins an array. The next `count` calls write its elements.
  void elements(std::size_t count);

  void null();
  /// A value as SQL prints it, with dates and times in ISO 8601. One without a zone is in UTC.
  void text(std::string_view value);
  /// For a date it counts days, and for a time or an instant the units of the declared type.
  void integer(std::int64_t value);
  void real(double value);
  /// `digits` is an integer in big-endian two's complement.
  void decimal(std::string_view digits, int scale);
  /// Since midnight or since 1970, in units of a second with `scale` digits.
  void ticks(std::int64_t count, int scale);
  /// The bits as 0 and 1, the highest first.
  void bits(std::string_view digits);
  /// In ISO 8601's form with designators. Parts that are 0 are left out.
  void interval(std::string_view value);

  /// Writes NULL, or the nearest there is, for a value that ClickHouse cannot hold, and counts it.
  void stand_in();

  [[noreturn]] void widen_to(const Type& values) const;
  [[noreturn]] void refuse(std::string_view value) const;

 private:
  void begin_value() {
    if (expects_array()) refuse("a single value");
    if (type_.nullable) output_.put<std::uint8_t>(0);
  }
  template <typename Value>
  void put(Value value) {
    begin_value();
    output_.put(value);
  }
  template <typename Number>
  void put_parsed(std::string_view value);
  template <typename Narrow>
  void put_narrowed(std::int64_t value);

  void put_uuid(std::string_view value);
  void put_decimal(std::string_view value);
  void put_time_text(std::string_view value);
  void put_date_text(std::string_view value);
  void put_time(std::int64_t seconds, std::int64_t nanoseconds);

  const Column& column_;
  const Type& type_;
  Bytes& output_;
  std::uint64_t& stand_ins_;
  bool is_open_ = false;
};

/// Gives `column` the value that `write` writes as its value in older rows, if SQL can say it; else that is unknown.
void set_fill(Column& column, const std::function<void(Cell&)>& write);

/// JSON with a space after each comma and colon, as MySQL prints it. Its log has it without.
std::string spaced_json(std::string_view json);

/// What a change says about one column.
enum class Presence : std::uint8_t { Value, Null, Unchanged };

/// A row before or after a change, by the places of its table's layout.
class Image {
 public:
  virtual ~Image() = default;

  [[nodiscard]] virtual Presence presence(std::size_t place) const = 0;
  /// Only for a Value.
  virtual void write(std::size_t place, Cell& cell) const = 0;
};

}  // namespace wadi::cdc
