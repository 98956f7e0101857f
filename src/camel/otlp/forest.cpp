#include "camel/otlp/forest.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace wadi::camel::otlp {

Forest::Forest(std::size_t spans) {
  nodes_.reserve(spans);
  indexes_.reserve(spans);
}

std::pair<Forest::Index, bool> Forest::add(std::uint64_t trace, const SpanLink& link) {
  nodes_.push_back({.trace = trace, .link = link});
  const auto [entry, is_new] = indexes_.insert(size() - 1);
  if (!is_new) nodes_.pop_back();
  return {*entry, is_new};
}

Forest::Index Forest::find(std::uint64_t trace, SpanId id) const {
  const auto entry = indexes_.find(Id(trace, id));
  return entry == indexes_.end() ? none : *entry;
}

std::vector<Forest::Index> Forest::link() {
  for (Node& node : nodes_) node.first_child = none;
  std::vector<Index> tops;
  for (Index index = 0; index < size(); ++index) {
    Node& node = nodes_[index];
    if (node.link.is_execution() || node.state == State::Repeat) continue;
    const Index parent = find(node.trace, node.link.parent);
    if (parent == none || nodes_[parent].state == State::Repeat) {
      tops.push_back(index);
    } else {
      node.next_sibling = std::exchange(nodes_[parent].first_child, index);
    }
  }
  return tops;
}

void Forest::add_children(Index parent, Position position, std::vector<Branch>& branches) const {
  for (Index child = nodes_[parent].first_child; child != none; child = nodes_[child].next_sibling) {
    branches.push_back({.node = child, .parent = position});
  }
}

void Forest::place(std::vector<Branch>& pending, Millis end, std::uint32_t steps, std::vector<Branch>& placed) {
  const auto put_earliest_last = [&](std::size_t from) {
    std::ranges::sort(std::span(pending).subspan(from), std::greater(), [&](const Branch& branch) {
      return std::tuple(nodes_[branch.node].link.start, nodes_[branch.node].link.end, branch.node);
    });
  };
  put_earliest_last(0);
  while (!pending.empty()) {
    Branch branch = pending.back();
    pending.pop_back();
    Node& node = nodes_[branch.node];
    if (node.link.start_time() > end + latest_step) continue;
    // Its request was answered long ago, so a step that nests too deep is moved to the top and not rejected.
    if (branch.parent.depth == Step::max_depth) branch.parent = {};
    branch.own = {.place = ++steps, .depth = static_cast<std::uint16_t>(branch.parent.depth + 1)};
    node.is_placed = true;
    placed.push_back(branch);
    const std::size_t others = pending.size();
    add_children(branch.node, branch.own, pending);
    put_earliest_last(others);
  }
}

}  // namespace wadi::camel::otlp
