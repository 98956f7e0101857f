#pragma once

#include <cstdint>
#include <protozero/types.hpp>
#include <string_view>
#include <vector>

// The parts of the opentelemetry-proto messages that Wadi reads. Each field is declared once, for both encodings.
namespace wadi::camel::otlp {

enum class Type : std::uint8_t { Text, Id, Binary, Message, Messages, Bool, Varint, Fixed32, Fixed64, Double };

struct MessageType;

struct FieldType {
  /// In JSON.
  std::string_view name;
  std::uint32_t number = 0;
  Type type = Type::Text;
  const MessageType* message = nullptr;

  /// What `pbf_reader::tag_and_type` gives at this field.
  [[nodiscard]] constexpr std::uint32_t key() const {
    using enum protozero::pbf_wire_type;
    if (type <= Type::Messages) return protozero::tag_and_type(number, length_delimited);
    if (type <= Type::Varint) return protozero::tag_and_type(number, varint);
    return protozero::tag_and_type(number, type == Type::Fixed32 ? fixed32 : fixed64);
  }
};

struct MessageType {
  std::vector<FieldType> fields;
  /// Whether it is accepted or rejected on its own.
  bool is_record = false;
};

extern const MessageType any_value_type, array_type, pairs_type, pair_type, resource_type, scope_type, span_type,
    event_type, link_type, status_type, log_type, metric_type, number_points_type, other_points_type, point_type,
    other_point_type, traces_request_type, logs_request_type, metrics_request_type;

/// Wadi's own: why a record that came as JSON could not be converted whole. No OTLP field has a number this high.
inline constexpr FieldType fault_field{"", (1U << 28) - 1};

/// The three requests nest alike: resources, their scopes, and those scopes' items.
namespace envelope_field {
inline constexpr FieldType resources{"", 1, Type::Messages};
inline constexpr FieldType resource{"resource", 1, Type::Message, &resource_type};
inline constexpr FieldType resource_attributes{"attributes", 1, Type::Messages, &pair_type};
inline constexpr FieldType scopes{"", 2, Type::Messages};
inline constexpr FieldType scope{"scope", 1, Type::Message, &scope_type};
inline constexpr FieldType scope_name{"name", 1};
inline constexpr FieldType items{"", 2, Type::Messages};
}  // namespace envelope_field

namespace value_field {
inline constexpr FieldType text{"stringValue", 1};
inline constexpr FieldType elements{"values", 1, Type::Messages, &any_value_type};
inline constexpr FieldType pairs{"values", 1, Type::Messages, &pair_type};
inline constexpr FieldType name{"key", 1};
inline constexpr FieldType value{"value", 2, Type::Message, &any_value_type};
}  // namespace value_field

namespace span_field {
inline constexpr FieldType trace_id{"traceId", 1, Type::Id};
inline constexpr FieldType span_id{"spanId", 2, Type::Id};
inline constexpr FieldType parent_id{"parentSpanId", 4, Type::Id};
inline constexpr FieldType name{"name", 5};
inline constexpr FieldType kind{"kind", 6, Type::Varint};
inline constexpr FieldType start{"startTimeUnixNano", 7, Type::Fixed64};
inline constexpr FieldType end{"endTimeUnixNano", 8, Type::Fixed64};
inline constexpr FieldType attributes{"attributes", 9, Type::Messages, &pair_type};
inline constexpr FieldType events{"events", 11, Type::Messages, &event_type};
inline constexpr FieldType links{"links", 13, Type::Messages, &link_type};
inline constexpr FieldType status{"status", 15, Type::Message, &status_type};
inline constexpr FieldType flags{"flags", 16, Type::Fixed32};

inline constexpr FieldType event_name{"name", 2};
inline constexpr FieldType event_attributes{"attributes", 3, Type::Messages, &pair_type};
inline constexpr FieldType status_message{"message", 2};
inline constexpr FieldType status_code{"code", 3, Type::Varint};
}  // namespace span_field

namespace log_field {
inline constexpr FieldType time{"timeUnixNano", 1, Type::Fixed64};
inline constexpr FieldType severity{"severityNumber", 2, Type::Varint};
inline constexpr FieldType severity_text{"severityText", 3};
inline constexpr FieldType body{"body", 5, Type::Message, &any_value_type};
inline constexpr FieldType attributes{"attributes", 6, Type::Messages, &pair_type};
inline constexpr FieldType trace_id{"traceId", 9, Type::Id};
inline constexpr FieldType span_id{"spanId", 10, Type::Id};
inline constexpr FieldType observed_time{"observedTimeUnixNano", 11, Type::Fixed64};
inline constexpr FieldType event_name{"eventName", 12};
}  // namespace log_field

namespace metric_field {
inline constexpr FieldType name{"name", 1};
inline constexpr FieldType gauge{"gauge", 5, Type::Message, &number_points_type};
inline constexpr FieldType sum{"sum", 7, Type::Message, &number_points_type};
inline constexpr FieldType histogram{"histogram", 9, Type::Message, &other_points_type};
inline constexpr FieldType exponential_histogram{"exponentialHistogram", 10, Type::Message, &other_points_type};
inline constexpr FieldType summary{"summary", 11, Type::Message, &other_points_type};
inline constexpr FieldType points{"dataPoints", 1, Type::Messages, &point_type};

inline constexpr FieldType time{"timeUnixNano", 3, Type::Fixed64};
inline constexpr FieldType as_double{"asDouble", 4, Type::Double};
inline constexpr FieldType as_integer{"asInt", 6, Type::Fixed64};
inline constexpr FieldType attributes{"attributes", 7, Type::Messages, &pair_type};
inline constexpr FieldType flags{"flags", 8, Type::Varint};
}  // namespace metric_field

}  // namespace wadi::camel::otlp
