#include "camel/otlp/stored_steps.hpp"

#include <array>

#include "camel/otlp/forest.hpp"
#include "camel/scope.hpp"

namespace wadi::camel::otlp {
namespace {

void append(json::value& execution, const Step& step) {
  json::array& texts = execution.at("stepTexts").as_array();
  const std::string_view status = step.status == Status::Failed ? "FAILED" : "COMPLETED";
  for (auto* column = texts.begin(); const std::string_view text : {step.id, step.type, status}) {
    (column++)->as_array().emplace_back(text);
  }
  json::array& numbers = execution.at("stepNumbers").as_array();
  for (auto* column = numbers.begin(); const auto number : std::array<std::int64_t, 5>{
                                           step.seq, step.parent, step.iteration, step.offset, step.duration}) {
    (column++)->as_array().emplace_back(number);
  }
}

std::string ask(clickhouse::Engine& engine, std::string sql) {
  return engine.execute(clickhouse::Role::Reader, {std::move(sql)}, "RowBinary");
}

}  // namespace

bool is_trace_id(std::string_view text) {
  return text.size() == Span::trace_digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool add_late_steps(clickhouse::Engine& engine, json::value& execution, std::string_view key_condition) {
  const std::string id = text_of(execution.at("executionId"));
  if (id.size() != sizeof(Span::ExecutionId) || !is_trace_id(id.substr(0, Span::trace_digits))) return false;
  const std::string rows = ask(engine, fmt::format(R"(
      SELECT processor_id, processor_type, place, parent, step_offset, step_duration, status
      FROM late_steps WHERE {} ORDER BY place)",
                                                   key_condition));
  for (ByteReader in(rows); !in.done();) {
    append(execution, {.id = in.string(),
                       .type = in.string(),
                       .seq = in.get<std::uint32_t>(),
                       .parent = in.get<std::uint32_t>(),
                       .offset = in.get<std::int32_t>(),
                       .duration = in.get<std::uint32_t>(),
                       .status = in.get<Status>()});
  }
  return !rows.empty();
}

std::string add_loose_steps(clickhouse::Engine& engine, json::value& execution) {
  const Place key = place_of(execution);
  const auto start_time = static_cast<Millis>(key.front());
  const std::string waiting = fmt::format(
      "loose_spans FINAL WHERE NOT joined AND start_time >= {} AND trace_key = {} AND trace_id = {}",
      clickhouse::instant(start_time), key.back(), clickhouse::quote_string(text_of(execution.at("traceId"))));
  const std::string rows =
      ask(engine, "SELECT span, parent, start_nanos, end_nanos, processor_id, processor_type, failed FROM " + waiting);
  Forest forest(0);
  std::vector<Step> steps;
  for (ByteReader in(rows); !in.done();) {
    const auto link = in.get<SpanLink>();
    const Step step{.id = in.string(),
                    .type = in.string(),
                    .offset = link.offset_from(start_time),
                    .duration = link.step_duration(),
                    .status = in.get<bool>() ? Status::Failed : Status::Completed};
    if (forest.add(0, link).second) steps.push_back(step);
  }

  std::vector<Forest::Branch> pending;
  std::vector<Forest::Branch> placed;
  for (const Forest::Index top : forest.link()) pending.push_back({.node = top});
  forest.place(pending, end_of_time, 0, placed);
  execution.at("stepTexts").at(0).as_array().clear();
  std::vector<SpanId> ids;
  for (const auto& branch : placed) {
    steps[branch.node].seq = branch.own.place;
    steps[branch.node].parent = branch.parent.place;
    append(execution, steps[branch.node]);
    ids.push_back(forest[branch.node].link.id);
  }
  return fmt::format("(SELECT *, indexOf(CAST('[{}]', 'Array(UInt64)'), span) AS place FROM {}) WHERE place > 0",
                     fmt::join(ids, ","), waiting);
}

}  // namespace wadi::camel::otlp
