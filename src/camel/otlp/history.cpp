#include "camel/otlp/history.hpp"

#include <algorithm>
#include <span>

namespace wadi::camel::otlp {
namespace {

/// How much earlier than its parent a span may seem to start, when their clock is set back between them.
constexpr Millis clock_step = minute_ms;

template <typename Number>
void append_array(ByteReader& in, std::vector<Number>& numbers) {
  for (std::uint64_t count = in.varint(); count > 0; --count) numbers.push_back(in.get<Number>());
}

}  // namespace

ByteReader History::ask(std::string sql) {
  return ByteReader(
      answers_.emplace_back(landing_.engine.execute(clickhouse::Role::Writer, {std::move(sql)}, "RowBinary")));
}

ByteReader History::ask_loose(std::string_view columns, std::string_view condition) {
  // A row that this batch joined was waiting before it, and one that it left waiting was not there.
  return ask(fmt::format(
      "SELECT {} FROM loose_spans FINAL WHERE start_time >= {} AND {} AND joined = {} SETTINGS use_skip_indexes = 0",
      columns, clickhouse::instant(earliest_ - clock_step), condition, landing_.in_this_batch()));
}

std::vector<History::LooseLink> History::loose_links() {
  std::vector<LooseLink> links;
  for (ByteReader in = ask_loose("trace_key, span, parent, start_nanos, end_nanos", "1"); !in.done();) {
    links.push_back(in.get<LooseLink>());
  }
  answers_.pop_back();
  // The order breaks ties between siblings, so it must be the same on every attempt.
  std::ranges::sort(links, {}, [](const LooseLink& loose) { return std::pair(loose.trace, loose.link.id); });
  return links;
}

std::vector<std::pair<std::uint64_t, std::string_view>> History::loose_records(
    std::span<const std::uint64_t> identities) {
  std::vector<std::pair<std::uint64_t, std::string_view>> spans;
  if (identities.empty()) return spans;
  ByteReader in = ask_loose("identity, record", fmt::format("identity IN ({})", fmt::join(identities, ",")));
  while (!in.done()) {
    const auto identity = in.get<std::uint64_t>();
    spans.emplace_back(identity, in.string());
  }
  return spans;
}

std::vector<History::StoredExecution> History::executions_of(std::span<const std::uint64_t> traces) {
  std::vector<StoredExecution> executions;
  if (traces.empty()) return executions;
  ByteReader in = ask(fmt::format(R"(
      SELECT trace_key, root, start_time, end_time, instance_id, route_id, exchange_id, step_ids, step_depths
      FROM span_places WHERE trace_key IN ({}) AND end_time >= {} AND NOT {}
      ORDER BY trace_key, root, start_time, last_place)",
                                  fmt::join(traces, ","), clickhouse::instant(earliest_ - Forest::latest_step),
                                  landing_.in_this_batch()));
  const auto key = [](const StoredExecution& row) { return std::tuple(row.trace, row.root, row.start_time); };
  while (!in.done()) {
    StoredExecution row{.trace = in.get<std::uint64_t>(),
                        .root = in.get<SpanId>(),
                        .start_time = in.get<Millis>(),
                        .end = in.get<Millis>(),
                        .instance = in.string(),
                        .route_id = in.string(),
                        .exchange_id = in.string()};
    if (executions.empty() || key(executions.back()) != key(row)) executions.push_back(std::move(row));
    append_array(in, executions.back().step_ids);
    append_array(in, executions.back().step_depths);
  }
  return executions;
}

}  // namespace wadi::camel::otlp
