#include "camel/scope.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::camel {
namespace {

constexpr std::int64_t default_buckets = 24;
constexpr std::int64_t max_buckets = 1440;

absl::TimeZone zone_named(const std::string& name) {
  // The library would read any file that the name leads to.
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view("/_+-").contains(c); };
  absl::TimeZone zone;
  if (name.starts_with('/') || name == "localtime" || !std::ranges::all_of(name, is_plain) ||
      !absl::LoadTimeZone(name, &zone)) {
    fail(Fault::Invalid, "tz must be an IANA time zone such as Europe/Berlin, not '{}'", name);
  }
  return zone;
}

Millis start_of(absl::CivilDay day, const absl::TimeZone& zone) {
  return floor_to(absl::ToUnixMillis(absl::FromCivil(day, zone)), minute_ms);
}

}  // namespace

Scope Scope::from(const Arguments& arguments) {
  return {arguments.text("environment"), arguments.text("application"), arguments.text("routeId")};
}

bool Scope::includes(const Owner& owner) const {
  return environment.value_or(owner.environment) == owner.environment &&
         application.value_or(owner.application) == owner.application;
}

Conditions Scope::conditions(Query& query) const {
  Conditions conditions;
  require_equal(conditions, query, "environment", environment);
  require_equal(conditions, query, "application_id", application);
  require_equal(conditions, query, "route_id", route);
  return conditions;
}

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
  Window window{.to = ceil_to(to, minute_ms), .zone = zone_named(arguments.text("tz").value_or("UTC"))};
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

}  // namespace wadi::camel
