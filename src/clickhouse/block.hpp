#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "clickhouse/engine.hpp"
#include "clickhouse/values.hpp"

namespace wadi::clickhouse {

/// `type` is spelled as system.columns gives it back.
struct ColumnDefinition {
  std::string name;
  std::string type;
  std::string codec;
};

class Block;

class AnyColumn {
 public:
  AnyColumn(Block* block, ColumnDefinition definition);
  AnyColumn(const AnyColumn&) = delete;
  AnyColumn& operator=(const AnyColumn&) = delete;
  virtual ~AnyColumn() = default;

 private:
  friend class Block;
  [[nodiscard]] virtual std::size_t rows() const = 0;
  virtual void write_native(NativeOutput& output, std::optional<Picks> picks) const = 0;

  ColumnDefinition definition_;
};

/// Rows under construction. A table's block declares each column once, as a member; that declaration drives the
/// table's DDL, its verification and the encoding.
class Block {
 public:
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  [[nodiscard]] std::vector<ColumnDefinition> definitions() const;

  /// The earliest and the latest value of a column of instants.
  [[nodiscard]] std::pair<Millis, Millis> bounds_of(std::string_view name) const;

  /// Completes `insert` with these rows and runs it.
  void insert_into(Engine& engine, Insert insert) const;

 private:
  friend class AnyColumn;
  /// The values of a column of 64-bit numbers; none if the block has no column of that name.
  [[nodiscard]] std::vector<std::uint64_t> numbers_of(std::string_view name) const;
  [[nodiscard]] std::vector<NativeOutput> divide(const std::string& shard_key, std::size_t shards) const;
  [[nodiscard]] NativeOutput encode(std::optional<Picks> picks) const;

  std::vector<const AnyColumn*> columns_;
};

template <typename Values>
class Column : public Values, public AnyColumn {
 public:
  Column(Block* block, std::string name, std::string type, std::string codec = {})
      : AnyColumn(block, {.name = std::move(name), .type = std::move(type), .codec = std::move(codec)}) {}

 private:
  [[nodiscard]] std::size_t rows() const override { return Values::size(); }
  void write_native(NativeOutput& output, std::optional<Picks> picks) const override {
    Values::write_prefix(output);
    if (!picks) return Values::write(output);
    if constexpr (requires(const Values& values) { values.write(output, *picks); }) {
      Values::write(output, *picks);
    } else {
      fail(Fault::Internal, "a block with such a column cannot be divided among shards");
    }
  }
};

template <typename Number>
using NumberColumn = Column<Numbers<Number>>;

struct TextColumn : Column<Strings> {
  TextColumn(Block* block, std::string name) : Column(block, std::move(name), "String", "ZSTD(1)") {}
};

struct LabelColumn : Column<Labels> {
  LabelColumn(Block* block, std::string name) : Column(block, std::move(name), "LowCardinality(String)") {}
};

struct InstantColumn : NumberColumn<Millis> {
  InstantColumn(Block* block, std::string name)
      : Column(block, std::move(name), "DateTime64(3, 'UTC')", "Delta(8), ZSTD(1)") {}
};

struct TextMapColumn : Column<Maps<Labels, Strings>> {
  TextMapColumn(Block* block, std::string name)
      : Column(block, std::move(name), "Map(LowCardinality(String), String)", "ZSTD(1)") {}
};

/// A column whose rows `function` combines when an AggregatingMergeTree merges them.
template <typename Values>
struct AggregateColumn : Column<Values> {
  AggregateColumn(Block* block, std::string name, std::string_view function, std::string_view type)
      : Column<Values>(block, std::move(name), fmt::format("SimpleAggregateFunction({}, {})", function, type)) {}
};

}  // namespace wadi::clickhouse
