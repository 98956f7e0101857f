#include "camel/storage/execution.hpp"

#include "base/hash.hpp"

namespace wadi::camel {
namespace {

// The usual "unknown" takes one byte: each of these wraps round to 0.
void put_optional(Bytes& bytes, std::optional<Millis> value) { bytes.put_varint(value ? *value + 1 : 0); }

[[gnu::always_inline]] inline std::optional<Millis> get_optional(ByteReader& in) {
  const auto value = static_cast<Millis>(in.varint());
  return value == 0 ? std::nullopt : std::optional(value - 1);
}

[[gnu::always_inline]] inline std::uint32_t get_narrow(ByteReader& in) {
  return static_cast<std::uint32_t>(in.varint());
}

}  // namespace

ExecutionHead ExecutionHead::decode(ByteReader& in) {
  return {in.get<Millis>(), in.get<Status>(), Sender::decode(in), in.string()};
}

std::uint64_t ExecutionHead::identity(Millis generation) const {
  return hash64(execution_id, hash64(sender.application, hash64(sender.environment, generation)));
}

void Execution::encode(Bytes& bytes) const {
  bytes.put(start_time);
  bytes.put(status);
  sender.encode(bytes);
  for (const auto text : {execution_id, route_id, exchange_id, correlation_id, trace_id, span_id, payload}) {
    bytes.put_string(text);
  }
  put_optional(bytes, end_time);
  put_optional(bytes, duration);
  bytes.put_varint(steps.size());
  for (const Step& step : steps) {
    bytes.write(step.id.size() + step.type.size() + step.payload.size() + (9 * max_varint_bytes), [&](ByteCursor& out) {
      out.put_string(step.id);
      out.put_string(step.type);
      out.put_string(step.payload);
      out.put_varint(step.seq);
      out.put_varint(step.parent);
      out.put_varint(static_cast<std::uint32_t>(step.iteration) + 1U);
      out.put_varint(static_cast<std::uint32_t>(step.offset));
      out.put_varint(step.duration + 1U);
      out.put(step.status);
    });
  }
}

void Execution::load(std::string_view bytes) {
  ByteReader in(bytes);
  static_cast<ExecutionHead&>(*this) = ExecutionHead::decode(in);
  for (auto* text : {&route_id, &exchange_id, &correlation_id, &trace_id, &span_id, &payload}) *text = in.string();
  end_time = get_optional(in);
  duration = get_optional(in);
  steps.resize(in.varint());
  for (Step& step : steps) {
    step = {.id = in.string(),
            .type = in.string(),
            .payload = in.string(),
            .seq = get_narrow(in),
            .parent = get_narrow(in),
            .iteration = static_cast<std::int32_t>(get_narrow(in) - 1U),
            .offset = static_cast<std::int32_t>(get_narrow(in)),
            .duration = get_narrow(in) - 1U,
            .status = in.get<Status>()};
  }
}

}  // namespace wadi::camel
