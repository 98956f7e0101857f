#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/json.hpp"
#include "reading/window.hpp"

namespace wadi::reading {

/// A row's place in an order that has no ties. A page begins after a place, so rows that arrive meanwhile shift
/// nothing.
using Place = std::vector<std::uint64_t>;

/// The numbers to sort by. A query gives them as the array `place`.
struct Order {
  /// The time column comes first, unless there is a `leading` expression.
  std::string leading;
  std::string time_column;
  std::vector<std::string> tie_breakers;
  bool descending = true;

  [[nodiscard]] std::size_t size() const { return (leading.empty() ? 1 : 2) + tie_breakers.size(); }
  [[nodiscard]] std::string place_sql() const;
  [[nodiscard]] std::string order_by_sql() const;
  [[nodiscard]] std::string after_sql(const Place& place) const;
};

struct PageRequest {
  static PageRequest from(const Arguments& arguments, const Order& order);

  std::size_t limit = 0;
  std::optional<Place> after;
};

struct Page {
  /// Takes rows in order, of which one more than `limit` shows that the page is not the last.
  Page(json::array rows, std::size_t limit);

  [[nodiscard]] json::object to_json() &&;

  json::array data;
  std::optional<Place> next;
};

Place place_of(const json::value& row);

}  // namespace wadi::reading
