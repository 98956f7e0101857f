#include "spans.hpp"

#include <protozero/pbf_writer.hpp>

#include "base/hash.hpp"
#include "base/time.hpp"

// The field numbers are those of opentelemetry-proto's trace.proto and common.proto.
namespace wadi::load {
namespace {

using protozero::pbf_writer;
using simdjson::dom::element;

constexpr std::uint64_t nanos_in_milli = 1'000'000;
constexpr std::uint32_t sampled_with_local_parent = 0x101;

std::string_view text_of(element source, std::string_view member) {
  std::string_view text;
  return source[member].get(text) == simdjson::SUCCESS ? text : "";
}

template <typename Id>
void add_id(pbf_writer& span, std::uint32_t field, const Id& id) {
  span.add_bytes(field, std::bit_cast<std::array<char, sizeof(Id)>>(id).data(), sizeof(Id));
}

void add_attribute(pbf_writer& message, std::uint32_t field, std::string_view name, std::string_view value) {
  if (value.empty()) {
    return;
  }
  pbf_writer pair(message, field);
  pair.add_string(1, name.data(), name.size());
  pbf_writer(pair, 2).add_string(1, value.data(), value.size());
}

void add_times(pbf_writer& span, element source) {
  const element time = source["startTime"];
  const Millis start = time.is_string() ? parse_instant(time).value_or(0) : static_cast<Millis>(time);
  span.add_fixed64(7, start * nanos_in_milli);
  span.add_fixed64(8, (start + static_cast<Millis>(source["durationMs"])) * nanos_in_milli);
}

void add_payload(pbf_writer& span, element source) {
  for (const auto* map : {"attributes", "inputHeaders"}) {
    if (simdjson::dom::object members; source[map].get(members) == simdjson::SUCCESS) {
      for (const auto member : members) {
        add_attribute(span, 9, member.key, member.value);
      }
    }
  }
  for (const auto* body : {"inputBody", "outputBody"}) {
    add_attribute(span, 9, body, text_of(source, body));
  }
  if (!text_of(source, "errorType").empty()) {
    pbf_writer event(span, 11);
    event.add_string(2, "exception");
    add_attribute(event, 3, "exception.type", text_of(source, "errorType"));
    add_attribute(event, 3, "exception.message", text_of(source, "errorMessage"));
    add_attribute(event, 3, "exception.stacktrace", text_of(source, "errorStackTrace"));
  }
  if (text_of(source, "status") == "FAILED") {
    pbf_writer(span, 15).add_enum(3, 2);
  }
}

}  // namespace

Expected SpanExporter::add(const Report& report) {
  if (report.expected.running > 0) {
    return {};
  }
  for (const auto& record : report.records) {
    const element execution = parser_.parse(record);
    if (text_of(execution, "status") != "RUNNING") {
      exchange_id_ = text_of(execution, "executionId");
      trace_id_ = {hash64(exchange_id_, 1), hash64(exchange_id_, 2)};
      span_id_ = 0;
      add_span(batch_of(execution), execution, 0);
      break;
    }
  }
  return report.expected;
}

SpanExporter::Batch& SpanExporter::batch_of(element execution) {
  std::string resource;
  pbf_writer writer(resource);
  add_attribute(writer, 1, "service.name", text_of(execution, "applicationId"));
  add_attribute(writer, 1, "service.instance.id", text_of(execution, "instanceId"));
  add_attribute(writer, 1, "deployment.environment.name", text_of(execution, "environmentId"));
  return batches_.try_emplace(resource, Batch{.resource = resource}).first->second;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the workload's steps.
void SpanExporter::add_span(Batch& batch, element source, std::uint64_t parent) {
  const std::uint64_t id = span_id_ = hash64(exchange_id_, span_id_);
  // A span is exported when it ends, so after those below it.
  if (simdjson::dom::array steps; source[parent == 0 ? "processors" : "children"].get(steps) == simdjson::SUCCESS) {
    for (const element step : steps) {
      add_span(batch, step, id);
    }
  }
  {
    pbf_writer scope(batch.spans);
    pbf_writer span(scope, 2);
    add_id(span, 1, trace_id_);
    add_id(span, 2, id);
    if (parent == 0) {
      const std::string route(text_of(source, "routeId"));
      span.add_string(5, route);
      add_attribute(span, 9, "camel.uri", "jms://" + route);
      add_attribute(span, 9, "component", "camel-jms");
    } else {
      const auto name = fmt::format("{}-{}", text_of(source, "processorId"), text_of(source, "processorType"));
      add_id(span, 4, parent);
      span.add_string(5, name);
      add_attribute(span, 9, "component", name);
    }
    span.add_enum(6, 1);
    span.add_fixed32(16, sampled_with_local_parent);
    add_attribute(span, 9, "op", parent == 0 ? "EVENT_RECEIVED" : "EVENT_PROCESS");
    add_attribute(span, 9, "exchangeId", exchange_id_);
    add_times(span, source);
    add_payload(span, source);
  }
  if (++batch.count == capacity_) {
    flush(batch);
  }
}

void SpanExporter::flush() {
  for (auto& [resource, batch] : batches_) {
    if (batch.count > 0) {
      flush(batch);
    }
  }
}

void SpanExporter::flush(Batch& batch) {
  std::string request;
  {
    pbf_writer writer(request);
    pbf_writer resource_spans(writer, 1);
    resource_spans.add_message(1, batch.resource);
    resource_spans.add_message(2, batch.spans);
  }
  batch.spans.clear();
  post_(request, std::exchange(batch.count, 0));
}

}  // namespace wadi::load
