#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <vector>

#include "camel/otlp/span.hpp"

namespace wadi::camel::otlp {

/// Joins spans to their executions, by their links alone.
class Forest {
 public:
  using Index = std::uint32_t;
  static constexpr Index none = std::numeric_limits<Index>::max();

  /// A step that starts longer than this after its execution's end is not joined to it, which bounds the search.
  static constexpr Millis latest_step = day_ms;

  enum class State : std::uint8_t {
    New,
    /// An earlier batch stored it as loose.
    Waiting,
    /// An earlier batch stored it in an execution.
    Repeat,
  };

  struct Node {
    std::uint64_t trace = 0;
    SpanLink link;
    State state = State::New;
    bool is_placed = false;
    Index first_child = none;
    Index next_sibling = none;
  };

  /// A span's position in an execution. Place 0, at depth 0, is the execution itself.
  struct Position {
    std::uint32_t place = 0;
    std::uint16_t depth = 0;
  };

  /// A step that is to be placed below `parent`; and afterwards, where it is.
  struct Branch {
    Index node = none;
    Position parent;
    Position own;
  };

  explicit Forest(std::size_t spans);
  Forest(const Forest&) = delete;
  Forest& operator=(const Forest&) = delete;

  /// The span's node, and whether that is new.
  std::pair<Index, bool> add(std::uint64_t trace, const SpanLink& link);
  [[nodiscard]] Index find(std::uint64_t trace, SpanId id) const;

  Node& operator[](Index index) { return nodes_[index]; }
  [[nodiscard]] Index size() const { return static_cast<Index>(nodes_.size()); }

  /// Links each step to its parent, and gives those whose parent is absent or a repeat. Call it again after a change.
  std::vector<Index> link();

  /// The children of a node, as branches below `position`.
  void add_children(Index parent, Position position, std::vector<Branch>& branches) const;

  /// Places the `pending` branches and all below them in an execution that ends at `end` and has `steps` already.
  /// Appends them to `placed` depth first, with siblings in the order of their starts.
  void place(std::vector<Branch>& pending, Millis end, std::uint32_t steps, std::vector<Branch>& placed);

 private:
  using Id = std::pair<std::uint64_t, SpanId>;

  /// Hashes and compares nodes through their indexes. A set of those alone is small enough to stay in the cache.
  struct ById {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the container looks for this name
    const std::vector<Node>* nodes;

    [[nodiscard]] static Id id(const Id& given) { return given; }
    [[nodiscard]] Id id(Index index) const { return {(*nodes)[index].trace, (*nodes)[index].link.id}; }
    std::size_t operator()(const auto& node) const { return absl::HashOf(id(node)); }
    bool operator()(const auto& left, const auto& right) const { return id(left) == id(right); }
  };

  std::vector<Node> nodes_;
  absl::flat_hash_set<Index, ById, ById> indexes_{0, ById{&nodes_}, ById{&nodes_}};
};

}  // namespace wadi::camel::otlp
