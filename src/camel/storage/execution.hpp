#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "camel/owner.hpp"

namespace wadi::camel {

enum class Status : std::uint8_t { Running = 1, Completed, Failed };
inline constexpr std::string_view status_column_type = "Enum8('RUNNING' = 1, 'COMPLETED' = 2, 'FAILED' = 3)";

/// Steps are most of a record, so their numbers are narrow, and a value that none can have stands for "unknown".
struct Step {
  static constexpr std::int32_t no_offset = std::numeric_limits<std::int32_t>::min();
  static constexpr std::uint32_t no_duration = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::int32_t no_iteration = -1;
  static constexpr std::size_t max_depth = 400;

  std::string_view id;
  std::string_view type;
  /// As payload.hpp encodes it.
  std::string_view payload;
  /// The sender's number for it, which orders it among its siblings.
  std::uint32_t seq = 0;
  /// Its parent's place among the execution's steps, from 1; 0 at the top.
  std::uint32_t parent = 0;
  std::int32_t iteration = no_iteration;
  /// From the execution's start.
  std::int32_t offset = no_offset;
  std::uint32_t duration = no_duration;
  Status status = Status::Completed;
};

/// As much of an execution as tells whether it is new.
struct ExecutionHead {
  Millis start_time = 0;
  Status status = Status::Running;
  Sender sender;
  std::string_view execution_id;

  static ExecutionHead decode(ByteReader& in);

  /// With the start time, what identifies it. An application's data from before a dismissal is of another generation.
  [[nodiscard]] std::uint64_t identity(Millis generation) const;
};

/// An execution as it lies in the spool. It owns none of its text.
struct Execution : ExecutionHead {
  std::string_view route_id;
  std::string_view exchange_id;
  std::string_view correlation_id;
  std::string_view trace_id;
  std::string_view span_id;
  std::optional<Millis> end_time;
  std::optional<Millis> duration;
  std::string_view payload;
  std::vector<Step> steps;

  void encode(Bytes& bytes) const;

  /// Becomes the encoded execution, and reuses its memory.
  void load(std::string_view bytes);
};

}  // namespace wadi::camel
