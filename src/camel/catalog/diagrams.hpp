#pragma once

#include "clickhouse/engine.hpp"

namespace wadi::camel {

/// The content hash of the diagram that an execution ran by, or null.
json::value diagram_in_use(clickhouse::Engine& engine, const json::value& execution, Millis received_at);

}  // namespace wadi::camel
