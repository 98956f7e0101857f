#pragma once

#include "base/json.hpp"
#include "clickhouse/engine.hpp"

// For the detail view: the steps of an execution that do not ride in its row. Both functions add them to its
// `stepTexts` and `stepNumbers`.
namespace wadi::camel::otlp {

/// Whether a text has the form of a trace's id, which is also that of the trace's incomplete executions.
bool is_trace_id(std::string_view text);

/// Adds the steps that came after the execution, if it was made of spans. Says whether there were any.
bool add_late_steps(clickhouse::Engine& engine, json::value& execution, std::string_view key_condition);

/// Adds the waiting spans of an incomplete execution. Returns the FROM and WHERE of their payloads, which have a
/// `place`.
std::string add_loose_steps(clickhouse::Engine& engine, json::value& execution);

}  // namespace wadi::camel::otlp
