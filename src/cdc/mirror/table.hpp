#pragma once

#include "cdc/mirror/changes.hpp"

namespace wadi::cdc {

class Mirror;

/// The copy of one source table. What changes its structure first stores all that waits in its Mirror.
class MirrorTable {
 public:
  MirrorTable(Mirror& mirror, Definition definition, Progress progress);
  MirrorTable(const MirrorTable&) = delete;
  MirrorTable& operator=(const MirrorTable&) = delete;

  [[nodiscard]] const TableName& source() const { return definition_.source; }
  [[nodiscard]] const Layout& layout() const { return definition_.layout; }
  [[nodiscard]] const Storage& storage() const { return storage_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const std::string& view() const { return definition_.view; }
  [[nodiscard]] bool exists() const { return definition_.copy > 0; }
  /// Whether the view shows an older copy than the one that takes the changes.
  [[nodiscard]] bool is_reloading() const { return definition_.shown_copy != definition_.copy; }
  [[nodiscard]] bool follows_delete(const Version& version) const { return changes_.follows_delete(version); }

  /// The progress, to be changed. The next flush stores it.
  Progress& edit();

  /// Adds a change, widening a column if a value needs it. A landing::Rejection leaves the table as it was.
  void apply(const Version& version, const Image* before, const Image* after, Millis committed_at);

  /// Adds a row of a snapshot. Every change of this generation wins against it. `ordinal` differs from row to row.
  void load(const Image& row, std::uint64_t ordinal);

  /// Begins to store the loaded rows, while more are read.
  void store_loaded();

  /// Takes on the source's layout, creating the table if need be. Marks or halts it if its rows may not match that.
  void follow(Layout source);

  void truncate(const Version& version);

  /// Begins an empty copy in a new generation. The view goes on showing the old one, if any, until `finish_load`.
  void begin_load(Layout source, std::int64_t resync_offset = -1);
  void finish_load();
  /// Replaces its rows with none.
  void load_nothing();

  /// Its rows may differ from the source's from now on. The first reason stands until it is loaded again.
  void doubt(std::string_view reason);
  void halt(std::string_view reason);

 private:
  friend class Mirror;

  void add(const Version& version, const Image* before, const Image* after);
  void widen(const Misfit& misfit);
  void change_layout(Layout layout);
  /// Stores the definition, then makes ClickHouse match it.
  void publish();
  void recover(bool has_storage);
  void store_rows();
  void save_to(StateUpdate& update);

  Mirror& mirror_;
  Definition definition_;
  Progress progress_;
  Storage storage_;
  Changes changes_{definition_.layout};
  bool is_edited_ = false;
  bool is_redefined_ = false;
  bool has_new_change_ = false;
};

}  // namespace wadi::cdc
