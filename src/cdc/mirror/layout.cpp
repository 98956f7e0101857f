#include "cdc/mirror/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wadi::cdc {
namespace {

class Matcher {
 public:
  Matcher(const Layout& stored, Layout source) : stored_(stored), result_{.layout = std::move(source)} {
    std::vector<Column>& columns = result_.layout.columns;
    result_.layout.last_id = stored.last_id;
    for (std::size_t place = 0; place < columns.size(); ++place) {
      if (const Column* earlier = earlier_self(place)) {
        keep(*earlier, columns[place]);
      } else {
        add(columns[place]);
      }
    }
    if (!stored.columns.empty() && key_ids(stored) != key_ids(result_.layout)) {
      result_.breaks_key = true;
      result_.doubt = "its key has changed";
    }
  }

  Evolution take() { return std::move(result_); }

 private:
  static std::vector<int> key_ids(const Layout& layout) {
    std::vector<int> ids;
    ids.reserve(layout.key.size());
    for (const std::size_t place : layout.key) ids.push_back(layout.columns[place].id);
    return ids;
  }

  const Column* earlier_self(std::size_t place) {
    const Column& column = result_.layout.columns[place];
    const std::size_t namesake = stored_.place_of(column.name);
    if (column.origin != 0) {
      const auto same = std::ranges::find(stored_.columns, column.origin, &Column::origin);
      if (same != stored_.columns.end()) return &*same;
      if (namesake < stored_.columns.size()) doubt(column, "was dropped and added again");
      return nullptr;
    }
    return namesake < stored_.columns.size() ? &stored_.columns[namesake] : renamed_at(place);
  }

  /// Events show a rename only as another name in the same place. At the end, a drop and an addition look the same.
  const Column* renamed_at(std::size_t place) {
    const Layout& source = result_.layout;
    if (place >= stored_.columns.size()) return nullptr;
    const Column& earlier = stored_.columns[place];
    const Column& column = source.columns[place];
    if (source.place_of(earlier.name) < source.columns.size()) return nullptr;
    if (earlier.declared.kind != column.declared.kind) {
      doubt(column, "has replaced another, and may be that one renamed");
      return nullptr;
    }
    const bool keeps_its_neighbour = place + 1 < std::min(stored_.columns.size(), source.columns.size()) &&
                                     stored_.columns[place + 1].name == source.columns[place + 1].name;
    if (!keeps_its_neighbour) doubt(column, "is taken to be a renamed one, but may be a new one");
    return &earlier;
  }

  void keep(const Column& earlier, Column& column) {
    const bool is_same = earlier.declared == earlier.declared.with_values_of(column.declared) &&
                         earlier.declared.is_array == column.declared.is_array;
    if (!is_same && !column.declared.holds(earlier.type)) {
      column.is_fill_known = true;
      add(column);
      doubt(column, fmt::format("has changed from {} to {}", earlier.type.sql(), column.type.sql()));
      return;
    }
    column.type = earlier.type.with_values_of(is_same ? earlier.type : column.declared);
    column.type.nullable |= column.declared.nullable;
    column.id = earlier.id;
    column.fill = earlier.fill;
    column.is_fill_known = true;
  }

  void add(Column& column) {
    column.id = ++result_.layout.last_id;
    if (stored_.columns.empty()) {
      column.fill.clear();
    } else if (!column.is_fill_known) {
      doubt(column, "was added, and what it holds in older rows is not in the log");
    }
    column.is_fill_known = true;
  }

  void doubt(const Column& column, std::string_view what) {
    result_.doubt = fmt::format("column {} {}", column.name, what);
  }

  const Layout& stored_;
  Evolution result_;
};

}  // namespace

std::size_t Layout::place_of(std::string_view name) const {
  return std::ranges::find(columns, name, &Column::name) - columns.begin();
}

std::vector<std::size_t> Layout::places() const {
  std::vector<std::size_t> all(columns.size());
  for (std::size_t place = 0; place < all.size(); ++place) all[place] = place;
  return all;
}

Evolution evolve(const Layout& stored, Layout source) { return Matcher(stored, std::move(source)).take(); }

}  // namespace wadi::cdc
