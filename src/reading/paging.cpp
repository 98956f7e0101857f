#include "reading/paging.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::reading {
namespace {

constexpr std::int64_t default_limit = 50;
constexpr std::int64_t max_limit = 500;

std::vector<std::string> keys_of(const Order& order, std::string time) {
  std::vector<std::string> keys;
  if (!order.leading.empty()) keys.push_back(order.leading);
  keys.push_back(std::move(time));
  keys.insert(keys.end(), order.tie_breakers.begin(), order.tie_breakers.end());
  return keys;
}

std::string numbers_sql(const Order& order) {
  const auto keys = keys_of(order, fmt::format("toUnixTimestamp64Milli({})", order.time_column));
  return fmt::format("toUInt64({})", fmt::join(keys, "), toUInt64("));
}

Place parse_cursor(const std::string& cursor, const Order& order) {
  Place place;
  bool valid = true;
  for (const std::string& piece : split(cursor, "-")) {
    const char* end = piece.data() + piece.size();
    const auto result = std::from_chars(piece.data(), end, place.emplace_back(), 16);
    valid = valid && result.ec == std::errc{} && result.ptr == end;
  }
  if (!valid || place.size() != order.size() || place[order.leading.empty() ? 0 : 1] > end_of_time) {
    fail(Fault::Invalid, "cursor is not the nextCursor of a page with this sort");
  }
  return place;
}

}  // namespace

std::string Order::place_sql() const { return fmt::format("[{}] AS place", numbers_sql(*this)); }

std::string Order::order_by_sql() const {
  const std::string_view direction = descending ? " DESC" : " ASC";
  return fmt::format("{}{}", fmt::join(keys_of(*this, time_column), fmt::format("{}, ", direction)), direction);
}

std::string Order::after_sql(const Place& place) const {
  const char side = descending ? '<' : '>';
  std::string sql = fmt::format("({}) {} ({})", numbers_sql(*this), side, fmt::join(place, ", "));
  // Says it again in a form that the primary key can use.
  if (leading.empty()) {
    sql += fmt::format(" AND {} {}= {}", time_column, side, clickhouse::instant(static_cast<Millis>(place.front())));
  }
  return sql;
}

PageRequest PageRequest::from(const Arguments& arguments, const Order& order) {
  const auto limit = arguments.integer("limit", 1, std::numeric_limits<std::int32_t>::max()).value_or(default_limit);
  PageRequest request{.limit = static_cast<std::size_t>(std::min(limit, max_limit))};
  if (const auto cursor = arguments.text("cursor")) request.after = parse_cursor(*cursor, order);
  return request;
}

Page::Page(json::array rows, std::size_t limit) : data(std::move(rows)) {
  if (data.size() <= limit) return;
  data.resize(limit);
  next = place_of(data.back());
}

json::object Page::to_json() && {
  for (auto& row : data) row.as_object().erase("place");
  json::object page{{"nextCursor", next ? json::value(fmt::format("{:x}", fmt::join(*next, "-"))) : nullptr}};
  page["data"] = std::move(data);
  return page;
}

Place place_of(const json::value& row) {
  Place place;
  for (const auto& number : row.at("place").as_array()) place.push_back(number.to_number<std::uint64_t>());
  return place;
}

}  // namespace wadi::reading
