#pragma once

#include "cdc/connector/pipeline.hpp"

namespace wadi::cdc::postgres {

/// Reads a PostgreSQL connector's slot without Kafka. A key of its file that would not be honoured is a Fault::Invalid.
std::unique_ptr<Pipeline> make_direct_pipeline(const Assignment& assignment);

/// The bookmark of a connector's slot. An error in it has stopped the connector until a resync.
inline const std::string slot_bookmark = "(slot)";

}  // namespace wadi::cdc::postgres
