#include "clickhouse/block.hpp"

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

void Block::insert_into(Engine& engine, Insert insert) const {
  const std::size_t rows = columns_.front()->rows();
  if (rows == 0) return;
  NativeOutput output;
  output.own().put_varint(columns_.size());
  output.own().put_varint(rows);
  for (const AnyColumn* column : columns_) {
    const auto& [name, type, codec] = column->definition_;
    if (column->rows() != rows) fail(Fault::Internal, "column {} has {} of {} rows", name, column->rows(), rows);
    output.own().put_string(name);
    output.own().put_string(type);
    column->write_native(output);

    const std::string_view separator = column == columns_.front() ? "" : ", ";
    insert.column_names += fmt::format("{}{}", separator, quote_identifier(name));
    insert.structure += fmt::format("{}{} {}", separator, quote_identifier(name), type);
  }
  insert.native = output.pieces();
  engine.insert(insert);
}

}  // namespace wadi::clickhouse
