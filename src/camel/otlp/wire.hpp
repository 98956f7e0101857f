#pragma once

#include <deque>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "camel/otlp/schema.hpp"

// Reading protobuf. Damaged bytes throw a protozero::exception.
namespace wadi::camel::otlp {

/// Counted from 1970-01-01 UTC; 0 is unknown.
using Nanos = std::uint64_t;
constexpr Millis millis_of(Nanos time) { return static_cast<Millis>(time / 1'000'000); }
constexpr Nanos nanos_of(Millis time) { return static_cast<Nanos>(time) * 1'000'000; }

class Reader : public protozero::pbf_reader {
 public:
  explicit Reader(std::string_view message) : pbf_reader(message.data(), message.size()) {}

  std::string_view bytes() {
    const auto view = get_view();
    return {view.data(), view.size()};
  }

  /// Passes a field that the caller does not read, unless it is a `fault_field`, which rejects the record.
  void pass();
};

/// Calls `visit` with the bytes of each occurrence of a length-delimited field.
void for_each(std::string_view message, const FieldType& field, const auto& visit) {
  for (Reader in(message); in.next(field.number, protozero::pbf_wire_type::length_delimited);) visit(in.bytes());
}

/// Those of its last occurrence; empty if it has none.
inline std::string_view bytes_of(std::string_view message, const FieldType& field) {
  std::string_view last;
  for_each(message, field, [&](std::string_view bytes) { last = bytes; });
  return last;
}

std::string hex_of(std::string_view bytes);

/// A message as JSON, with attributes as plain members, where the masker finds their secrets.
std::string json_of(std::string_view message, const MessageType& type);

/// The same of a message that may be damaged, as far as it can be read.
std::string json_of_damaged(std::string_view message, const MessageType& type);

struct Attribute {
  std::string_view name;
  std::string_view value;
};

/// Gives valid UTF-8, and owns it where the message does not hold it as it stands.
class Texts {
 public:
  std::string_view text(std::string_view bytes);

  /// An AnyValue: a string's content, bytes in base64, or the JSON of any other value.
  std::string_view value(std::string_view any_value);

  Attribute attribute(std::string_view pair);

  std::string_view keep(std::string text) { return owned_.emplace_back(std::move(text)); }
  void clear() { owned_.clear(); }

 private:
  std::deque<std::string> owned_;
};

}  // namespace wadi::camel::otlp
