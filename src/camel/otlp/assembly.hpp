#pragma once

#include "camel/ingest/feeds.hpp"
#include "camel/otlp/history.hpp"

namespace wadi::camel::otlp {

/// A batch's spans, joined to one another and to what earlier batches stored. A trace that is whole in the batch needs
/// no look-up of its own.
struct Assembly {
  /// What a node of the forest holds. A waiting span has no content until it is placed.
  struct Content {
    std::string_view record;
    Millis received_at = 0;
    Millis generation = 0;

    [[nodiscard]] Span span() const { return Span::decode(record); }
  };

  /// An execution, and the steps that this batch gives it.
  struct Tree {
    landing::Key key;
    Span::ExecutionId id{};
    /// Its own span; or, if it was stored before, as much of that as is still needed.
    Span root;
    Millis received_at = 0;
    Millis generation = 0;
    std::uint64_t trace = 0;
    bool is_new = true;
    /// A range of `steps`.
    std::size_t first_step = 0;
    std::size_t step_count = 0;
  };

  Assembly(const Landing& landing, const OwnedFeed& feed, Records records);

  Forest forest;
  std::vector<Content> contents;
  /// In the order of their keys.
  std::vector<Tree> trees;
  std::vector<Forest::Branch> steps;
  landing::Tally tally;

 private:
  using StoredExecutions = std::vector<History::StoredExecution>;

  void add_new_trees(const Landing& landing, const Tables& tables);
  void add_waiting(History& history);
  StoredExecutions find_executions(History& history, std::span<const Forest::Index> tops);
  void add_late_trees(const StoredExecutions& executions);
  void load_placed(History& history);
  Tree& add_tree(const Span& root, const Content& arrival, std::uint64_t trace);
  void place(Tree& tree, std::vector<Forest::Branch>& pending, std::size_t earlier_steps);

  std::optional<History> history_;
  /// For a trace that has waiting spans, a node that came with this batch.
  absl::flat_hash_map<std::uint64_t, Forest::Index> arrival_by_trace_;
};

}  // namespace wadi::camel::otlp
