#include "camel/agents/roster.hpp"

#include <algorithm>
#include <ranges>

#include "base/json.hpp"
#include "base/text.hpp"

namespace wadi::camel {
namespace {

constexpr std::size_t kept_entries = 100'000;
constexpr std::size_t spare_lines = 1000;

}  // namespace

Roster::Roster(std::filesystem::path path, landing::SharedState* shared) : path_(std::move(path)), shared_(shared) {
  // Nodes must agree on an instance's application, so what this one knew alone does not count.
  if (shared_ != nullptr || !exists(path_)) return;
  for (const std::string& line : split(read_file(path_), "\n")) {
    ++lines_;
    json::error_code torn;
    const json::value value = json::parse(line, torn);
    if (torn) continue;
    entries_[text_of(value.at("instanceId"))] = {
        .owner = {text_of(value.at("environmentId")), text_of(value.at("applicationId"))},
        .routes = json::value_to<std::vector<std::string>>(value.at("routeIds")),
        .started_at = integer_of(value.at("startedAt")),
        .turn = ++turns_};
  }
}

void Roster::look_for(std::string_view instance, Millis time) const {
  if (shared_ != nullptr && !instance.empty() && !knows(instance)) shared_->catch_up(time);
}

void Roster::adopt(const std::string& instance, const std::optional<Agent>& agent) {
  const std::scoped_lock lock(entries_mutex_);
  if (agent) {
    entries_[instance] = {.owner = agent->owner};
  } else {
    entries_.erase(instance);
  }
}

bool Roster::knows(std::string_view instance) const {
  const std::scoped_lock lock(entries_mutex_);
  return entries_.contains(instance);
}

Owner Roster::owner_of(std::string_view instance) const {
  const std::scoped_lock lock(entries_mutex_);
  const auto found = entries_.find(instance);
  return found == entries_.end() ? Owner{std::string(default_name), std::string(default_name)} : found->second.owner;
}

void Roster::complete(Agent& agent) const {
  const std::scoped_lock lock(entries_mutex_);
  const auto found = entries_.find(agent.instance);
  if (found == entries_.end()) return;
  agent.started_at = found->second.started_at;
  for (const std::string& route : found->second.routes) agent.routes[route].since = agent.registered_at;
}

void Roster::put(const Agent& agent) {
  const auto routes = std::views::keys(agent.routes);
  const std::scoped_lock file_lock(file_mutex_);
  Entry entry{agent.owner, {routes.begin(), routes.end()}, agent.started_at, ++turns_};
  const std::string line = line_of(agent.instance, entry);
  const auto known = entries_.find(agent.instance);
  if (known != entries_.end() && line_of(agent.instance, known->second) == line) return;

  File file(path_);
  file.write_at(file.size(), line);
  file.sync();
  if (lines_++ == 0) sync_directory(path_.parent_path());
  {
    const std::scoped_lock lock(entries_mutex_);
    entries_[agent.instance] = std::move(entry);
  }
  if (lines_ > (2 * std::min(entries_.size(), kept_entries)) + spare_lines) rewrite();
}

void Roster::forget(const Owner& owner) {
  const std::scoped_lock file_lock(file_mutex_);
  std::unique_lock lock(entries_mutex_);
  const auto forgotten = std::erase_if(entries_, [&](const auto& entry) { return entry.second.owner == owner; });
  lock.unlock();
  if (forgotten > 0 && shared_ == nullptr) rewrite();
}

std::string Roster::line_of(const std::string& instance, const Entry& entry) {
  // The line break comes first, so that a torn line does not take the next one with it.
  return "\n" + json::serialize(json::object{{"instanceId", instance},
                                             {"environmentId", entry.owner.environment},
                                             {"applicationId", entry.owner.application},
                                             {"routeIds", json::value_from(entry.routes)},
                                             {"startedAt", entry.started_at}});
}

void Roster::rewrite() {
  std::map<std::uint64_t, std::string> lines;
  for (const auto& [instance, entry] : entries_) lines[entry.turn] = line_of(instance, entry);
  while (lines.size() > kept_entries) lines.erase(lines.begin());
  std::string content;
  for (const auto& [turn, line] : lines) content += line;
  replace_file(path_, content);
  lines_ = lines.size();
  const std::scoped_lock lock(entries_mutex_);
  std::erase_if(entries_, [&](const auto& entry) { return !lines.contains(entry.second.turn); });
}

}  // namespace wadi::camel
