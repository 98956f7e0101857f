#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wadi::load {

/// Which executions exist: numbers 0 to `executions`, with start times spread evenly over the span.
struct Plan {
  std::uint64_t seed = 1;
  std::uint64_t executions = 1000;
  std::int64_t first_ms = 0;
  std::int64_t span_ms = 60'000;

  [[nodiscard]] std::int64_t start_of(std::uint64_t number) const {
    const double share = static_cast<double>(number) / static_cast<double>(executions);
    return first_ms + static_cast<std::int64_t>(share * static_cast<double>(span_ms));
  }
};

/// What a store that counts each execution once must hold afterwards.
struct Expected {
  std::int64_t executions = 0;
  std::int64_t failed = 0;
  std::int64_t running = 0;
  std::int64_t steps = 0;
  std::int64_t duration_sum = 0;

  Expected& operator+=(const Expected& other) {
    executions += other.executions;
    failed += other.failed;
    running += other.running;
    steps += other.steps;
    duration_sum += other.duration_sum;
    return *this;
  }
};

/// What an agent sends on account of one execution: its RUNNING record, its result, resends.
struct Report {
  std::vector<std::string> records;
  Expected expected;
};

struct Workload {
  Report (*report)(const Plan& plan, std::uint64_t number);
  bool sends_arrays;  ///< Requests are JSON arrays, not JSON lines.
};

/// A web shop: 100 routes of 4 to 12 flat steps, Camel's own sequential ids, ISO instants, small JSON bodies.
Report shop_report(const Plan& plan, std::uint64_t number);

/// A freight forwarder: 2,000 unevenly used routes, random ids, nested steps with payloads, epoch milliseconds,
/// start times out of order, late resends, and long bodies in several scripts.
Report freight_report(const Plan& plan, std::uint64_t number);

template <typename... Arguments>
void append(std::string& text, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fmt::memory_buffer buffer;
  fmt::format_to(fmt::appender(buffer), format, std::forward<Arguments>(arguments)...);
  text.append(buffer.data(), buffer.size());
}

struct Failure {
  std::string_view type;
  std::string_view message;

  void append_members(std::string& record) const {
    append(record, R"(,"errorType":"{}","errorMessage":"{}")", type, message);
  }

  void append_stack_trace(std::string& record, std::string_view package, std::uint64_t frames) const {
    append(record, R"(,"errorStackTrace":"{}: {})", type, message);
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      append(record, R"(\n\tat {0}.Step{1}.process(Step{1}.java:{2}))", package, frame, frame * 7);
    }
    record += '"';
  }
};

}  // namespace wadi::load
