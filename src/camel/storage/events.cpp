#include "camel/storage/events.hpp"

#include <cmath>

#include "base/hash.hpp"

namespace wadi::camel {
namespace {

void add_pairs(clickhouse::TextMapColumn& column, std::string_view pairs) {
  for (ByteReader in(pairs); !in.done();) {
    const std::string_view name = in.string();
    column.items.add(name, in.string());
  }
  column.end_row();
}

void add_strings(ByteReader& in, auto&... columns) { (columns.add(in.string()), ...); }

}  // namespace

void EventWriter::seal(Bytes& output, std::size_t start) {
  const std::uint64_t content = hash64(output.view().substr(start));
  const std::uint64_t hash = content + occurrences_[content]++;
  std::memcpy(output.data() + start, &hash, sizeof hash);
}

void EventRows::begin_row(const Arrival& arrival, const EventHead& head, std::uint32_t sequence) {
  SentRows::begin_row(arrival, head.sender);
  time_.add(head.time);
  sequence_.add(sequence);
}

void Metric::encode(Bytes& bytes) const {
  bytes.put_string(name);
  bytes.put(value);
  bytes.put_string(tags);
}

void MetricRows::add(ByteReader& in) {
  metric_name_.add(in.string());
  const auto value = in.get<double>();
  metric_value_.add(std::isnan(value) ? std::nullopt : std::optional(value));
  add_pairs(tags_, in.string());
}

void LogLine::encode(Bytes& bytes) const {
  for (const auto text : {level, logger_name, thread_name, message, stack_trace, exchange_id, trace_id, mdc}) {
    bytes.put_string(text);
  }
}

void LogRows::add(ByteReader& in) {
  add_strings(in, level_, logger_name_, thread_name_, message_, stack_trace_, exchange_id_, trace_id_);
  add_pairs(mdc_, in.string());
}

void AgentEvent::encode(Bytes& bytes) const {
  for (const auto text : {type, status, version, detail}) bytes.put_string(text);
}

void AgentEventRows::add(ByteReader& in) { add_strings(in, event_type_, status_, version_, detail_); }

}  // namespace wadi::camel
