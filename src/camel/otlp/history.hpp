#pragma once

#include <deque>

#include "camel/otlp/forest.hpp"
#include "landing/rows.hpp"

namespace wadi::camel::otlp {

/// With its start time, the key of a span's row in `loose_spans`.
constexpr std::uint64_t loose_identity(std::uint64_t trace, SpanId id) { return trace ^ id; }

/// What earlier batches stored of a batch's traces. Every answer is as it was before the batch's first attempt, and
/// lasts as long as this does.
class History {
 public:
  struct LooseLink {
    std::uint64_t trace = 0;
    SpanLink link;
  };

  struct StoredExecution {
    std::uint64_t trace = 0;
    SpanId root = 0;
    Millis start_time = 0;
    Millis end = 0;
    std::string_view instance;
    std::string_view route_id;
    std::string_view exchange_id;
    /// Each has the next place, from 1.
    std::vector<SpanId> step_ids;
    std::vector<std::uint16_t> step_depths;
  };

  /// `earliest` is the start of the batch's first span.
  History(const landing::Landing& landing, Millis earliest) : landing_(landing), earliest_(earliest) {}

  /// The spans that wait for their execution, and are not too old to be, or to lie below, one of the batch's.
  std::vector<LooseLink> loose_links();

  /// The encoded Spans of those that have these identities.
  std::vector<std::pair<std::uint64_t, std::string_view>> loose_records(std::span<const std::uint64_t> identities);

  std::vector<StoredExecution> executions_of(std::span<const std::uint64_t> traces);

 private:
  ByteReader ask(std::string sql);
  ByteReader ask_loose(std::string_view columns, std::string_view condition);

  const landing::Landing& landing_;
  Millis earliest_;
  std::deque<std::string> answers_;
};

}  // namespace wadi::camel::otlp
