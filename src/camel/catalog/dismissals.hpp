#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "camel/owner.hpp"
#include "camel/storage/tables.hpp"

namespace wadi::camel {

/// Markers that say: this application's data, as received up to this instant, is gone.
///
/// Writers drop such records, and stamp later rows with the marker as their generation. So deleting the older
/// generations is safe at any time, as often as it takes, and never touches what was sent afterwards.
class Dismissals {
 public:
  Dismissals(clickhouse::Engine& engine, const Tables& tables, std::string tenant)
      : engine_(engine), tables_(tables), tenant_(std::move(tenant)) {}

  /// For the writer's thread: reads the markers, another server's included.
  void refresh();

  /// For the writer's thread: the generation of a record, or nothing if the record is dismissed.
  [[nodiscard]] std::optional<Millis> generation(const Sender& sender, Millis received_at) const {
    return markers_.empty() ? 0 : marked_generation(sender, received_at);
  }

  /// Stores a marker, and returns it. Purge it once the writer has seen it.
  Millis mark(const Owner& owner);
  void purge(const Owner& owner, Millis marker);

  /// Makes the purges that a crash cut short pending.
  void find_unfinished();

  /// Also pending are purges that failed, and those that another server may have run before this one's last batch.
  void purge_pending();

 private:
  [[nodiscard]] std::map<Owner, Millis> read_markers(std::string_view having) const;
  [[nodiscard]] std::optional<Millis> marked_generation(const Sender& sender, Millis received_at) const;
  void store(const Owner& owner, Millis marker, bool purged);

  clickhouse::Engine& engine_;
  const Tables& tables_;
  std::string tenant_;
  std::map<Owner, Millis> markers_;
  bool has_refreshed_ = false;

  std::mutex mutex_;
  std::map<Owner, Millis> own_markers_;
  std::map<Owner, Millis> pending_;
};

}  // namespace wadi::camel
