#pragma once

#include <string>
#include <vector>

#include "cdc/mirror/type.hpp"

namespace wadi::cdc {

struct Column {
  std::string name;
  /// What the source or an override says. Unknown where the type is inferred from the values.
  Type declared;
  /// What is stored: the declared type, or a wider one once a value has needed it.
  Type type;
  /// Stored as `c` and this number, so that renaming or dropping it changes only the view.
  int id = 0;
  /// The source's own number for it, which outlasts a rename; 0 if the source tells none.
  int origin = 0;
  /// SQL for its value in rows from before it was added; empty for NULL.
  std::string fill;
  bool is_fill_known = true;

  [[nodiscard]] std::string stored_name() const { return "c" + std::to_string(id); }
  bool operator==(const Column&) const = default;
};

struct Layout {
  /// In the source's order.
  std::vector<Column> columns;
  /// Places in `columns`. A table without a key is kept as a log of rows added and taken away.
  std::vector<std::size_t> key;
  int last_id = 0;

  /// `columns.size()` if there is none of that name.
  [[nodiscard]] std::size_t place_of(std::string_view name) const;
  /// Every place in `columns`.
  [[nodiscard]] std::vector<std::size_t> places() const;

  bool operator==(const Layout&) const = default;
};

/// What becomes of a stored layout when the source's has changed.
struct Evolution {
  Layout layout;
  /// Why the rows stored so far may differ from the source's now; empty if they cannot.
  std::string doubt;
  /// Later changes can no longer be matched to those rows.
  bool breaks_key = false;
};

/// `source` needs no ids, and its types are the declared ones.
Evolution evolve(const Layout& stored, Layout source);

}  // namespace wadi::cdc
