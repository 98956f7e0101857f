#pragma once

#include "camel/scope.hpp"
#include "clickhouse/engine.hpp"

namespace wadi::camel {

/// A page of log lines, newest first.
json::object search_logs(clickhouse::Engine& engine, const Arguments& arguments);

/// A page of the lines that an execution's exchange or trace logged in its application, oldest first.
json::object logs_of(clickhouse::Engine& engine, const json::value& execution, const Arguments& arguments);

}  // namespace wadi::camel
