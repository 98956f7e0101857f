#include "camel/search/execution_filter.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "camel/otlp/stored_steps.hpp"
#include "camel/storage/payload.hpp"

namespace wadi::camel {
namespace {

constexpr std::size_t max_attributes = 32;

Order order_named(std::string_view sort) {
  Order order{
      .time_column = "start_time", .tie_breakers = {"identity"}, .descending = sort == "newest" || sort == "slowest"};
  // Executions without a duration come last either way.
  if (sort == "slowest") order.leading = "ifNull(duration_ms + 1, 0)";
  if (sort == "fastest") order.leading = fmt::format("ifNull(duration_ms, {})", end_of_time + 1);
  return order;
}

std::string status_condition(const std::vector<std::string>& statuses, bool& with_incomplete) {
  std::set<std::string> any;
  for (const std::string& given : statuses) {
    const std::string status = upper_ascii(given);
    if (status == "COMPLETED" || status == "FAILED") {
      any.insert(fmt::format("status = '{}'", status));
    } else if (status == "RUNNING") {
      any.insert(fmt::format("(finished = 0 AND NOT {})", is_abandoned_sql));
    } else if (status == "ABANDONED") {
      any.emplace(is_abandoned_sql);
    } else if (status == "INCOMPLETE") {
      any.emplace("finished = 2");
      with_incomplete = true;
    } else {
      fail(Fault::Invalid, "status must be RUNNING, COMPLETED, FAILED, ABANDONED or INCOMPLETE, not '{}'", given);
    }
  }
  return fmt::format("{}", fmt::join(any, " OR "));
}

ExecutionFilter::OwnOrStep attribute_condition(const std::string& pair, Query& query) {
  const auto colon = pair.find(':');
  if (colon == std::string::npos) fail(Fault::Invalid, "attr must be key:value, not '{}'", pair);
  const std::string key = query.bind(pair.substr(0, colon));
  const std::string value = query.bind(pair.substr(colon + 1));
  const std::string condition = fmt::format(
      "has(mapValues(attributes), {1}) AND mapContains(attributes, {0}) AND attributes[{0}] = {1}", key, value);
  return {.own = condition, .step = condition, .is_indexed = true};
}

void add_ids(ExecutionFilter& filter, const Arguments& arguments) {
  require_equal(filter.own, filter.query, "correlation_id", arguments.text("correlationId"));
  if (const auto id = arguments.text("id")) {
    filter.own.add(fmt::format("execution_id = {0} OR exchange_id = {0} OR correlation_id = {0} OR trace_id = {0}",
                               filter.query.bind(*id)));
  }
  filter.is_look_up = arguments.text("correlationId") || arguments.text("id");
  for (const char* name : {"correlationId", "id"}) {
    filter.with_incomplete |= otlp::is_trace_id(arguments.text(name).value_or(""));
  }
}

void add_outcome(ExecutionFilter& filter, const Arguments& arguments) {
  if (const auto statuses = arguments.list("status"); !statuses.empty())
    filter.own.add(status_condition(statuses, filter.with_incomplete));
  const Millis longest = std::numeric_limits<Millis>::max();
  if (const auto least = arguments.integer("durationMin", 0, longest))
    filter.own.add(fmt::format("duration_ms >= {}", *least));
  if (const auto most = arguments.integer("durationMax", 0, longest))
    filter.own.add(fmt::format("duration_ms <= {}", *most));

  const auto processor = arguments.text("processorId");
  if (processor) {
    filter.own.add(
        fmt::format("has(`steps.id`, {0}) OR identity IN (SELECT identity FROM late_steps WHERE processor_id = {0})",
                    filter.query.bind(*processor)));
  }
  if (const auto kind = arguments.text("errorType")) {
    const std::string is_kind = fmt::format("{} = {}", error_kind_sql, filter.query.bind(*kind));
    Conditions step;
    require_equal(step.add("failed").add(is_kind), filter.query, "processor_id", processor);
    filter.own_or_step.push_back({.own = "status = 'FAILED' AND " + is_kind, .step = step.sql()});
  }
}

}  // namespace

ExecutionFilter ExecutionFilter::from(const Arguments& arguments) {
  ExecutionFilter filter{.order = order_named(arguments.choice("sort", {"newest", "oldest", "slowest", "fastest"})),
                         .from_time = arguments.instant("timeFrom"),
                         .to_time = arguments.instant("timeTo")};
  filter.shared = Scope::from(arguments).conditions(filter.query);
  require_equal(filter.shared, filter.query, "instance_id", arguments.text("instanceId"));
  add_ids(filter, arguments);
  add_outcome(filter, arguments);

  const auto attributes = arguments.all("attr");
  if (attributes.size() > max_attributes) fail(Fault::Invalid, "attr is given more than {} times", max_attributes);
  for (const auto& pair : attributes) filter.own_or_step.push_back(attribute_condition(pair, filter.query));
  for (const TextFilter& text : TextFilter::from(arguments, filter.query)) {
    filter.own_or_step.push_back({text.condition(Level::Execution), text.condition(Level::Step), text.is_indexed()});
    if (!filter.text) filter.text = text;
  }
  return filter;
}

}  // namespace wadi::camel
