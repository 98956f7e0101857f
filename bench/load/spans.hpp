#pragma once

#include <simdjson.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "workload.hpp"

namespace wadi::load {

/// Turns executions into the spans that camel-opentelemetry2 makes of them, and batches those as an SDK does: each
/// instance has requests of its own, of a fixed number of spans, so some traces are cut in two.
class SpanExporter {
 public:
  using Post = std::function<void(std::string_view request, unsigned spans)>;

  SpanExporter(unsigned spans_per_request, Post post) : capacity_(spans_per_request), post_(std::move(post)) {}

  /// Returns what a store must hold of it. An execution that never ends has no span, and resends are left out.
  Expected add(const Report& report);
  void flush();

 private:
  struct Batch {
    std::string resource;
    /// A ScopeSpans.
    std::string spans;
    unsigned count = 0;
  };

  Batch& batch_of(simdjson::dom::element execution);
  void add_span(Batch& batch, simdjson::dom::element source, std::uint64_t parent);
  void flush(Batch& batch);

  unsigned capacity_;
  Post post_;
  simdjson::dom::parser parser_;
  std::map<std::string, Batch> batches_;
  std::string_view exchange_id_;
  std::array<std::uint64_t, 2> trace_id_{};
  std::uint64_t span_id_ = 0;
};

}  // namespace wadi::load
