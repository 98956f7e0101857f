#include "camel/search/steps.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "camel/otlp/stored_steps.hpp"
#include "camel/search/search.hpp"
#include "camel/storage/execution.hpp"

namespace wadi::camel {
namespace {

constexpr std::int64_t default_step_limit = 1000;
constexpr std::int64_t max_step_limit = 10'000;

/// An execution's steps, by their places from 1. Place 0 is the execution.
class StepTree {
 public:
  /// Late steps were numbered as they came, so then their times say more.
  StepTree(const json::value& execution, bool has_late_steps)
      : texts_(execution.at("stepTexts").as_array()),
        numbers_(execution.at("stepNumbers").as_array()),
        start_time_(static_cast<Millis>(place_of(execution).front())),
        children_(texts_[0].as_array().size() + 1) {
    for (std::size_t place = 1; place < children_.size(); ++place) children_.at(parent(place)).push_back(place);
    for (auto& siblings : children_) {
      std::ranges::stable_sort(siblings, {},
                               [&](auto place) { return has_late_steps ? number(3, place) : seq(place); });
    }
    std::map<std::string_view, std::size_t> runs;
    std::size_t index = 0;
    ranks_.resize(children_.size());
    visit_depth_first([&](std::size_t place) { ranks_[place] = {.index = index++, .run = runs[id(place)]++}; });
  }

  [[nodiscard]] std::size_t size() const { return children_.size() - 1; }
  [[nodiscard]] std::string_view id(std::size_t place) const { return text(0, place); }
  [[nodiscard]] std::string_view status(std::size_t place) const { return text(2, place); }
  [[nodiscard]] std::size_t parent(std::size_t place) const { return number(1, place); }
  [[nodiscard]] const std::vector<std::size_t>& children(std::size_t place) const { return children_[place]; }

  [[nodiscard]] std::optional<Millis> duration(std::size_t place) const {
    return number(4, place) == Step::no_duration ? std::nullopt : std::optional(number(4, place));
  }

  void visit_depth_first(const std::function<void(std::size_t)>& visit, std::size_t place = 0) const {
    for (const std::size_t child : children_[place]) {
      visit(child);
      visit_depth_first(visit, child);
    }
  }

  [[nodiscard]] json::object describe(std::size_t place) const {
    const auto unless = [](bool is_unknown, const auto& value) { return is_unknown ? nullptr : json::value(value); };
    const bool has_start = number(3, place) != Step::no_offset;
    const Millis start = start_time_ + number(3, place);
    const auto spent = duration(place);
    return {{"seq", seq(place)},
            {"index", ranks_[place].index},
            {"run", ranks_[place].run},
            {"parentSeq", parent(place) == 0 ? json::value() : json::value(seq(parent(place)))},
            {"processorId", unless(id(place).empty(), id(place))},
            {"processorType", unless(text(1, place).empty(), text(1, place))},
            {"status", status(place)},
            {"startTime", unless(!has_start, format_instant(start))},
            {"endTime", unless(!has_start || !spent, format_instant(start + spent.value_or(0)))},
            {"durationMs", unless(!spent, spent.value_or(0))},
            {"iteration", unless(number(2, place) == Step::no_iteration, number(2, place))}};
  }

 private:
  /// Depth first: among all steps, and among those with its id.
  struct Rank {
    std::size_t index = 0;
    std::size_t run = 0;
  };

  [[nodiscard]] std::int64_t seq(std::size_t place) const { return number(0, place); }
  [[nodiscard]] std::string_view text(std::size_t column, std::size_t place) const {
    return texts_[column].at(place - 1).as_string();
  }
  [[nodiscard]] std::int64_t number(std::size_t column, std::size_t place) const {
    return integer_of(numbers_[column].at(place - 1));
  }

  const json::array& texts_;
  const json::array& numbers_;
  Millis start_time_;
  std::vector<std::vector<std::size_t>> children_;
  std::vector<Rank> ranks_;
};

/// The steps to show, by their places.
using Shown = std::map<std::size_t, json::object>;

void add_payloads(clickhouse::Engine& engine, std::string_view source, Shown& shown) {
  if (shown.empty()) return;
  for (const auto& row : engine.rows({fmt::format(
           "SELECT place, nullIf(error_type, '') AS errorType, nullIf(error_message, '') AS errorMessage, attributes{} "
           "FROM {} AND place IN ({})",
           payload_columns, source, fmt::join(std::views::keys(shown), ","))})) {
    json::object& step = shown.at(integer_of(row.at("place")));
    for (const auto& member : row.as_object()) step.insert(member);
    step.erase("place");
  }
}

json::array nest(const StepTree& tree, Shown& shown, std::size_t place = 0) {
  json::array steps;
  for (const std::size_t child : tree.children(place)) {
    const auto step = shown.find(child);
    if (step == shown.end()) continue;
    step->second["children"] = nest(tree, shown, child);
    steps.push_back(std::move(step->second));
  }
  return steps;
}

void add_totals(const StepTree& tree, json::object& execution) {
  struct Total {
    std::int64_t count = 0;
    std::int64_t failed = 0;
    Millis duration = 0;
  };
  std::map<std::string_view, Total> by_id;
  std::int64_t failed = 0;
  for (std::size_t place = 1; place <= tree.size(); ++place) {
    const int failure = tree.status(place) == "FAILED" ? 1 : 0;
    Total& total = by_id[tree.id(place)];
    total = {total.count + 1, total.failed + failure, total.duration + tree.duration(place).value_or(0)};
    failed += failure;
  }
  json::array totals;
  for (const auto& [id, total] : by_id) {
    totals.push_back(json::object{{"processorId", id},
                                  {"count", total.count},
                                  {"failedCount", total.failed},
                                  {"totalDurationMs", total.duration}});
  }
  execution["stepCount"] = tree.size();
  execution["failedStepCount"] = failed;
  execution["stepTotals"] = std::move(totals);
}

}  // namespace

void add_steps(clickhouse::Engine& engine, json::value& execution, const Arguments& arguments) {
  const auto offset = arguments.integer("stepOffset", 0, std::numeric_limits<std::int32_t>::max()).value_or(0);
  const auto end = offset + arguments.integer("stepLimit", 0, max_step_limit).value_or(default_step_limit);
  const std::string_view status = arguments.choice("stepStatus", {"any", "RUNNING", "COMPLETED", "FAILED"});
  const auto processor = arguments.text("processorId");

  const json::value* const row = &execution;
  const std::string key = keys_condition({&row, 1});
  const std::string payloads =
      execution.at("status") == "INCOMPLETE"
          ? otlp::add_loose_steps(engine, execution)
          : fmt::format("step_payloads WHERE {} AND finished = {}", key, integer_of(execution.at("finished")));
  const bool has_late_steps = otlp::add_late_steps(engine, execution, key);
  const StepTree tree(execution, has_late_steps);
  Shown shown;
  std::int64_t matches = 0;
  tree.visit_depth_first([&](std::size_t place) {
    if ((status != "any" && tree.status(place) != status) || (processor && tree.id(place) != *processor)) return;
    if (matches >= offset && matches < end) (shown[place] = tree.describe(place))["onPage"] = true;
    ++matches;
  });
  add_payloads(engine, payloads, shown);
  const std::vector<std::size_t> page(std::views::keys(shown).begin(), std::views::keys(shown).end());
  for (const std::size_t place : page) {
    for (auto above = tree.parent(place); above != 0 && !shown.contains(above); above = tree.parent(above)) {
      (shown[above] = tree.describe(above))["onPage"] = false;
    }
  }

  json::object additions{{"nextStepOffset", matches > end ? json::value(end) : nullptr}};
  additions["processors"] = nest(tree, shown);
  add_totals(tree, additions);
  for (const auto* used : {"stepTexts", "stepNumbers", "finished"}) execution.as_object().erase(used);
  for (auto& member : additions) execution.as_object()[member.key()] = std::move(member.value());
}

}  // namespace wadi::camel
