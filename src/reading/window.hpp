#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string>
#include <vector>

#include "clickhouse/query.hpp"
#include "http/arguments.hpp"

// The filters that every feed's reading endpoints share.
namespace wadi::reading {

using clickhouse::Conditions;
using clickhouse::Query;
using http::Arguments;

/// Adds `column = value`, if there is a value.
void require_equal(Conditions& conditions, Query& query, std::string_view column,
                   const std::optional<std::string>& value);

/// Adds the bounds that are given; `to` is excluded.
void require_between(Conditions& conditions, std::string_view column, std::optional<Millis> from,
                     std::optional<Millis> to);

/// Whole minutes, with `to` excluded.
struct Window {
  static Window from_arguments(const Arguments& arguments, Millis default_length = day_ms);

  /// The local day that holds `time`.
  [[nodiscard]] Window day_around(Millis time) const;

  /// Where the buckets that `arguments` ask for begin, and then `to`.
  [[nodiscard]] std::vector<Millis> bucket_edges(const Arguments& arguments) const;

  Millis from = 0;
  Millis to = 0;
  absl::TimeZone zone;
};

/// The start of the bucket that holds a row's `column`, in epoch milliseconds.
std::string bucket_sql(std::string_view column, const std::vector<Millis>& edges);

}  // namespace wadi::reading
