#include "camel/otlp/assembly.hpp"

#include <algorithm>
#include <span>

namespace wadi::camel::otlp {

using Index = Forest::Index;
using State = Forest::State;

Assembly::Assembly(const Landing& landing, const OwnedFeed& feed, Records records) : forest(records.size()) {
  contents.reserve(records.size());
  Millis earliest = end_of_time;
  for (const landing::Record& record : records) {
    const Span span = Span::decode(record.bytes);
    const auto generation = feed.dismissals.generation(span.sender, record.received_at);
    if (!generation) {
      ++tally.rejected;
    } else if (forest.add(span.trace_key(*generation), span.link).second) {
      contents.push_back({.record = record.bytes, .received_at = record.received_at, .generation = *generation});
      earliest = std::min(earliest, span.link.start_time());
    }
  }

  History& history = history_.emplace(landing, earliest);
  add_new_trees(landing, feed.tables);
  add_waiting(history);
  const StoredExecutions stored = find_executions(history, forest.link());
  if (!stored.empty()) add_late_trees(stored);
  std::vector<Forest::Branch> pending;
  for (Tree& tree : trees) {
    if (!tree.is_new) continue;
    forest.add_children(forest.find(tree.trace, tree.root.link.id), {}, pending);
    place(tree, pending, 0);
  }
  load_placed(history);
  std::ranges::sort(trees, {}, &Tree::key);

  for (Index index = 0; index < forest.size(); ++index) tally.stored += forest[index].state == State::New ? 1 : 0;
  tally.duplicate = records.size() - tally.rejected - tally.stored;
}

Assembly::Tree& Assembly::add_tree(const Span& root, const Content& arrival, std::uint64_t trace) {
  Tree& tree = trees.emplace_back(Tree{.id = root.execution_id(),
                                       .root = root,
                                       .received_at = arrival.received_at,
                                       .generation = arrival.generation,
                                       .trace = trace});
  const ExecutionHead head{.sender = root.sender, .execution_id = {tree.id.data(), tree.id.size()}};
  tree.key = {.time = root.link.start_time(), .identity = head.identity(arrival.generation)};
  return tree;
}

void Assembly::add_new_trees(const Landing& landing, const Tables& tables) {
  std::vector<landing::KeyedRecord> keyed;
  for (Index index = 0; index < forest.size(); ++index) {
    if (!forest[index].link.is_execution()) continue;
    keyed.push_back({add_tree(contents[index].span(), contents[index], forest[index].trace).key, index});
  }
  std::ranges::sort(keyed);
  const auto stored = find_stored(landing, tables.direct_executions, keyed, "NOT " + landing.in_this_batch());
  for (const auto& [key, index] : keyed) {
    if (std::ranges::binary_search(stored, key)) forest[index].state = State::Repeat;
  }
  std::erase_if(trees, [&](const Tree& tree) { return std::ranges::binary_search(stored, tree.key); });
}

void Assembly::add_waiting(History& history) {
  const auto links = history.loose_links();
  if (links.empty()) return;
  for (const auto& loose : links) arrival_by_trace_.emplace(loose.trace, Forest::none);
  for (Index index = 0; index < forest.size(); ++index) {
    if (arrival_by_trace_.contains(forest[index].trace)) arrival_by_trace_[forest[index].trace] = index;
  }
  for (const auto& [trace, link] : links) {
    if (arrival_by_trace_.at(trace) == Forest::none) continue;
    // If it has come again, the first version stands.
    Forest::Node& node = forest[forest.add(trace, link).first];
    if (!node.link.is_execution()) node = {.trace = trace, .link = link, .state = State::Waiting};
  }
  contents.resize(forest.size());
}

Assembly::StoredExecutions Assembly::find_executions(History& history, std::span<const Index> tops) {
  std::vector<std::uint64_t> traces;
  for (const Index top : tops) {
    if (forest[top].state == State::New) traces.push_back(forest[top].trace);
  }
  std::ranges::sort(traces);
  traces.erase(std::ranges::unique(traces).begin(), traces.end());
  return history.executions_of(traces);
}

void Assembly::add_late_trees(const StoredExecutions& executions) {
  absl::flat_hash_map<std::pair<std::uint64_t, SpanId>, std::pair<std::size_t, Forest::Position>> positions;
  for (std::size_t number = 0; number < executions.size(); ++number) {
    const auto& execution = executions[number];
    positions[{execution.trace, execution.root}] = {number, {}};
    for (std::uint32_t place = 1; const SpanId id : execution.step_ids) {
      positions[{execution.trace, id}] = {number, {.place = place, .depth = execution.step_depths.at(place - 1)}};
      ++place;
      const Index again = forest.find(execution.trace, id);
      if (again != Forest::none && !forest[again].link.is_execution()) forest[again].state = State::Repeat;
    }
  }

  std::vector<std::vector<Forest::Branch>> pending(executions.size());
  for (const Index top : forest.link()) {
    const auto parent = positions.find({forest[top].trace, forest[top].link.parent});
    if (parent == positions.end() || forest[top].state != State::New) continue;
    pending[parent->second.first].push_back({.node = top, .parent = parent->second.second});
  }
  for (std::size_t number = 0; number < executions.size(); ++number) {
    if (pending[number].empty()) continue;
    const auto& execution = executions[number];
    const Content& arrival = contents[pending[number].front().node];
    Span root = arrival.span();
    root.link = {.id = execution.root, .start = nanos_of(execution.start_time), .end = nanos_of(execution.end)};
    root.sender.instance = execution.instance;
    root.name = execution.route_id;
    root.exchange_id = execution.exchange_id;
    Tree& tree = add_tree(root, arrival, execution.trace);
    tree.is_new = false;
    place(tree, pending[number], execution.step_ids.size());
    if (tree.step_count == 0) trees.pop_back();
  }
}

void Assembly::place(Tree& tree, std::vector<Forest::Branch>& pending, std::size_t earlier_steps) {
  tree.first_step = steps.size();
  forest.place(pending, tree.root.link.last_time(), static_cast<std::uint32_t>(earlier_steps), steps);
  tree.step_count = steps.size() - tree.first_step;
}

void Assembly::load_placed(History& history) {
  absl::flat_hash_map<std::uint64_t, Index> wanted;
  std::vector<std::uint64_t> identities;
  for (const auto& step : steps) {
    const Forest::Node& node = forest[step.node];
    if (node.state != State::Waiting) continue;
    wanted[identities.emplace_back(loose_identity(node.trace, node.link.id))] = step.node;
  }
  for (const auto& [identity, record] : history.loose_records(identities)) {
    const auto entry = wanted.extract(identity);
    if (entry.empty()) continue;
    const Content& arrival = contents[arrival_by_trace_.at(forest[entry.mapped()].trace)];
    contents[entry.mapped()] = {.record = record, .received_at = arrival.received_at, .generation = arrival.generation};
  }
  if (!wanted.empty()) fail(Fault::Unavailable, "waiting spans were deleted or joined while they were being read");
}

}  // namespace wadi::camel::otlp
