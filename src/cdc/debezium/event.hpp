#pragma once

#include <optional>

#include "cdc/mirror/version.hpp"
#include "landing/json/field.hpp"

namespace wadi::cdc {

/// One message's payload: an envelope, or a row that a transform has flattened. It points into the parsed JSON.
class Event {
 public:
  enum class Operation : std::uint8_t { Read, Create, Update, Delete, Truncate, None };

  /// Rejects what is no change event. Heartbeats, schema changes and transaction marks have Operation::None.
  explicit Event(const landing::Field& payload);

  /// A member of the source block, or what flattening has made of it. Empty if it is null or absent.
  [[nodiscard]] std::string_view source(std::string_view name) const;
  [[nodiscard]] std::optional<Wide> source_number(std::string_view name) const;
  /// 0 if it does not say.
  [[nodiscard]] Millis committed_at() const;

  /// Flattening adds members whose names begin with two underscores.
  [[nodiscard]] bool is_column(std::string_view name) const { return !is_flat || !name.starts_with("__"); }

  Operation operation = Operation::None;
  bool is_flat = false;
  std::optional<simdjson::dom::object> before;
  std::optional<simdjson::dom::object> after;
  landing::JsonScratch& scratch;

 private:
  [[nodiscard]] std::optional<landing::JsonElement> find(std::string_view name) const;
  void read_flat(simdjson::dom::object row);

  std::optional<simdjson::dom::object> source_;
};

}  // namespace wadi::cdc
