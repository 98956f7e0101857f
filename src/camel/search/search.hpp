#pragma once

#include <span>

#include "camel/search/execution_filter.hpp"
#include "clickhouse/engine.hpp"

namespace wadi::camel {

/// A page of execution summaries, with `extra_columns` beside their usual ones.
Page search_executions(clickhouse::Engine& engine, ExecutionFilter filter, const PageRequest& request,
                       std::string_view extra_columns = {});

/// Holds for the rows, of any table keyed like the executions, that belong to these rows of a page.
std::string keys_condition(std::span<const json::value* const> rows);

/// The attribute keys, or with `key` its values, that recent executions have; the commonest first.
json::array suggest_attributes(clickhouse::Engine& engine, const Arguments& arguments,
                               const std::optional<std::string>& key);

}  // namespace wadi::camel
