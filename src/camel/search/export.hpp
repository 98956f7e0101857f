#pragma once

#include "clickhouse/engine.hpp"
#include "http/message.hpp"

namespace wadi::camel {

/// Streams every match of a search as CSV or JSON lines, a page at a time.
http::Response export_executions(clickhouse::Engine& engine, const http::Arguments& arguments);

}  // namespace wadi::camel
