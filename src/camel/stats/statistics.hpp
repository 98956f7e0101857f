#pragma once

#include "camel/stats/rollup_reader.hpp"

// The answers of the statistics endpoints; api_types.yaml gives their shapes.
namespace wadi::camel {

json::value overview(RollupReader& rollups, Thresholds& thresholds, const Arguments& arguments);
json::value timeseries(RollupReader& rollups, const Arguments& arguments);
json::value timeseries_by(RollupReader& rollups, const std::string& column, const Arguments& arguments);
json::value compliance(RollupReader& rollups, Thresholds& thresholds, const Arguments& arguments);
json::value punchcard(RollupReader& rollups, const Arguments& arguments);
json::value route_metrics(RollupReader& rollups, Thresholds& thresholds, const Arguments& arguments);
json::value step_metrics(RollupReader& rollups, const Arguments& arguments);

}  // namespace wadi::camel
