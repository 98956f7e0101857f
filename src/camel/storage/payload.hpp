#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "clickhouse/block.hpp"
#include "landing/masking.hpp"

// What an execution or a step carries: its error, bodies, attributes and headers. Encoded, it is a run of entries:
// a part, a name if that part is a map, and a text.
namespace wadi::camel {

enum class Part : std::uint8_t {
  ErrorType,
  ErrorMessage,
  ErrorStackTrace,
  InputBody,
  OutputBody,
  Attributes,
  InputHeaders,
  OutputHeaders,
};

/// Writes text and named values with their secrets masked.
class MaskingWriter {
 public:
  explicit MaskingWriter(const landing::Masker& masker) : masker_(masker) {}

  void put_text(Bytes& output, std::string_view text) { output.put_string(masker_.mask(text, scratch_)); }

  void put_pair(Bytes& output, std::string_view name, std::string_view value) {
    output.put_string(name);
    output.put_string(masker_.is_secret(name) ? landing::masked_value : masker_.mask(value, scratch_));
  }

  void put_part(Bytes& output, Part part, std::string_view text) {
    if (text.empty()) return;
    output.put(part);
    put_text(output, text);
  }

  void put_part(Bytes& output, Part part, std::string_view name, std::string_view value) {
    output.put(part);
    put_pair(output, name, value);
  }

 private:
  const landing::Masker& masker_;
  std::string scratch_;
};

/// What errors are grouped by: the type, else the start of the message. `error_kind_sql` is the same of a row.
std::string_view error_kind(std::string_view payload);
inline constexpr std::string_view error_kind_sql =
    "multiIf(error_type != '', error_type, error_message != '', substringUTF8(error_message, 1, 200), 'Unknown')";

/// The text that the word index holds. A query must spell it the same way to use the index.
inline constexpr std::string_view words_sql =
    "lowerUTF8(concat(input_body, ' ', output_body, ' ', error_type, ' ', error_message, ' ', error_stack_trace, ' ', "
    "arrayStringConcat(arrayConcat(mapValues(attributes), mapValues(input_headers), mapValues(output_headers)), ' ')))";

class PayloadColumns {
 public:
  explicit PayloadColumns(clickhouse::Block* block);
  void add(std::string_view payload);

 private:
  std::array<clickhouse::TextColumn, 5> texts_;
  std::array<clickhouse::TextMapColumn, 3> maps_;
};

}  // namespace wadi::camel
