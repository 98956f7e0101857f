#include "camel/otlp/span.hpp"

#include "base/hash.hpp"

namespace wadi::camel::otlp {

std::int32_t SpanLink::offset_from(Millis execution_start) const {
  const Millis offset = start_time() - execution_start;
  return std::in_range<std::int32_t>(offset) ? static_cast<std::int32_t>(offset) : Step::no_offset;
}

void Span::encode(Bytes& bytes) const {
  bytes.put(trace_id);
  bytes.put(link);
  bytes.put(status);
  sender.encode(bytes);
  for (const auto text : {name, step_type, exchange_id, payload}) bytes.put_string(text);
  bytes.put_varint(exchange_entry_size);
}

Span Span::decode(std::string_view bytes) {
  ByteReader in(bytes);
  return {.trace_id = in.get<TraceId>(),
          .link = in.get<SpanLink>(),
          .status = in.get<Status>(),
          .sender = Sender::decode(in),
          .name = in.string(),
          .step_type = in.string(),
          .exchange_id = in.string(),
          .payload = in.string(),
          .exchange_entry_size = in.varint()};
}

std::uint64_t Span::trace_key(Millis generation) const {
  return hash64({trace_id.data(), trace_id.size()}, hash64(sender.application, hash64(sender.environment, generation)));
}

Span::ExecutionId Span::execution_id() const {
  ExecutionId id;
  auto* next = id.begin();
  const auto put_hex = [&](const auto& bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    for (const auto byte : bytes) {
      *next++ = digits[static_cast<unsigned char>(byte) / 16];
      *next++ = digits[static_cast<unsigned char>(byte) % 16];
    }
  };
  put_hex(trace_id);
  *next++ = '-';
  put_hex(std::bit_cast<std::array<char, sizeof(SpanId)>>(link.id));
  return id;
}

}  // namespace wadi::camel::otlp
