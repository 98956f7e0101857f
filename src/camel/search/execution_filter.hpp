#pragma once

#include "camel/scope.hpp"
#include "camel/search/text_filter.hpp"

namespace wadi::camel {

/// A search request as SQL, with its values bound in `query`.
struct ExecutionFilter {
  static ExecutionFilter from(const Arguments& arguments);

  /// Holds if it does for the execution, or for one of its steps.
  struct OwnOrStep {
    std::string own;
    std::string step;
    bool is_indexed = false;
    /// False once it is known that no step matches.
    bool in_steps = true;
  };

  Query query;
  Order order;
  std::optional<Millis> from_time;
  std::optional<Millis> to_time;
  /// Holds for the execution's row and for its steps' alike.
  Conditions shared;
  Conditions own;
  std::vector<OwnOrStep> own_or_step;
  /// The first one, whose match is shown.
  std::optional<TextFilter> text;
  /// Whether an id leaves few matches, wherever they are.
  bool is_look_up = false;
  /// Finding these takes a query of their own, so it is made only for their status or a trace's id.
  bool with_incomplete = false;
};

/// Holds for the rows of an execution table that are abandoned.
inline constexpr std::string_view is_abandoned_sql =
    "(finished = 0 AND (start_time, identity) IN (SELECT start_time, identity FROM abandoned_executions))";

}  // namespace wadi::camel
