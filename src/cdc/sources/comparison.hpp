#pragma once

#include "cdc/sources/scan.hpp"

namespace wadi::cdc {

/// Waits until the copy has what the source had when it was called. The rounds of one comparison count from 0.
using CatchUp = std::function<void(int round)>;

/// Compares a table with its copy while both change, and gives the API's VerifiedTable without its name.
///
/// Checksums over ranges of the keys' hashes find the ranges that differ, and these are compared key by key. A key is
/// cleared as soon as its copy matches what the source has held at some moment. It is reported once both sides have
/// stayed as they are, and different, through rounds in each of which the copy has caught up.
json::object compare(clickhouse::Engine& engine, const MirrorTable& table, Scan& scan, const CatchUp& catch_up);

}  // namespace wadi::cdc
