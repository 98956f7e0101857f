#include "clickhouse/block.hpp"

#include <algorithm>
#include <limits>

#include "clickhouse/cluster.hpp"

namespace wadi::clickhouse {

AnyColumn::AnyColumn(Block* block, ColumnDefinition definition) : definition_(std::move(definition)) {
  block->columns_.push_back(this);
}

std::vector<ColumnDefinition> Block::definitions() const {
  std::vector<ColumnDefinition> definitions;
  definitions.reserve(columns_.size());
  for (const AnyColumn* column : columns_) definitions.push_back(column->definition_);
  return definitions;
}

std::vector<std::uint64_t> Block::numbers_of(std::string_view name) const {
  NativeOutput output;
  for (const AnyColumn* column : columns_) {
    if (column->definition_.name == name) column->write_native(output, std::nullopt);
  }
  std::vector<std::uint64_t> numbers;
  for (const std::string_view piece : output.pieces()) {
    for (ByteReader values(piece); !values.done();) numbers.push_back(values.get<std::uint64_t>());
  }
  return numbers;
}

std::pair<Millis, Millis> Block::bounds_of(std::string_view name) const {
  std::pair bounds(std::numeric_limits<Millis>::max(), std::numeric_limits<Millis>::min());
  for (const std::uint64_t number : numbers_of(name)) {
    const auto time = static_cast<Millis>(number);
    bounds = {std::min(bounds.first, time), std::max(bounds.second, time)};
  }
  return bounds;
}

NativeOutput Block::encode(std::optional<Picks> picks) const {
  NativeOutput output;
  output.own().put_varint(columns_.size());
  output.own().put_varint(picks ? picks->size() : columns_.front()->rows());
  for (const AnyColumn* column : columns_) {
    output.own().put_string(column->definition_.name);
    output.own().put_string(column->definition_.type);
    column->write_native(output, picks);
  }
  return output;
}

/// Gives nothing if the key is an expression, which only ClickHouse can work out.
std::vector<NativeOutput> Block::divide(const std::string& shard_key, std::size_t shards) const {
  const std::vector<std::uint64_t> keys = numbers_of(shard_key);
  if (keys.empty()) return {};
  std::vector<std::vector<std::size_t>> rows_by_shard(shards);
  for (std::size_t row = 0; row < keys.size(); ++row) rows_by_shard[keys[row] % shards].push_back(row);
  std::vector<NativeOutput> shares;
  shares.reserve(shards);
  for (const auto& rows : rows_by_shard) shares.push_back(rows.empty() ? NativeOutput() : encode(rows));
  return shares;
}

void Block::insert_into(Engine& engine, Insert insert) const {
  const std::size_t rows = columns_.front()->rows();
  if (rows == 0) return;
  for (const AnyColumn* column : columns_) {
    const auto& [name, type, codec] = column->definition_;
    if (column->rows() != rows) fail(Fault::Internal, "column {} has {} of {} rows", name, column->rows(), rows);
    const std::string_view separator = column == columns_.front() ? "" : ", ";
    insert.column_names += fmt::format("{}{}", separator, quote_identifier(name));
    insert.structure += fmt::format("{}{} {}", separator, quote_identifier(name), type);
  }
  const Cluster* cluster = insert.shard_key.empty() ? nullptr : engine.cluster();
  const auto shares = cluster != nullptr ? divide(insert.shard_key, cluster->shards) : std::vector<NativeOutput>();
  for (const NativeOutput& share : shares) insert.native_by_shard.push_back(share.pieces());
  const NativeOutput whole = shares.empty() ? encode(std::nullopt) : NativeOutput();
  insert.native = whole.pieces();
  engine.insert(insert);
}

}  // namespace wadi::clickhouse
