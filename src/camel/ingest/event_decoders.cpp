#include <cmath>

#include "base/text.hpp"
#include "camel/ingest/decoder.hpp"

namespace wadi::camel {
namespace {

class MetricDecoder final : public SenderDecoder {
 public:
  using SenderDecoder::SenderDecoder;

 private:
  enum class Slot : std::uint8_t { Application, Environment, Instance, Name, Value, Time, Tags };
  using enum Slot;

  void decode_record(const Field& record, Bytes& output) override {
    static constexpr auto names = sender_names<Slot>.with({{"metricName", Name},
                                                           {"metricValue", Value},
                                                           {"value", Value},
                                                           {"collectedAt", Time},
                                                           {"timestamp", Time},
                                                           {"tags", Tags}});
    const landing::Members members(names, record);
    const Sender sender = read_sender(members);
    const Metric metric{.name = members[Name].required().label(),
                        .value = members[Value].required().number().value_or(0),
                        .tags = read_pairs(members[Tags])};
    if (std::isinf(metric.value)) members[Value].fail_kind("finite");
    events_.write(output, read_time(members[Time]), sender, metric);
  }

  EventWriter events_;
};

class LogDecoder final : public SenderDecoder {
 public:
  using SenderDecoder::SenderDecoder;

 private:
  enum class Slot : std::uint8_t {
    Application,
    Environment,
    Instance,
    Time,
    Level,
    Logger,
    Message,
    Thread,
    StackTrace,
    Mdc,
    ExchangeId,
    TraceId,
  };
  using enum Slot;

  void decode_record(const Field& record, Bytes& output) override {
    static constexpr auto names = sender_names<Slot>.with({{"timestamp", Time},
                                                           {"level", Level},
                                                           {"loggerName", Logger},
                                                           {"message", Message},
                                                           {"threadName", Thread},
                                                           {"stackTrace", StackTrace},
                                                           {"mdc", Mdc},
                                                           {"exchangeId", ExchangeId},
                                                           {"traceId", TraceId}});
    const landing::Members members(names, record);
    const Sender sender = read_sender(members);
    if (!members.has(Message, StackTrace)) landing::reject("missing", "message is required");
    std::string_view exchange_id = members[ExchangeId].label();
    members[Mdc].for_each_member([&](const Field& member) {
      if (exchange_id.empty() && member.name() == "camel.exchangeId") exchange_id = member.label();
    });
    const std::string level = upper_ascii(members[Level].label());
    const LogLine line{.level = level.empty() ? "INFO" : std::string_view(level),
                       .logger_name = members[Logger].label(),
                       .thread_name = context().masker.mask(members[Thread].label(), thread_name_),
                       .message = context().masker.mask(members[Message].text(), message_),
                       .stack_trace = context().masker.mask(members[StackTrace].text(), stack_trace_),
                       .exchange_id = exchange_id,
                       .trace_id = members[TraceId].label(),
                       .mdc = read_pairs(members[Mdc])};
    events_.write(output, read_time(members[Time]), sender, line);
  }

  EventWriter events_;
  std::string thread_name_;
  std::string message_;
  std::string stack_trace_;
};

}  // namespace

std::unique_ptr<landing::JsonDecoder> make_metric_decoder(const DecoderContext& context) {
  return std::make_unique<MetricDecoder>(context);
}

std::unique_ptr<landing::JsonDecoder> make_log_decoder(const DecoderContext& context) {
  return std::make_unique<LogDecoder>(context);
}

}  // namespace wadi::camel
