#include <absl/container/flat_hash_map.h>

#include "cdc/mirror/changes.hpp"

// PostgreSQL leaves a large value out of its log when an update does not change it.

namespace wadi::cdc {
namespace {

constexpr std::size_t max_look_up_bytes = 64 << 20;

class Completion {
 public:
  Completion(const Layout& layout, std::span<const PartialRow> partials) : layout_(layout) {
    for (const PartialRow& partial : partials) {
      for (const std::string* key : {&partial.key, &partial.earlier_key}) {
        if (latest_.try_emplace(*key).second) keys_ += *key;
      }
    }
  }

  /// This comes before the batch is inserted: a merge could then drop the row that a change of key has left. False if
  /// the rows are more than `limit` bytes; 0 is no limit.
  bool look_up(clickhouse::Engine& engine, const Storage& storage, std::size_t limit) {
    const std::string sql = fmt::format(
        "SELECT _version, _deleted, {} FROM {} FINAL WHERE ({}) IN ({}) "
        "SETTINGS transform_null_in = 1, max_result_bytes = {}",
        names_sql(layout_, layout_.places()), storage.table_sql(), names_sql(layout_, layout_.key),
        rows_sql(structure_sql(layout_, layout_.key), keys_), limit);
    try {
      stored_ = engine.execute(clickhouse::Role::Writer, {sql}, "RowBinary");
    } catch (const clickhouse::StatementError& error) {
      if (limit == 0 || !std::string_view(error.what()).contains("TOO_MANY_ROWS_OR_BYTES")) throw;
      return false;
    }
    StoredRow row;
    for (ByteReader in(stored_); !in.done();) {
      row.read(layout_, in);
      latest_[row.key(layout_)] = row;
    }
    return true;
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
    const bool has_moved = partial.key != partial.earlier_key;
    // A replay. The row that it was completed from may be gone.
    if (own.version > partial.version || (own.version == partial.version && !own.is_deleted && has_moved)) return true;

    const StoredRow& earlier = latest_.at(partial.earlier_key);
    const bool is_found = !earlier.cells.empty() && !earlier.is_deleted;
    Bytes row;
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
    // A key's last row is enough, however often it was updated.
    completed_[partial.key] = std::move(row);
    return is_found;
  }

  void append_to(Bytes& rows) const {
    for (const auto& [key, row] : completed_) rows.append(row.view());
  }

 private:
  const Layout& layout_;
  std::string keys_;
  absl::flat_hash_map<std::string, StoredRow> latest_;
  std::string stored_;
  absl::flat_hash_map<std::string, Bytes> completed_;
};

}  // namespace

bool store_completed(clickhouse::Engine& engine, const Storage& storage, const Layout& layout, std::string_view rows,
                     std::span<const PartialRow> partials) {
  bool found_all = true;
  std::size_t passed = 0;
  for (std::size_t count = partials.size(); !partials.empty();) {
    const auto slice = partials.first(std::min(count, partials.size()));
    Completion completion(layout, slice);
    if (!completion.look_up(engine, storage, slice.size() == 1 ? 0 : max_look_up_bytes)) {
      count = (slice.size() + 3) / 4;
      continue;
    }
    const std::size_t begin = passed;
    for (const PartialRow& partial : slice) {
      completion.pass(rows.substr(passed, partial.arrival - passed));
      passed = partial.arrival;
      found_all &= completion.complete(partial);
    }
    partials = partials.subspan(slice.size());
    Bytes block;
    block.append(rows.substr(begin, partials.empty() ? rows.size() : passed - begin));
    completion.append_to(block);
    store_rows(engine, storage, layout, block.view());
  }
  return found_all;
}

}  // namespace wadi::cdc
