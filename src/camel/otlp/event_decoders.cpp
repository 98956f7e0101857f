#include <array>
#include <cmath>

#include "base/text.hpp"
#include "camel/otlp/export.hpp"
#include "camel/storage/events.hpp"

// Log records and data points become the records of the feeds that take them as JSON.
namespace wadi::camel::otlp {
namespace {

using landing::reject;

/// Each has four severity numbers, from 1.
constexpr std::array<std::string_view, 6> levels{"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"};
constexpr std::uint64_t no_recorded_value = 1;

/// An event with its exact time, which is not stored but tells it from its like in the same millisecond.
template <typename Event>
struct Timed {
  const Event& event;
  Nanos time;

  void encode(Bytes& bytes) const {
    event.encode(bytes);
    bytes.put(time);
  }
};

class LogDecoder {
 public:
  explicit LogDecoder(Export& output) : output_(output), texts_(output.texts) {}

  void decode(std::string_view message, Bytes& record) {
    line_ = {.logger_name = output_.label("the scope's name", output_.scope_name())};
    mdc_.truncate(0);
    Nanos time = 0;
    Nanos observed = 0;
    std::uint64_t severity = 0;
    for (Reader in(message); in.next();) {
      switch (in.tag_and_type()) {
        case log_field::time.key():
          time = in.get_fixed64();
          break;
        case log_field::observed_time.key():
          observed = in.get_fixed64();
          break;
        case log_field::severity.key():
          severity = in.get_uint64();
          break;
        case log_field::severity_text.key():
          line_.level = output_.label(log_field::severity_text.name, texts_.keep(upper_ascii(texts_.text(in.bytes()))));
          break;
        case log_field::body.key():
          line_.message = output_.masked(texts_.value(in.bytes()));
          break;
        case log_field::attributes.key():
          read_attribute(texts_.attribute(in.bytes()));
          break;
        case log_field::event_name.key():
          add_unless_empty("event.name", texts_.text(in.bytes()));
          break;
        case log_field::trace_id.key():
          line_.trace_id = hex_id(in.bytes(), 16);
          break;
        case log_field::span_id.key():
          add_unless_empty("span_id", hex_id(in.bytes(), 8));
          break;
        default:
          in.pass();
      }
    }
    if (severity >= 1 && severity <= 4 * levels.size()) line_.level = levels.at((severity - 1) / 4);
    if (line_.level.empty()) line_.level = "INFO";
    line_.mdc = mdc_.view();
    if (time == 0) time = observed;
    events_.write(record, output_.checked_time(log_field::time.name, time), output_.sender(), Timed{line_, time});
  }

 private:
  /// The specification has a log record with an invalid id kept, as one that belongs to no trace.
  std::string_view hex_id(std::string_view bytes, std::size_t size) {
    const bool is_valid = bytes.size() == size && bytes.find_first_not_of('\0') != std::string_view::npos;
    return is_valid ? texts_.keep(hex_of(bytes)) : "";
  }

  void read_attribute(const Attribute& attribute) {
    const auto& [name, value] = attribute;
    if (name == "thread.name") {
      line_.thread_name = output_.label(name, value);
    } else if (name == "exception.stacktrace") {
      line_.stack_trace = output_.masked(value);
    } else {
      if (name == "camel.exchangeId" || name == "exchangeId") line_.exchange_id = output_.label(name, value);
      output_.writer.put_pair(mdc_, name, value);
    }
  }

  void add_unless_empty(std::string_view name, std::string_view value) {
    if (!value.empty()) output_.writer.put_pair(mdc_, name, value);
  }

  Export& output_;
  Texts& texts_;
  LogLine line_;
  Bytes mdc_;
  EventWriter events_;
};

class MetricDecoder {
 public:
  explicit MetricDecoder(Export& output) : output_(output) {}

  void read(std::string_view metric) {
    const std::string_view name = bytes_of(metric, metric_field::name);
    for (const FieldType& kind : {metric_field::gauge, metric_field::sum}) {
      for_each(bytes_of(metric, kind), metric_field::points, [&](std::string_view point) {
        output_.add(point, point_type, [&](Bytes& record) { decode(name, point, record); });
      });
    }
    for (const FieldType& kind :
         {metric_field::histogram, metric_field::exponential_histogram, metric_field::summary}) {
      std::uint64_t points = 0;
      for_each(bytes_of(metric, kind), metric_field::points, [&](std::string_view /*point*/) { ++points; });
      if (points == 0) continue;
      const std::string reason = fmt::format("the {} '{}' is not stored; only gauges and sums are", kind.name,
                                             first_characters(valid_utf8(name), 200));
      output_.add_reject({"unsupported", reason}, json_of_damaged(metric, metric_type), points);
    }
  }

 private:
  static double exactly(std::int64_t integer) {
    const auto value = static_cast<double>(integer);
    if (value >= 0x1p63 || static_cast<std::int64_t>(value) != integer) {
      reject("out-of-range", "asInt {} has more digits than a metric's 64-bit float keeps", integer);
    }
    return value;
  }

  void decode(std::string_view name, std::string_view point, Bytes& record) {
    Export::check_label("name", name);
    Metric metric{.name = output_.masked(output_.texts.text(name))};
    if (metric.name.empty()) reject("missing", "the metric's name is required");
    std::optional<double> value;
    bool is_gap = false;
    Nanos time = 0;
    tags_.truncate(0);
    for (Reader in(point); in.next();) {
      switch (in.tag_and_type()) {
        case metric_field::time.key():
          time = in.get_fixed64();
          break;
        case metric_field::as_double.key():
          value = in.get_double();
          break;
        case metric_field::as_integer.key():
          value = exactly(in.get_sfixed64());
          break;
        case metric_field::flags.key():
          is_gap = (in.get_uint64() & no_recorded_value) != 0;
          break;
        case metric_field::attributes.key(): {
          const Attribute tag = output_.texts.attribute(in.bytes());
          output_.writer.put_pair(tags_, tag.name, tag.value);
          break;
        }
        default:
          in.pass();
      }
    }
    if (is_gap) value = std::numeric_limits<double>::quiet_NaN();
    if (!value) reject("missing", "a data point of '{}' has neither asDouble nor asInt", metric.name);
    if (std::isinf(*value)) reject("invalid", "a data point of '{}' is not finite", metric.name);
    metric.value = *value;
    metric.tags = tags_.view();
    events_.write(record, output_.checked_time(metric_field::time.name, time), output_.sender(), Timed{metric, time});
  }

  Export& output_;
  Bytes tags_;
  EventWriter events_;
};

}  // namespace

void read_logs(Export& output, std::string_view request) {
  LogDecoder decoder(output);
  output.for_each_item(request, [&](std::string_view log) {
    output.add(log, log_type, [&](Bytes& record) { decoder.decode(log, record); });
  });
}

void read_metrics(Export& output, std::string_view request) {
  MetricDecoder decoder(output);
  output.for_each_item(request, [&](std::string_view metric) { decoder.read(metric); });
}

}  // namespace wadi::camel::otlp
