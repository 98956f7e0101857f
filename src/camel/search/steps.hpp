#pragma once

#include "camel/scope.hpp"
#include "clickhouse/engine.hpp"

namespace wadi::camel {

/// What a search must select for `add_steps`.
inline constexpr std::string_view step_columns =
    ", finished, [`steps.id`, `steps.type`, CAST(`steps.status`, 'Array(String)')] AS stepTexts"
    ", CAST([`steps.seq`, `steps.parent`, `steps.iteration`, `steps.offset`, `steps.duration`], 'Array(Array(Int64))')"
    " AS stepNumbers";

/// What an execution or a step carries, beyond what a summary has.
inline constexpr std::string_view payload_columns =
    ", nullIf(error_stack_trace, '') AS errorStackTrace, nullIf(input_body, '') AS inputBody"
    ", nullIf(output_body, '') AS outputBody, input_headers AS inputHeaders, output_headers AS outputHeaders";

/// Replaces those columns of an execution with one page of its step tree, and with totals over all its steps.
void add_steps(clickhouse::Engine& engine, json::value& execution, const Arguments& arguments);

}  // namespace wadi::camel
