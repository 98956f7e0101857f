#pragma once

#include <array>

#include "camel/otlp/wire.hpp"
#include "camel/storage/execution.hpp"

namespace wadi::camel::otlp {

using TraceId = std::array<char, 16>;

/// An id's eight bytes as they came; 0 is none.
using SpanId = std::uint64_t;

/// As much of a span as gives its place in a tree.
struct SpanLink {
  SpanId id = 0;
  /// 0 for an execution, whoever called it.
  SpanId parent = 0;
  Nanos start = 0;
  Nanos end = 0;

  [[nodiscard]] bool is_execution() const { return parent == 0; }
  [[nodiscard]] Millis start_time() const { return millis_of(start); }
  [[nodiscard]] Millis last_time() const { return millis_of(std::max(start, end)); }

  [[nodiscard]] std::optional<Millis> duration() const {
    return end == 0 ? std::nullopt : std::optional(last_time() - start_time());
  }

  [[nodiscard]] std::uint32_t step_duration() const {
    return static_cast<std::uint32_t>(duration().value_or(Step::no_duration));
  }

  /// Where it starts in an execution that starts at `execution_start`, as a Step says it.
  [[nodiscard]] std::int32_t offset_from(Millis execution_start) const;
};

/// A span as it lies in the spool: mapped and masked, and not yet joined to others. It owns none of its text.
struct Span {
  TraceId trace_id{};
  SpanLink link;
  Status status = Status::Completed;
  Sender sender;
  /// An execution's route, or a step's id.
  std::string_view name;
  std::string_view step_type;
  std::string_view exchange_id;
  /// As payload.hpp encodes it.
  std::string_view payload;
  /// The payload's first bytes repeat `exchange_id` as an attribute, for a step whose execution has another.
  std::size_t exchange_entry_size = 0;

  void encode(Bytes& bytes) const;
  static Span decode(std::string_view bytes);

  /// Stands for the part of its trace that one application ran, where all the spans of an execution are.
  [[nodiscard]] std::uint64_t trace_key(Millis generation) const;

  [[nodiscard]] std::string trace_hex() const { return hex_of({trace_id.data(), trace_id.size()}); }

  /// TRACE-SPAN in hexadecimal: a span's id is unique only in its trace, and sub-routes share their exchange's id.
  using ExecutionId = std::array<char, 49>;
  [[nodiscard]] ExecutionId execution_id() const;
  static constexpr std::size_t trace_digits = 32;
};

}  // namespace wadi::camel::otlp
