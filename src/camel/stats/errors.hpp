#pragma once

#include "camel/stats/rollup_reader.hpp"

namespace wadi::camel {

std::int64_t count_error_types(clickhouse::Engine& engine, const Selection& selection, const Window& window);

/// The commonest errors of executions or of steps, each with how fast it occurs now.
json::value top_errors(clickhouse::Engine& engine, const Arguments& arguments);

}  // namespace wadi::camel
