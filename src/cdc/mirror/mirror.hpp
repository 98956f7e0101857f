#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "cdc/mirror/table.hpp"
#include "landing/intake.hpp"
#include "landing/record_buffer.hpp"

namespace wadi::cdc {

/// What all mirrors of a process share.
class Landing {
 public:
  struct Hooks {
    /// Throws if storing would fill the disk.
    std::function<void()> require_room;
    std::function<void(landing::Feed&, const landing::Batch&)> store_rejects;
  };

  Landing(clickhouse::Engine& engine, landing::Intake& intake, std::string tenant, Hooks hooks);

  [[nodiscard]] landing::Tally tally() const;
  void require_room() const { hooks_.require_room(); }

  clickhouse::Engine& engine;
  landing::Intake& intake;
  const std::string tenant;

 private:
  friend class Mirror;

  /// Changes go to their tables directly. Only rejects take the way of other records.
  struct RejectFeed final : landing::Feed {
    RejectFeed() : Feed(12, "cdc") {}
    landing::Tally land(const landing::Landing& /*landing*/, std::span<const landing::Record> /*records*/) override {
      return {};
    }
  };

  RejectFeed feed_;
  Hooks hooks_;
  mutable std::mutex mutex_;
  landing::Tally tally_;
};

/// Whose tables a mirror holds, and where.
struct Target : Listing {
  /// A connector's name. Imports have the database's after a slash.
  std::string owner;
  /// Tables of these schemas keep their bare names.
  std::set<std::string> default_schemas;

  [[nodiscard]] std::string view_name(const TableName& table) const {
    return table.schema.empty() || default_schemas.contains(table.schema) ? table.name
                                                                          : table.schema + "_" + table.name;
  }
};

/// The copies of one source's tables, for one thread. After any failure of ClickHouse it must be discarded: a new one
/// goes on from what was stored, and the source replays the rest.
class Mirror {
 public:
  Mirror(Landing& landing, Target target);

  [[nodiscard]] clickhouse::Engine& engine() const { return landing_.engine; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] std::map<TableName, MirrorTable>& tables() { return tables_; }
  [[nodiscard]] const std::map<std::string, Bookmark>& bookmarks() const { return bookmarks_; }

  /// It does not exist in ClickHouse until it has a layout.
  MirrorTable& table(const TableName& name);

  /// Each flush stores it if it has changed, so it must never be past the changes applied so far.
  Bookmark& bookmark(const std::string& name) { return bookmarks_[name]; }

  /// Finishes what a crash interrupted. Only the mirror that writes may call it.
  void recover();

  /// The tables whose rows come from a topic.
  std::vector<MirrorTable*> tables_of(std::string_view topic);

  void reject(const landing::Reject& reject);
  /// Counts an event that changes nothing: a replay, or a tombstone after its delete.
  void skip() { ++tally_.duplicate; }
  /// Counts an event of a halted table.
  void drop() { ++tally_.rejected; }

  /// When the oldest thing that waits came; 0 if nothing does.
  [[nodiscard]] Millis waiting_since() const { return waiting_since_; }
  /// Behind a backlog, changes wait for longer: large parts spare ClickHouse merges.
  [[nodiscard]] bool is_due(Millis flush_interval, bool is_behind) const;
  [[nodiscard]] bool is_full() const { return weight_ >= max_weight; }

  /// Stores the rows, then the rejects, then the state.
  void flush();

  [[nodiscard]] std::uint64_t unflushed() const { return tally_.stored + tally_.rejected; }
  /// When the latest change that this mirror has stored was committed at its source; 0 before the first.
  [[nodiscard]] Millis newest_stored_change() const { return newest_stored_change_; }

  /// What has become of this mirror's events, as of the last flush.
  [[nodiscard]] const landing::Tally& tally() const { return flushed_; }

  [[nodiscard]] std::string masked(std::string_view text) const;

 private:
  friend class MirrorTable;

  /// A flush takes a few times this much memory.
  static constexpr std::size_t max_weight = 32 << 20;

  void start_afresh(bool has_changed_mode);
  void count_change(std::size_t weight) {
    ++tally_.stored;
    add_weight(weight);
  }
  void add_weight(std::size_t weight) {
    weight_ += weight;
    if (waiting_since_ == 0) waiting_since_ = now();
  }

  Landing& landing_;
  const Target target_;
  std::map<TableName, MirrorTable> tables_;
  std::map<std::string, Bookmark> bookmarks_;
  std::map<std::string, Bookmark> stored_bookmarks_;
  std::vector<MirrorTable*> edited_;
  landing::RecordBuffer rejects_;
  std::size_t weight_ = 0;
  Millis waiting_since_ = 0;
  Millis newest_stored_change_ = 0;
  landing::Tally tally_;
  landing::Tally flushed_;
};

}  // namespace wadi::cdc
