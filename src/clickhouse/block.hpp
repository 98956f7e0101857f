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
  virtual void write_native(NativeOutput& output) const = 0;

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

  /// Completes `insert` with these rows and runs it.
  void insert_into(Engine& engine, Insert insert) const;

 private:
  friend class AnyColumn;
  std::vector<const AnyColumn*> columns_;
};

template <typename Values>
class Column : public Values, public AnyColumn {
 public:
  Column(Block* block, std::string name, std::string type, std::string codec = {})
      : AnyColumn(block, {.name = std::move(name), .type = std::move(type), .codec = std::move(codec)}) {}

 private:
  [[nodiscard]] std::size_t rows() const override { return Values::size(); }
  void write_native(NativeOutput& output) const override {
    Values::write_prefix(output);
    Values::write(output);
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
