#pragma once

#include "cdc/connector/capture.hpp"
#include "cdc/mirror/cell.hpp"
#include "cdc/postgres/connection.hpp"

// The one conversion of PostgreSQL's values, for the copy, the stream and verifying.

namespace wadi::cdc::postgres {

/// How PostgreSQL prints a column's values.
struct Reading {
  enum class Form : std::uint8_t { Plain, Bytea, Bits, Money, Interval };

  Form form = Form::Plain;
  char delimiter = ',';
  /// Debezium gives this type in another form than PostgreSQL prints.
  bool differs_in_debezium = false;
  std::optional<Mask> mask;
};

void write_value(std::string_view text, const Reading& reading, Cell& cell);

/// The elements of a one-dimensional array's text; nothing for any other text.
std::optional<std::vector<std::optional<std::string>>> array_elements(std::string_view text, char delimiter);

/// The types of a database, as mirrored columns have them. They are those that Debezium's events lead to.
class Types {
 public:
  struct Mapping {
    Type type;
    Reading reading;
  };

  explicit Types(Connection& connection) : connection_(connection) {}

  Mapping of(std::uint32_t oid, int modifier);

 private:
  Connection& connection_;
  std::map<std::uint32_t, Connection::Rows> described_;
};

/// A row as the texts of the source's columns.
class TextImage final : public Image {
 public:
  struct Text {
    Presence presence = Presence::Null;
    std::string_view value;
  };

  /// Which text each column of a layout has, and how it is read.
  struct Source {
    static constexpr std::size_t none = SIZE_MAX;

    std::size_t index = none;
    Reading reading;
  };

  /// Takes a line of COPY's text format apart, in place.
  void read_copy_line(std::span<char> line);

  [[nodiscard]] Presence presence(std::size_t place) const override {
    const std::size_t index = (*sources)[place].index;
    return index < texts.size() ? texts[index].presence : Presence::Null;
  }
  void write(std::size_t place, Cell& cell) const override {
    const Source& source = (*sources)[place];
    write_value(texts[source.index].value, source.reading, cell);
  }

  const std::vector<Source>* sources = nullptr;
  std::vector<Text> texts;
};

}  // namespace wadi::cdc::postgres
