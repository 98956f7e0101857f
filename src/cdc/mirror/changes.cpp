#include "cdc/mirror/changes.hpp"

#include <algorithm>
#include <deque>

#include "landing/reject.hpp"

namespace wadi::cdc {
namespace {

/// What a value that was left out is taken to weigh, before it has been looked up.
constexpr std::size_t unchanged_value_bytes = 16 << 10;

/// One column of RowBinary rows, laid out as the Native format wants it.
class NativeCells {
 public:
  void set_type(const Type& type) {
    type_ = type;
    width_ = type.width();
  }

  void take_cell(ByteReader& row) {
    ++size_;
    if (!type_.is_array) {
      take_value(row);
      return;
    }
    for (std::uint64_t count = row.varint(); count > 0; --count, ++elements_) take_value(row);
    ends_.put(elements_);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  void write_prefix(clickhouse::NativeOutput& /*output*/) const {}
  void write(clickhouse::NativeOutput& output) const {
    for (const Bytes* part : {&ends_, &nulls_, &values_}) output.borrow(*part);
  }

 private:
  void take_value(ByteReader& row) {
    const bool is_null = type_.nullable && row.get<bool>();
    if (type_.nullable) nulls_.put(is_null);
    if (width_ == 0) {
      values_.put_string(is_null ? "" : row.string());
    } else if (is_null) {
      std::memset(values_.extend(width_), 0, width_);
    } else {
      values_.append(row.take(width_));
    }
  }

  Type type_;
  std::size_t width_ = 0;
  std::size_t size_ = 0;
  std::uint64_t elements_ = 0;
  Bytes ends_;
  Bytes nulls_;
  Bytes values_;
};

class MirrorBlock : public clickhouse::Block {
 public:
  MirrorBlock(const Layout& layout, std::string_view rows) {
    std::vector<NativeCells*> in_order;
    for (const Column& column : layout.columns) {
      in_order.push_back(&columns_.emplace_back(this, column.stored_name(), column.type.sql()));
      in_order.back()->set_type(column.type);
    }
    for (ByteReader in(rows); !in.done();) {
      version_.add(in.get<Version>());
      deleted_.add(in.get<bool>());
      for (NativeCells* column : in_order) column->take_cell(in);
    }
  }

 private:
  clickhouse::NumberColumn<Version> version_{this, "_version", "UInt256"};
  clickhouse::NumberColumn<bool> deleted_{this, "_deleted", "UInt8"};
  std::deque<clickhouse::Column<NativeCells>> columns_;
};

}  // namespace

void store_rows(clickhouse::Engine& engine, const Storage& storage, const Layout& layout, std::string_view rows) {
  MirrorBlock(layout, rows).insert_into(engine, {.table = storage.table_sql(), .shard_key = storage.shard_key()});
}

void StoredRow::read(const Layout& layout, ByteReader& rows) {
  version = rows.get<Version>();
  is_deleted = rows.get<bool>();
  cells.clear();
  for (const Column& column : layout.columns) cells.push_back(column.type.take_cell(rows));
}

std::string StoredRow::key(const Layout& layout) const {
  std::string bytes;
  for (const std::size_t place : layout.key) bytes += cells[place];
  return bytes;
}

void Changes::add(const Version& version, const Image* before, const Image* after) {
  const std::size_t size = rows_.size();
  const std::uint64_t stand_ins = stand_ins_;
  try {
    if (!layout_.key.empty()) {
      add_keyed(version, before, after);
    } else if ((before != nullptr && !add_whole(version, true, *before, nullptr)) ||
               (after != nullptr && !add_whole(version, false, *after, before))) {
      landing::reject("missing", "the table has no key, and the change lacks some of the row's values");
    }
  } catch (...) {
    rows_.truncate(size);
    stand_ins_ = stand_ins;
    throw;
  }
}

void Changes::add_keyed(const Version& version, const Image* before, const Image* after) {
  if (before != nullptr) {
    std::string key = key_of(*before, nullptr);
    if (after == nullptr || key != key_of(*after, before)) add_delete(version, std::move(key));
  }
  if (after == nullptr) return;
  if (!add_whole(version, false, *after, before)) add_partial(version, before, *after);
  deleted_key_.clear();
}

void Changes::begin_row(const Version& version, bool is_deleted) {
  rows_.put(version);
  rows_.put(is_deleted);
}

bool Changes::put_cell(std::size_t place, const Image& image, const Image* before, Bytes& output) {
  Cell cell(layout_.columns[place], output, stand_ins_);
  const Presence presence = image.presence(place);
  if (presence == Presence::Value) {
    image.write(place, cell);
  } else if (presence == Presence::Null) {
    cell.null();
  } else if (before != nullptr && before->presence(place) == Presence::Value) {
    before->write(place, cell);
  } else {
    return false;
  }
  return true;
}

bool Changes::add_whole(const Version& version, bool is_deleted, const Image& image, const Image* before) {
  const std::size_t size = rows_.size();
  const std::uint64_t stand_ins = stand_ins_;
  begin_row(version, is_deleted);
  for (std::size_t place = 0; place < layout_.columns.size(); ++place) {
    if (put_cell(place, image, before, rows_)) continue;
    rows_.truncate(size);
    stand_ins_ = stand_ins;
    return false;
  }
  return true;
}

std::string Changes::key_of(const Image& image, const Image* before) {
  const std::uint64_t stand_ins = stand_ins_;
  scratch_.truncate(0);
  for (const std::size_t place : layout_.key) {
    const Column& column = layout_.columns[place];
    const bool is_absent = image.presence(place) == Presence::Null && !column.type.nullable;
    if (is_absent || !put_cell(place, image, before, scratch_)) {
      landing::reject("missing", "the change does not say which row it is about: it lacks the key {}", column.name);
    }
  }
  stand_ins_ = stand_ins;
  return std::string(scratch_.view());
}

void Changes::add_delete(const Version& version, std::string key) {
  begin_row(version, true);
  for (std::size_t place = 0; place < layout_.columns.size(); ++place) {
    if (std::ranges::count(layout_.key, place) == 0) {
      layout_.columns[place].type.put_blank(rows_);
      continue;
    }
    ByteReader cells(key);
    for (const std::size_t key_place : layout_.key) {
      const std::string_view cell = layout_.columns[key_place].type.take_cell(cells);
      if (key_place == place) rows_.append(cell);
    }
  }
  deleted_key_ = std::move(key);
  deleted_at_ = version;
}

void Changes::add_partial(const Version& version, const Image* before, const Image& after) {
  PartialRow row{.version = version, .arrival = rows_.size(), .key = key_of(after, before)};
  row.earlier_key = follows_delete(version) ? deleted_key_ : row.key;
  std::size_t bytes = 0;
  for (std::size_t place = 0; place < layout_.columns.size(); ++place) {
    scratch_.truncate(0);
    const bool is_given = put_cell(place, after, before, scratch_);
    row.cells.push_back(is_given ? std::optional<std::string>(scratch_.view()) : std::nullopt);
    bytes += is_given ? scratch_.size() + sizeof row.cells.back() : unchanged_value_bytes;
  }
  partials_.push_back(std::move(row));
  partial_bytes_ += bytes;
}

std::size_t Changes::weight() const { return rows_.size() + partial_bytes_; }

void Changes::store_in_background(clickhouse::Engine& engine, const Storage& storage,
                                  std::unique_ptr<StateUpdate> then) {
  if (background_.valid()) background_.get();
  background_ = std::async(std::launch::async, [&, rows = std::exchange(rows_, Bytes()), update = std::move(then)] {
    store_rows(engine, storage, layout_, rows.view());
    update->store(engine);
  });
}

bool Changes::store(clickhouse::Engine& engine, const Storage& storage) {
  if (background_.valid()) background_.get();
  const Bytes rows = std::exchange(rows_, Bytes());
  partial_bytes_ = 0;
  if (!partials_.empty()) return store_completed(engine, storage, layout_, rows.view(), std::exchange(partials_, {}));
  if (rows.size() > 0) store_rows(engine, storage, layout_, rows.view());
  return true;
}

}  // namespace wadi::cdc
