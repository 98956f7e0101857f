#pragma once

#include <optional>
#include <string>

#include "camel/owner.hpp"
#include "reading/paging.hpp"
#include "reading/window.hpp"

// The filters that most reading endpoints share.
namespace wadi::camel {

using clickhouse::Conditions;
using clickhouse::Query;
using http::Arguments;
using reading::bucket_sql;
using reading::Order;
using reading::Page;
using reading::PageRequest;
using reading::Place;
using reading::place_of;
using reading::require_between;
using reading::require_equal;
using reading::Window;

struct Scope {
  static Scope from(const Arguments& arguments);

  [[nodiscard]] bool includes(const Owner& owner) const;
  [[nodiscard]] Conditions conditions(Query& query) const;

  /// For a table that has no routes.
  [[nodiscard]] Scope without_route() const { return {.environment = environment, .application = application}; }

  std::optional<std::string> environment;
  std::optional<std::string> application;
  std::optional<std::string> route;
};

}  // namespace wadi::camel
