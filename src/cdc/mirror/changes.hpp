#pragma once

#include <future>
#include <optional>

#include "cdc/mirror/cell.hpp"
#include "cdc/mirror/storage.hpp"

namespace wadi::cdc {

/// A stored row as it waits and as a look-up gives it: a version, a delete flag, then a cell for each column.
struct StoredRow {
  Version version;
  bool is_deleted = false;
  std::vector<std::string_view> cells;

  void read(const Layout& layout, ByteReader& rows);
  [[nodiscard]] std::string key(const Layout& layout) const;
};

/// A row of which the log has left out large values that did not change. They are those of the row `earlier_key`.
struct PartialRow {
  Version version;
  /// How many bytes of whole rows came before it.
  std::size_t arrival = 0;
  std::string key;
  std::string earlier_key;
  std::vector<std::optional<std::string>> cells;
};

/// Inserts StoredRows as one block.
void store_rows(clickhouse::Engine& engine, const Storage& storage, const Layout& layout, std::string_view rows);

/// Inserts `rows` and `partials`, which are completed from those and from the table, in blocks of bounded size. False
/// if some value was nowhere.
bool store_completed(clickhouse::Engine& engine, const Storage& storage, const Layout& layout, std::string_view rows,
                     std::span<const PartialRow> partials);

/// One table's changes on their way to ClickHouse.
class Changes {
 public:
  explicit Changes(const Layout& layout) : layout_(layout) {}

  /// An insert has no `before`, and a delete no `after`. If this throws, it has added nothing.
  void add(const Version& version, const Image* before, const Image* after);

  /// Whether the last change deleted a row at this version, as the first half of a change of key does.
  [[nodiscard]] bool follows_delete(const Version& version) const {
    return !deleted_key_.empty() && deleted_at_ == version;
  }

  /// The memory that storing them will take, roughly.
  [[nodiscard]] std::size_t weight() const;
  std::uint64_t take_stand_ins() { return std::exchange(stand_ins_, 0); }

  /// Begins to insert the whole rows, and `then`, on another thread, after those before them. `store` waits for that.
  void store_in_background(clickhouse::Engine& engine, const Storage& storage, std::unique_ptr<StateUpdate> then);

  /// False if an unchanged value could not be found, and was left blank.
  bool store(clickhouse::Engine& engine, const Storage& storage);

 private:
  void begin_row(const Version& version, bool is_deleted);
  /// False, with nothing written, if neither image has the value.
  bool put_cell(std::size_t place, const Image& image, const Image* before, Bytes& output);
  /// False, with nothing added, if a value is missing.
  bool add_whole(const Version& version, bool is_deleted, const Image& image, const Image* before);
  void add_keyed(const Version& version, const Image* before, const Image* after);
  void add_delete(const Version& version, std::string key);
  void add_partial(const Version& version, const Image* before, const Image& after);
  std::string key_of(const Image& image, const Image* before);

  const Layout& layout_;
  Bytes rows_;
  std::vector<PartialRow> partials_;
  std::size_t partial_bytes_ = 0;
  std::uint64_t stand_ins_ = 0;
  Bytes scratch_;
  std::string deleted_key_;
  Version deleted_at_;
  std::future<void> background_;
};

}  // namespace wadi::cdc
