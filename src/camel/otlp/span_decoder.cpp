#include <algorithm>
#include <array>

#include "camel/otlp/export.hpp"
#include "camel/otlp/span.hpp"

namespace wadi::camel::otlp {
namespace {

using landing::reject;

constexpr std::array<std::string_view, 6> kind_names{"internal", "internal", "server",
                                                     "client",   "producer", "consumer"};
constexpr std::uint32_t parent_is_remote = 0x300;
constexpr std::uint64_t error_code = 2;

enum class CamelEvent : std::uint8_t { None, Received, Process, Sent };

CamelEvent camel_event_named(std::string_view op) {
  if (op == "EVENT_PROCESS") return CamelEvent::Process;
  if (op == "EVENT_SENT") return CamelEvent::Sent;
  return op == "EVENT_RECEIVED" ? CamelEvent::Received : CamelEvent::None;
}

/// Whether routes call such an endpoint within one application. There `camel.route.id` can name the caller.
bool is_internal(std::string_view uri) {
  const std::string_view scheme = uri.substr(0, uri.find(':'));
  return scheme == "direct" || scheme == "seda" || scheme == "disruptor" || scheme == "kamelet";
}

template <typename Id>
Id read_id(std::string_view bytes, const FieldType& field) {
  if (bytes.empty()) return {};
  if (bytes.size() != sizeof(Id))
    reject("invalid", "{} must be {} bytes, not {}", field.name, sizeof(Id), bytes.size());
  return ByteReader(bytes).get<Id>();
}

/// What a span says, before it is known what that means.
struct Fields {
  std::string_view name;
  std::string_view kind = kind_names.front();
  std::uint32_t flags = 0;
  CamelEvent camel_event = CamelEvent::None;
  /// Without its options.
  std::string_view endpoint;
  std::string_view route_id;
  std::string_view error_type;
  std::string_view error_message;
  std::string_view stack_trace;
  std::size_t events = 0;
  std::size_t links = 0;
};

class SpanDecoder {
 public:
  explicit SpanDecoder(Export& output) : output_(output), texts_(output.texts) {}

  void decode(std::string_view message, Bytes& record) {
    span_ = {.sender = output_.sender()};
    fields_ = {};
    attributes_.clear();
    read_fields(message);
    if (span_.trace_id == TraceId{}) reject("missing", "traceId is required, and must not be all zeros");
    if (span_.link.id == 0) reject("missing", "spanId is required, and must not be all zeros");
    if (span_.link.id == span_.link.parent) reject("invalid", "parentSpanId is the span's own id");
    if (is_execution()) span_.link.parent = 0;
    check_times();
    span_.link.is_execution() ? name_route() : name_step();
    write_payload();
    span_.encode(record);
  }

 private:
  void read_fields(std::string_view message) {
    for (Reader in(message); in.next();) {
      switch (in.tag_and_type()) {
        case span_field::trace_id.key():
          span_.trace_id = read_id<TraceId>(in.bytes(), span_field::trace_id);
          break;
        case span_field::span_id.key():
          span_.link.id = read_id<SpanId>(in.bytes(), span_field::span_id);
          break;
        case span_field::parent_id.key():
          span_.link.parent = read_id<SpanId>(in.bytes(), span_field::parent_id);
          break;
        case span_field::name.key():
          fields_.name = texts_.text(in.bytes());
          break;
        case span_field::kind.key():
          if (const std::uint64_t kind = in.get_uint64(); kind < kind_names.size()) fields_.kind = kind_names.at(kind);
          break;
        case span_field::start.key():
          span_.link.start = in.get_fixed64();
          break;
        case span_field::end.key():
          span_.link.end = in.get_fixed64();
          break;
        case span_field::flags.key():
          fields_.flags = in.get_fixed32();
          break;
        case span_field::attributes.key():
          read_attribute(texts_.attribute(in.bytes()));
          break;
        case span_field::events.key():
          read_event(in.bytes());
          break;
        case span_field::links.key():
          add_numbered("link", ++fields_.links, json_of(in.bytes(), link_type));
          break;
        case span_field::status.key():
          read_status(in.bytes());
          break;
        default:
          in.pass();
      }
    }
  }

  void read_attribute(const Attribute& attribute) {
    const auto& [name, value] = attribute;
    if (name == "op" && camel_event_named(value) != CamelEvent::None) {
      fields_.camel_event = camel_event_named(value);
    } else if (name == "exchangeId") {
      span_.exchange_id = output_.label(name, value);
    } else {
      if (name == "camel.uri") fields_.endpoint = value;
      if (name == "camel.route.id") fields_.route_id = value;
      if (name == "error.type" && fields_.error_type.empty()) fields_.error_type = value;
      attributes_.push_back(attribute);
    }
  }

  /// The conventions call it "exception". Camel calls it "error", and gives no class: its `error.kind` is a constant.
  void read_event(std::string_view event) {
    const std::string_view kind = bytes_of(event, span_field::event_name);
    const bool is_error = kind == "exception" || kind == "error";
    if (!is_error || !fields_.stack_trace.empty()) add_numbered("event", ++fields_.events, json_of(event, event_type));
    if (!is_error) return;
    for_each(event, span_field::event_attributes, [&](std::string_view pair) {
      const auto [name, value] = texts_.attribute(pair);
      if (name == "exception.type") fields_.error_type = value;
      if (name == "exception.message" || name == "message") fields_.error_message = value;
      if (name == "exception.stacktrace" || name == "stack") fields_.stack_trace = value;
    });
  }

  void read_status(std::string_view status) {
    for (Reader in(status); in.next(span_field::status_code.number, protozero::pbf_wire_type::varint);) {
      span_.status = in.get_uint64() == error_code ? Status::Failed : Status::Completed;
    }
    if (fields_.error_message.empty())
      fields_.error_message = texts_.text(bytes_of(status, span_field::status_message));
  }

  void add_numbered(std::string_view kind, std::size_t number, std::string json) {
    attributes_.push_back({texts_.keep(fmt::format("{}.{}", kind, number)), texts_.keep(std::move(json))});
  }

  [[nodiscard]] bool is_execution() const {
    if (span_.link.parent == 0 || (fields_.flags & parent_is_remote) == parent_is_remote) return true;
    if (fields_.camel_event != CamelEvent::None) return fields_.camel_event == CamelEvent::Received;
    return fields_.kind == "server" || fields_.kind == "consumer";
  }

  void check_times() {
    SpanLink& link = span_.link;
    if (link.start == 0) link.start = link.end;
    if (link.start == 0) reject("missing", "startTimeUnixNano is required");
    std::ignore = output_.checked_time(span_field::start.name, link.start);
    std::ignore = output_.checked_time(span_field::end.name, std::max(link.start, link.end));
    if (!link.is_execution() && link.duration() >= Step::no_duration) {
      reject("out-of-range", "a step lasts over 49 days");
    }
  }

  /// Masked first: a password may hold a question mark.
  std::string_view endpoint() {
    const std::string_view uri = output_.masked(fields_.endpoint);
    return uri.empty() ? fields_.name : uri.substr(0, uri.find('?'));
  }

  void name_route() {
    std::string_view route = fields_.name;
    if (fields_.camel_event == CamelEvent::Received) {
      route = fields_.route_id.empty() || is_internal(fields_.endpoint) ? endpoint() : fields_.route_id;
    } else if (fields_.camel_event == CamelEvent::Sent) {
      // Sent from outside any route. The prefix keeps it apart from the route that receives it.
      route = texts_.keep(fmt::format("send {}", endpoint()));
    }
    span_.name = output_.label("name", route.empty() ? "unnamed" : route);
  }

  void name_step() {
    std::string_view id = fields_.name;
    span_.step_type = fields_.kind;
    if (fields_.camel_event == CamelEvent::Sent) {
      id = endpoint();
      span_.step_type = "send";
    } else if (const auto dash = id.rfind('-');
               fields_.camel_event == CamelEvent::Process && dash != std::string_view::npos) {
      span_.step_type = output_.label("name", id.substr(dash + 1));
      id = id.substr(0, dash);
    }
    span_.name = output_.label("name", id);
  }

  /// Most of Camel's steps have no other attributes than these, and then need no row of their own.
  [[nodiscard]] bool is_redundant(const Attribute& attribute) const {
    if (fields_.camel_event == CamelEvent::None) return false;
    return (attribute.name == "component" && attribute.value == fields_.name) ||
           (attribute.name == "error" && span_.status == Status::Failed) ||
           (attribute.name == "camel.route.id" && !span_.link.is_execution());
  }

  void write_payload() {
    MaskingWriter& writer = output_.writer;
    payload_.truncate(0);
    if (!span_.exchange_id.empty() && !span_.link.is_execution()) {
      payload_.put(Part::Attributes);
      payload_.put_string("exchangeId");
      payload_.put_string(span_.exchange_id);
    }
    span_.exchange_entry_size = payload_.size();
    writer.put_part(payload_, Part::ErrorType, fields_.error_type);
    writer.put_part(payload_, Part::ErrorMessage, fields_.error_message);
    writer.put_part(payload_, Part::ErrorStackTrace, fields_.stack_trace);
    for (const Attribute& attribute : attributes_) {
      if (!is_redundant(attribute)) writer.put_part(payload_, Part::Attributes, attribute.name, attribute.value);
    }
    span_.payload = payload_.view();
  }

  Export& output_;
  Texts& texts_;
  Span span_;
  Fields fields_;
  std::vector<Attribute> attributes_;
  Bytes payload_;
};

}  // namespace

void read_spans(Export& output, std::string_view request) {
  SpanDecoder decoder(output);
  output.for_each_item(request, [&](std::string_view span) {
    output.add(span, span_type, [&](Bytes& record) { decoder.decode(span, record); });
  });
}

}  // namespace wadi::camel::otlp
