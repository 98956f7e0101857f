#include "base/text.hpp"
#include "camel/ingest/decoder.hpp"
#include "camel/ingest/step_tree.hpp"

namespace wadi::camel {
namespace {

using landing::reject;

/// The first eight are the parts of a payload, in their order.
enum class Slot : std::uint8_t {
  ErrorType,
  ErrorMessage,
  ErrorStackTrace,
  InputBody,
  OutputBody,
  Attributes,
  InputHeaders,
  OutputHeaders,
  State,
  StartTime,
  EndTime,
  DurationMs,
  Steps,
  Application,
  Environment,
  Instance,
  ExecutionId,
  RouteId,
  ExchangeId,
  CorrelationId,
  TraceId,
  SpanId,
  ChunkSeq,
  ProcessorId,
  ProcessorType,
  Iteration,
  Seq,
  ParentSeq,
};
using enum Slot;
using Members = landing::Members<Slot>;

constexpr auto shared_names = sender_names<Slot>.with({{"errorType", ErrorType},
                                                       {"errorMessage", ErrorMessage},
                                                       {"errorStackTrace", ErrorStackTrace},
                                                       {"inputBody", InputBody},
                                                       {"outputBody", OutputBody},
                                                       {"attributes", Attributes},
                                                       {"inputHeaders", InputHeaders},
                                                       {"outputHeaders", OutputHeaders},
                                                       {"status", State},
                                                       {"startTime", StartTime},
                                                       {"endTime", EndTime},
                                                       {"durationMs", DurationMs}});
constexpr auto execution_names = shared_names.with({{"executionId", ExecutionId},
                                                    {"routeId", RouteId},
                                                    {"exchangeId", ExchangeId},
                                                    {"correlationId", CorrelationId},
                                                    {"traceId", TraceId},
                                                    {"spanId", SpanId},
                                                    {"chunkSeq", ChunkSeq},
                                                    {"processors", Steps},
                                                    {"processorExecutions", Steps}});
constexpr auto step_names = shared_names.with({{"processorId", ProcessorId},
                                               {"processorType", ProcessorType},
                                               {"iteration", Iteration},
                                               {"seq", Seq},
                                               {"parentSeq", ParentSeq},
                                               {"children", Steps}});

constexpr std::int64_t int32_max = std::numeric_limits<std::int32_t>::max();

Status read_status(const Field& field) {
  const auto named = [](std::string_view name) -> std::optional<Status> {
    if (name == "COMPLETED") return Status::Completed;
    if (name == "FAILED") return Status::Failed;
    return name == "RUNNING" ? std::optional(Status::Running) : std::nullopt;
  };
  auto status = named(field.text());
  if (!status) status = named(upper_ascii(trim(field.text())));
  if (!status) field.fail_kind("RUNNING, COMPLETED or FAILED");
  return *status;
}

[[noreturn]] void fail_range(const Field& field, std::int64_t least, std::int64_t most) {
  field.fail_kind(fmt::format("from {} to {}", least, most));
}

[[gnu::always_inline]] inline std::optional<std::int64_t> read_within(const Field& field, std::int64_t least,
                                                                      std::int64_t most) {
  const auto value = field.integer();
  if (value && (*value < least || *value > most)) fail_range(field, least, most);
  return value;
}

struct Timing {
  std::optional<Millis> start;
  std::optional<Millis> end;
  std::optional<Millis> duration;
};

/// Any two give the third. An end before the start, which a clock that steps back gives, is a duration of 0.
[[gnu::always_inline]] inline Timing read_timing(const Members& members, std::optional<Millis> start) {
  Timing timing{start, members[EndTime].instant(), read_within(members[DurationMs], -end_of_time, end_of_time)};
  if (timing.duration && timing.start && !timing.end) timing.end = *timing.start + *timing.duration;
  if (timing.duration && timing.end && !timing.start) timing.start = *timing.end - *timing.duration;
  if (timing.start && timing.end && !timing.duration) timing.duration = *timing.end - *timing.start;
  if (timing.duration && *timing.duration < 0) timing.duration = 0;
  return timing;
}

class ExecutionDecoder final : public SenderDecoder {
 public:
  using SenderDecoder::SenderDecoder;

 private:
  void decode_record(const Field& record, Bytes& output) override {
    const Members members(execution_names, record);
    execution_.sender = read_sender(members);
    if (members[ChunkSeq].integer().value_or(0) > 0) {
      reject("chunked", "chunkSeq is above 0, and an execution is not stored in parts; send it whole");
    }
    read_ids(members);
    execution_.status = read_status(members[State].required());
    execution_.start_time = read_time(members[StartTime].required());
    const Timing timing = read_timing(members, execution_.start_time);
    if (timing.end && (*timing.end < 0 || *timing.end > end_of_time)) {
      members[DurationMs].fail_kind("a duration that ends between 1970 and 2100");
    }
    execution_.end_time = timing.end;
    execution_.duration = timing.duration;

    execution_.steps.clear();
    links_.clear();
    payloads_.truncate(0);
    payload_ends_.clear();
    read_payload(members);
    read_steps(members[Steps], 0, 1);
    link_parents(execution_.steps, links_);
    if (!links_.empty()) check_depth(execution_.steps);
    hand_out_payloads();
    execution_.encode(output);
  }

  void read_ids(const Members& members) {
    execution_.route_id = members[RouteId].required().label();
    execution_.execution_id = members[ExecutionId].label();
    execution_.exchange_id = members[ExchangeId].label();
    execution_.correlation_id = members[CorrelationId].label();
    execution_.trace_id = members[TraceId].label();
    execution_.span_id = members[SpanId].label();
    if (!execution_.execution_id.empty()) return;
    if (execution_.exchange_id.empty()) reject("missing", "executionId or exchangeId is required");
    derived_id_.assign(execution_.exchange_id).append(":").append(execution_.route_id);
    execution_.execution_id = derived_id_;
  }

  void read_steps(const Field& steps, std::uint32_t parent, std::size_t depth) {
    steps.for_each_element([&](const Field& element) {
      if (depth > Step::max_depth) reject("too-deep", "the steps nest more than {} deep", Step::max_depth);
      const Members members(step_names, element);
      const auto place = static_cast<std::uint32_t>(execution_.steps.size() + 1);
      read_step(members, execution_.steps.emplace_back(Step{.seq = place, .parent = parent}));
      if (const auto seq = members[ParentSeq].integer(); seq && *seq >= 0 && *seq <= int32_max) {
        links_.push_back({.index = place - 1, .seq = static_cast<std::uint32_t>(*seq)});
      }
      read_payload(members);
      if (members.has(Steps)) read_steps(members[Steps], place, depth + 1);
    });
  }

  void read_step(const Members& members, Step& step) const {
    step.id = members[ProcessorId].label();
    step.type = members[ProcessorType].label();
    step.seq = read_within(members[Seq], 0, int32_max).value_or(step.seq);
    step.iteration = static_cast<std::int32_t>(read_within(members[Iteration], -1, int32_max).value_or(step.iteration));
    if (members.has(State)) {
      step.status = read_status(members[State]);
    } else if (members.has(ErrorType, ErrorMessage, ErrorStackTrace)) {
      step.status = Status::Failed;
    }
    const Timing timing = read_timing(members, members[StartTime].instant());
    if (timing.start) {
      const Millis offset = *timing.start - execution_.start_time;
      if (std::abs(offset) > int32_max)
        reject("out-of-range", "a step's startTime is over 24 days from its execution's");
      step.offset = static_cast<std::int32_t>(offset);
    }
    if (timing.duration) {
      if (*timing.duration >= Step::no_duration) reject("out-of-range", "a step's durationMs is over 49 days");
      step.duration = static_cast<std::uint32_t>(*timing.duration);
    }
  }

  void read_payload(const Members& members) {
    if (members.has(ErrorType, ErrorMessage, ErrorStackTrace, InputBody, OutputBody)) {
      for (const Slot slot : {ErrorType, ErrorMessage, ErrorStackTrace, InputBody, OutputBody}) {
        writer().put_part(payloads_, static_cast<Part>(slot), members[slot].text());
      }
    }
    if (members.has(Attributes, InputHeaders, OutputHeaders)) {
      for (const Slot slot : {Attributes, InputHeaders, OutputHeaders}) {
        members[slot].for_each_member([&](const Field& member) {
          writer().put_part(payloads_, static_cast<Part>(slot), member.name(), member.text());
        });
      }
    }
    payload_ends_.push_back(payloads_.size());
  }

  /// Only now has the buffer stopped moving.
  void hand_out_payloads() {
    execution_.payload = payloads_.view().substr(0, payload_ends_[0]);
    for (std::size_t i = 0; i < execution_.steps.size(); ++i) {
      execution_.steps[i].payload = payloads_.view().substr(payload_ends_[i], payload_ends_[i + 1] - payload_ends_[i]);
    }
  }

  Execution execution_;
  std::string derived_id_;
  std::vector<ParentBySeq> links_;
  /// The execution's payload, then each step's.
  Bytes payloads_;
  std::vector<std::size_t> payload_ends_;
};

}  // namespace

std::unique_ptr<landing::JsonDecoder> make_execution_decoder(const DecoderContext& context) {
  return std::make_unique<ExecutionDecoder>(context);
}

}  // namespace wadi::camel
