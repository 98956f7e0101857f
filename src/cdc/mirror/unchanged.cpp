#include <absl/container/flat_hash_map.h>

#include <deque>

#include "cdc/mirror/changes.hpp"

// PostgreSQL leaves a large value out of its log when an update does not change it.

namespace wadi::cdc {
namespace {

class Completion {
 public:
  Completion(const Layout& layout, std::span<const PartialRow> partials) : layout_(layout) {
    for (const PartialRow& partial : partials) {
      for (const std::string* key : {&partial.key, &partial.earlier_key}) {
        if (latest_.try_emplace(*key).second) keys_ += *key;
      }
    }
  }

  /// This comes before the batch is inserted: a merge could then drop the row that a change of key has left.
  void look_up(clickhouse::Engine& engine, const Storage& storage) {
    const std::string sql =
        fmt::format("SELECT _version, _deleted, {} FROM {} FINAL WHERE ({}) IN ({}) SETTINGS transform_null_in = 1",
                    names_sql(layout_, layout_.places()), storage.table_sql(), names_sql(layout_, layout_.key),
                    rows_sql(structure_sql(layout_, layout_.key), keys_));
    stored_ = engine.execute(clickhouse::Role::Writer, {sql}, "RowBinary");
    StoredRow row;
    for (ByteReader in(stored_); !in.done();) {
      row.read(layout_, in);
      latest_[row.key(layout_)] = row;
    }
  }

  /// Takes note of whole rows. A delete is passed over, as the row may live on under another key.
  void pass(std::string_view rows) {
    StoredRow row;
    for (ByteReader in(rows); !in.done();) {
      row.read(layout_, in);
      const auto wanted = latest_.find(row.key(layout_));
      if (!row.is_deleted && wanted != latest_.end() && row.version >= wanted->second.version) wanted->second = row;
    }
  }

  bool complete(const PartialRow& partial) {
    const StoredRow& own = latest_.at(partial.key);
    // A replay. The row that it was completed from may be gone.
    if (!own.cells.empty() && (own.version > partial.version || (own.version == partial.version && !own.is_deleted &&
                                                                 partial.key != partial.earlier_key))) {
      return true;
    }
    const StoredRow& earlier = latest_.at(partial.earlier_key);
    const bool is_found = !earlier.cells.empty() && !earlier.is_deleted;
    Bytes& row = completed_.emplace_back();
    row.put(partial.version);
    row.put(false);
    for (std::size_t place = 0; place < partial.cells.size(); ++place) {
      if (const auto& given = partial.cells[place]) {
        row.append(*given);
      } else if (is_found) {
        row.append(earlier.cells[place]);
      } else {
        layout_.columns[place].type.put_blank(row);
      }
    }
    pass(row.view());
    return is_found;
  }

  void append_to(Bytes& rows) const {
    for (const Bytes& row : completed_) rows.append(row.view());
  }

 private:
  const Layout& layout_;
  std::string keys_;
  absl::flat_hash_map<std::string, StoredRow> latest_;
  std::string stored_;
  std::deque<Bytes> completed_;
};

}  // namespace

bool complete(clickhouse::Engine& engine, const Storage& storage, const Layout& layout,
              std::span<const PartialRow> partials, Bytes& rows) {
  Completion completion(layout, partials);
  completion.look_up(engine, storage);
  bool found_all = true;
  std::size_t passed = 0;
  for (const PartialRow& partial : partials) {
    completion.pass(rows.view().substr(passed, partial.arrival - passed));
    passed = partial.arrival;
    found_all &= completion.complete(partial);
  }
  completion.append_to(rows);
  return found_all;
}

}  // namespace wadi::cdc
