#include "camel/otlp/schema.hpp"

namespace wadi::camel::otlp {
namespace {

constexpr FieldType named(FieldType field, std::string_view name, const MessageType& message) {
  field.name = name;
  field.message = &message;
  return field;
}

MessageType scope_of(std::string_view name, const MessageType& item) {
  return {{envelope_field::scope, named(envelope_field::items, name, item)}};
}

MessageType resource_of(std::string_view name, const MessageType& scope) {
  return {{envelope_field::resource, named(envelope_field::scopes, name, scope)}};
}

const MessageType scope_spans = scope_of("spans", span_type);
const MessageType scope_logs = scope_of("logRecords", log_type);
const MessageType scope_metrics = scope_of("metrics", metric_type);
const MessageType resource_spans = resource_of("scopeSpans", scope_spans);
const MessageType resource_logs = resource_of("scopeLogs", scope_logs);
const MessageType resource_metrics = resource_of("scopeMetrics", scope_metrics);

}  // namespace

const MessageType traces_request_type{{named(envelope_field::resources, "resourceSpans", resource_spans)}};
const MessageType logs_request_type{{named(envelope_field::resources, "resourceLogs", resource_logs)}};
const MessageType metrics_request_type{{named(envelope_field::resources, "resourceMetrics", resource_metrics)}};
const MessageType resource_type{{envelope_field::resource_attributes}};
const MessageType scope_type{{envelope_field::scope_name}};

const MessageType any_value_type{{value_field::text,
                                  {"boolValue", 2, Type::Bool},
                                  {"intValue", 3, Type::Varint},
                                  {"doubleValue", 4, Type::Double},
                                  {"arrayValue", 5, Type::Message, &array_type},
                                  {"kvlistValue", 6, Type::Message, &pairs_type},
                                  {"bytesValue", 7, Type::Binary}}};
const MessageType array_type{{value_field::elements}};
const MessageType pairs_type{{value_field::pairs}};
const MessageType pair_type{{value_field::name, value_field::value}};

const MessageType span_type{
    .fields = {span_field::trace_id, span_field::span_id, span_field::parent_id, span_field::name, span_field::kind,
               span_field::start, span_field::end, span_field::attributes, span_field::events, span_field::links,
               span_field::status, span_field::flags},
    .is_record = true};
const MessageType event_type{
    {{"timeUnixNano", 1, Type::Fixed64}, span_field::event_name, span_field::event_attributes}};
const MessageType link_type{{span_field::trace_id, span_field::span_id, {"attributes", 4, Type::Messages, &pair_type}}};
const MessageType status_type{{span_field::status_message, span_field::status_code}};

const MessageType log_type{
    .fields = {log_field::time, log_field::severity, log_field::severity_text, log_field::body, log_field::attributes,
               log_field::trace_id, log_field::span_id, log_field::observed_time, log_field::event_name},
    .is_record = true};

const MessageType metric_type{{metric_field::name, metric_field::gauge, metric_field::sum, metric_field::histogram,
                               metric_field::exponential_histogram, metric_field::summary}};
const MessageType number_points_type{{metric_field::points}};
const MessageType other_points_type{{named(metric_field::points, "dataPoints", other_point_type)}};
const MessageType point_type{.fields = {metric_field::time, metric_field::as_double, metric_field::as_integer,
                                        metric_field::attributes, metric_field::flags},
                             .is_record = true};
const MessageType other_point_type{.fields = {metric_field::time}, .is_record = true};

}  // namespace wadi::camel::otlp
