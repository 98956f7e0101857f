#include "camel/catalog/dismissals.hpp"

#include "camel/storage/small_rows.hpp"
#include "clickhouse/cluster.hpp"

namespace wadi::camel {

using clickhouse::Role;

std::map<Owner, Millis> Dismissals::read_markers(std::string_view having) const {
  std::map<Owner, Millis> markers;
  for (const auto& row : engine_.rows({fmt::format(R"(
           SELECT environment, application_id, toUnixTimestamp64Milli(max(server_received_at)) AS marker
           FROM dismissals GROUP BY environment, application_id HAVING {})",
                                                   having)},
                                      Role::Writer)) {
    markers[{text_of(row.at("environment")), text_of(row.at("application_id"))}] = integer_of(row.at("marker"));
  }
  return markers;
}

void Dismissals::refresh() {
  auto markers = read_markers("1");
  const std::scoped_lock lock(mutex_);
  for (const auto& [owner, marker] : markers) {
    if (has_refreshed_ && markers_[owner] != marker && own_markers_[owner] != marker) pending_[owner] = marker;
  }
  markers_ = std::move(markers);
  has_refreshed_ = true;
}

void Dismissals::find_unfinished() {
  auto markers = read_markers("NOT argMax(purged, (server_received_at, purged))");
  const std::scoped_lock lock(mutex_);
  pending_.merge(markers);
}

std::optional<Millis> Dismissals::marked_generation(const Sender& sender, Millis received_at) const {
  const auto found = markers_.find({std::string(sender.environment), std::string(sender.application)});
  if (found == markers_.end()) return 0;
  return received_at > found->second ? std::optional(found->second) : std::nullopt;
}

Millis Dismissals::mark(const Owner& owner) {
  const Millis marker = now();
  {
    const std::scoped_lock lock(mutex_);
    own_markers_[owner] = marker;
  }
  try {
    store(owner, marker, /*purged=*/false);
  } catch (const Error&) {
    // It may be stored all the same; then `refresh` must have it purged.
    const std::scoped_lock lock(mutex_);
    own_markers_.erase(owner);
    throw;
  }
  return marker;
}

void Dismissals::purge(const Owner& owner, Millis marker) try {
  const std::string application = "application_id = " + clickhouse::quote_string(owner.application);
  const std::string owned = application + " AND environment = " + clickhouse::quote_string(owner.environment);
  const std::string earlier = "server_received_at <= " + clickhouse::instant(marker);
  for (const clickhouse::Server& shard : shards_of(engine_)) {
    const auto remove = [&](const clickhouse::Table& table, const std::string& condition) {
      // Deleting rewrites a mask in every part, so it is worth asking first.
      const std::string rows = fmt::format("FROM {} WHERE {}", shard.rows_table(table.sql_name()), condition);
      if (!shard.engine.rows({"SELECT 1 " + rows + " LIMIT 1"}, Role::Writer).empty())
        shard.engine.run({"DELETE " + rows});
    };
    for (const auto* table : tables_.owned()) remove(*table, fmt::format("{} AND generation < {}", owned, marker));
    remove(tables_.rejects, fmt::format("{} AND {}", owned, earlier));
    remove(tables_.sla_thresholds, fmt::format("{} AND {}", owned, earlier));
    remove(tables_.diagram_definitions, fmt::format("{} AND content_hash NOT IN (SELECT content_hash FROM {})", earlier,
                                                    shard.rows_table(tables_.diagram_uses.sql_name())));
  }
  store(owner, marker, /*purged=*/true);
} catch (const Error&) {
  const std::scoped_lock lock(mutex_);
  pending_.try_emplace(owner, marker);
  throw;
}

void Dismissals::purge_pending() {
  while (true) {
    std::unique_lock lock(mutex_);
    if (pending_.empty()) return;
    const auto next = pending_.extract(pending_.begin());
    lock.unlock();
    purge(next.key(), next.mapped());
  }
}

void Dismissals::store(const Owner& owner, Millis marker, bool purged) {
  DismissalRows rows;
  rows.begin_row(tenant_, owner, marker);
  rows.purged.add(purged ? 1 : 0);
  rows.insert_into(engine_, {.table = tables_.dismissals.sql_name()});
}

}  // namespace wadi::camel
