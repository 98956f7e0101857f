#pragma once

#include <memory>

#include "cdc/connector/connector_file.hpp"
#include "cdc/debezium/event.hpp"
#include "cdc/debezium/shape.hpp"

namespace wadi::cdc {

using Shape = std::shared_ptr<const std::vector<FieldShape>>;

/// What a connector's settings say about its events.
struct Dialect {
  std::vector<std::string> position_fields;
  Overrides overrides;
  /// Stands for a large value that an update did not change.
  std::string placeholder = "__debezium_unavailable_value";
  /// Without a schema, a decimal in a string is base64 unless the connector says otherwise.
  bool has_decimal_text = false;
};

/// The layout that an event shows, by its schema if it has one. Without one, it is the table's with any new columns.
Layout layout_of(const Event& event, const Shape& shape, const MirrorTable& table, const Layout& earlier,
                 const std::vector<std::string>& key, const Dialect& dialect);

/// How each column of `layout` is spelled in such events.
std::vector<Spelling> spellings_of(const Event& event, const Shape& shape, const Layout& layout,
                                   const Dialect& dialect);

/// A JSON object as a row of a table.
class JsonImage final : public Image {
 public:
  /// False if `row` has a column that `layout` lacks; `stranger` then names it.
  bool read(const Event& event, simdjson::dom::object row, const Layout& layout);

  /// From now on a placeholder means Presence::Unchanged.
  void find_unchanged(std::string_view placeholder);
  void spell_as(const std::vector<Spelling>& spellings) { spellings_ = &spellings; }

  [[nodiscard]] std::string_view stranger() const { return stranger_; }
  /// Whether `row` had every column.
  [[nodiscard]] bool is_whole() const { return given_ == presences_.size(); }

  [[nodiscard]] Presence presence(std::size_t place) const override { return presences_[place]; }
  void write(std::size_t place, Cell& cell) const override;

 private:
  std::vector<landing::JsonElement> values_;
  std::vector<Presence> presences_;
  std::size_t given_ = 0;
  std::string_view stranger_;
  const std::vector<Spelling>* spellings_ = nullptr;
  landing::JsonScratch* scratch_ = nullptr;
};

}  // namespace wadi::cdc
