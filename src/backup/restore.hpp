#pragma once

#include "backup/archive.hpp"
#include "clickhouse/engine.hpp"

namespace wadi::backup {

/// Throws Fault::Conflict if one of the backup's databases holds anything.
void require_empty_databases(const json::object& manifest, clickhouse::Engine& engine);

/// Fills those databases and the directory. After a failure, it drops the tables that it made. Returns a line for each
/// view that could not be made, which is no reason to withhold the data.
std::vector<std::string> restore(ArchiveReader& archive, clickhouse::Engine& engine,
                                 const std::filesystem::path& directory);

}  // namespace wadi::backup
