#pragma once

#include "cdc/debezium/event.hpp"
#include "cdc/mirror/state.hpp"

namespace wadi::cdc {

/// An event's place in its source's log, from the `named` fields of its source block or else from those that
/// PostgreSQL, MySQL and SQL Server have. Nothing if it tells none. `high` is the latest so far.
std::optional<Position> position_of(const Event& event, const std::vector<std::string>& named, const Position& high);

/// The version of a change at `position`. A binlog that begins lower after a failover raises the generation.
Version version_of(const Event& event, const Position& position, Progress& progress);

}  // namespace wadi::cdc
