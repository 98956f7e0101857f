#include <span>

#include "camel/ingest/rollups.hpp"
#include "camel/otlp/assembly.hpp"
#include "camel/otlp/rows.hpp"
#include "camel/storage/execution_rows.hpp"

namespace wadi::camel::otlp {
namespace {

using landing::Partitioned;

/// Turns an assembly into rows.
class SpanWriter {
 public:
  SpanWriter(const Landing& landing, const Tables& tables, Assembly& assembly)
      : landing_(landing),
        assembly_(assembly),
        executions_(landing, tables.direct_executions),
        payloads_(landing, tables.step_payloads),
        late_steps_(landing, tables.late_steps),
        places_(landing, tables.span_places),
        loose_(landing, tables.loose_spans),
        rollups_(landing, tables) {}

  void store() {
    for (const Assembly::Tree& tree : assembly_.trees) add_tree(tree);
    add_loose_spans();
    // Payloads go first, so that no step is ever seen without its own.
    payloads_.store();
    executions_.store();
    late_steps_.store();
    places_.store();
    loose_.store();
    rollups_.store();
  }

 private:
  void add_tree(const Assembly::Tree& tree) {
    const auto branches = std::span(assembly_.steps).subspan(tree.first_step, tree.step_count);
    describe(tree, branches);
    const Millis time = tree.key.time;
    const Arrival arrival{landing_, tree.received_at, tree.generation, tree.key.identity};
    if (tree.is_new) {
      executions_.at(time).add(arrival, execution_);
      rollups_.add(execution_, arrival.generation, /*was_running=*/false);
    } else {
      for (const Step& step : execution_.steps) late_steps_.at(time).add(arrival, execution_, step);
      rollups_.add_late_steps(execution_, arrival.generation);
    }
    for (const Step& step : execution_.steps) {
      if (!step.payload.empty()) payloads_.at(time).add(arrival, execution_, step, step.seq);
    }

    const SpanLink& root = tree.root.link;
    SpanPlaceRows& places = places_.at(root.last_time());
    places.begin_row(arrival, execution_, root.last_time(), tree.trace, root.id);
    for (const auto& branch : branches) places.add_step(assembly_.forest[branch.node].link.id, branch.own);
    places.end_row();
  }

  void describe(const Assembly::Tree& tree, std::span<const Forest::Branch> branches) {
    const Span& root = tree.root;
    execution_.start_time = tree.key.time;
    execution_.status = root.status;
    execution_.sender = root.sender;
    execution_.execution_id = {tree.id.data(), tree.id.size()};
    execution_.trace_id = execution_.correlation_id = execution_.execution_id.substr(0, Span::trace_digits);
    execution_.span_id = execution_.execution_id.substr(Span::trace_digits + 1);
    execution_.route_id = root.name;
    execution_.exchange_id = root.exchange_id;
    execution_.duration = root.link.duration();
    execution_.end_time = execution_.duration ? std::optional(tree.key.time + *execution_.duration) : std::nullopt;
    execution_.payload = root.payload;
    execution_.steps.clear();
    for (const auto& branch : branches) {
      const Span span = assembly_.contents[branch.node].span();
      execution_.steps.push_back(
          {.id = span.name,
           .type = span.step_type,
           .payload = span.payload.substr(span.exchange_id == root.exchange_id ? span.exchange_entry_size : 0),
           .seq = branch.own.place,
           .parent = branch.parent.place,
           .offset = span.link.offset_from(tree.key.time),
           .duration = span.link.step_duration(),
           .status = span.status});
    }
  }

  void add_loose_spans() {
    for (Forest::Index index = 0; index < assembly_.forest.size(); ++index) {
      const Forest::Node& node = assembly_.forest[index];
      const bool begins_waiting = node.state == Forest::State::New && !node.is_placed && !node.link.is_execution();
      const bool ends_waiting = node.state == Forest::State::Waiting && node.is_placed;
      if (!begins_waiting && !ends_waiting) continue;
      const auto& [record, received_at, generation] = assembly_.contents[index];
      const Arrival arrival{landing_, received_at, generation, loose_identity(node.trace, node.link.id)};
      loose_.at(node.link.start_time()).add(arrival, record, node.trace, ends_waiting);
    }
  }

  const Landing& landing_;
  Assembly& assembly_;
  Execution execution_;
  Partitioned<ExecutionRows> executions_;
  Partitioned<StepPayloadRows> payloads_;
  Partitioned<LateStepRows> late_steps_;
  Partitioned<SpanPlaceRows> places_;
  Partitioned<LooseSpanRows> loose_;
  Rollups rollups_;
};

}  // namespace
}  // namespace wadi::camel::otlp

namespace wadi::camel {

std::uint64_t SpanFeed::key_of(std::string_view record) const {
  return hash64(record.substr(0, sizeof(otlp::TraceId)));
}

landing::Tally SpanFeed::land(const Landing& shared, Records records) {
  // The batch's JSON executions go to the same tables. Under one name, a replay would take their rows for these.
  const landing::Batch batch{.source = shared.batch.source + id(),
                             .number = shared.batch.number,
                             .first_attempt = shared.batch.first_attempt,
                             .records = {records.back()},
                             .confirm_ownership = shared.batch.confirm_ownership};
  const Landing landing{.engine = shared.engine, .tenant = shared.tenant, .batch = batch};
  otlp::Assembly assembly(landing, *this, records);
  otlp::SpanWriter(landing, tables, assembly).store();
  return assembly.tally;
}

}  // namespace wadi::camel
