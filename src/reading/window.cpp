#include "reading/window.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/time_zone.hpp"

namespace wadi::reading {
namespace {

constexpr std::int64_t default_buckets = 24;
constexpr std::int64_t max_buckets = 1440;

Millis start_of(absl::CivilDay day, const absl::TimeZone& zone) {
  return floor_to(absl::ToUnixMillis(absl::FromCivil(day, zone)), minute_ms);
}

}  // namespace

void require_equal(Conditions& conditions, Query& query, std::string_view column,
                   const std::optional<std::string>& value) {
  if (value) conditions.add(fmt::format("{} = {}", column, query.bind(*value)));
}

void require_between(Conditions& conditions, std::string_view column, std::optional<Millis> from,
                     std::optional<Millis> to) {
  if (from) conditions.add(fmt::format("{} >= {}", column, clickhouse::instant(*from)));
  if (to) conditions.add(fmt::format("{} < {}", column, clickhouse::instant(*to)));
}

Window Window::from_arguments(const Arguments& arguments, Millis default_length) {
  const auto from = arguments.instant("from");
  const Millis to = arguments.instant("to").value_or(std::max(now(), from.value_or(0)) + 1);
  if (from && *from > to) fail(Fault::Invalid, "from must not be after to");
  Window window{.to = ceil_to(to, minute_ms), .zone = zone_named("tz", arguments.text("tz").value_or("UTC"))};
  window.from = from ? floor_to(*from, minute_ms) : std::max<Millis>(0, window.to - default_length);
  return window;
}

Window Window::day_around(Millis time) const {
  const absl::CivilDay day = absl::ToCivilDay(absl::FromUnixMillis(time), zone);
  return {.from = start_of(day, zone), .to = start_of(day + 1, zone), .zone = zone};
}

std::vector<Millis> Window::bucket_edges(const Arguments& arguments) const {
  std::vector<Millis> edges;
  if (arguments.text("interval")) {
    const bool daily = arguments.choice("interval", {"hour", "day"}) == "day";
    for (Millis edge = from; edge < to;) {
      if (std::ssize(edges) == max_buckets) fail(Fault::Invalid, "that interval gives over {} buckets", max_buckets);
      edges.push_back(edge);
      const Millis past_the_hour = zone.At(absl::FromUnixMillis(edge)).cs.minute() * minute_ms;
      edge = daily ? day_around(edge).to : edge + hour_ms - past_the_hour;
    }
  } else {
    const std::int64_t minutes = (to - from) / minute_ms;
    const std::int64_t count =
        std::min(minutes, arguments.integer("buckets", 1, max_buckets).value_or(default_buckets));
    for (std::int64_t bucket = 0; bucket < count; ++bucket)
      edges.push_back(from + (bucket * minutes / count * minute_ms));
  }
  edges.push_back(to);
  return edges;
}

std::string bucket_sql(std::string_view column, const std::vector<Millis>& edges) {
  return fmt::format("roundDown(toUnixTimestamp64Milli({}), CAST([{}], 'Array(Int64)'))", column,
                     fmt::join(edges, ","));
}

}  // namespace wadi::reading
