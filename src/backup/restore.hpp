#pragma once

#include <functional>

#include "backup/archive.hpp"
#include "backup/snapshot.hpp"

namespace wadi::backup {

/// Throws Fault::Conflict if one of the backup's databases holds anything.
void require_empty_databases(const json::object& manifest, clickhouse::Engine& engine);

/// Where a backup's tables go.
struct Destination {
  clickhouse::Engine& engine;
  /// Gives `Table::shard_key` for a table of the manifest.
  std::function<std::string(const json::value& table)> shard_key;
};

/// Fills those databases and the directory. After a failure, it drops the tables that it made. Returns a line for each
/// view that could not be made, which is no reason to withhold the data.
std::vector<std::string> restore(ArchiveReader& archive, const Destination& destination,
                                 const std::filesystem::path& directory);

struct Copied {
  /// Found alike on both sides, without rows that are about to expire.
  std::int64_t rows = 0;
  std::vector<std::string> view_problems;
};

/// The same for the tables of a snapshot of `origin`, which nothing may write to meanwhile. It fails unless each
/// table then has as many rows as its original.
Copied copy_tables(const Snapshot& snapshot, clickhouse::Engine& origin, const Destination& destination);

}  // namespace wadi::backup
