#include "backup/backups.hpp"

#include "backup/archive.hpp"
#include "base/hash.hpp"

namespace wadi::backup {
namespace {

constexpr Millis abandoned_after = 5 * minute_ms;

}  // namespace

void Backups::add_routes(http::Router& router) {
  router.add_api({.method = "POST", .path = "/backups", .handler = http::answer([this](auto&) { return begin(); })});
  router.add_api({.method = "GET",
                  .path = "/backups/{id}/pieces/{number}",
                  .role = http::Role::Admin,
                  .handler = http::answer([this](const auto& request) { return piece(request.arguments); })});
  router.add_api({.method = "DELETE", .path = "/backups/{id}", .handler = http::answer([this](const auto& request) {
                                                                 return end(request.arguments);
                                                               })});
}

http::Response Backups::begin() {
  const std::string id = fmt::format("{:016x}", random_id());
  const std::scoped_lock lock(mutex_);
  try {
    const auto snapshot = std::make_shared<const Snapshot>(engine_, subject_, id);
    open_[id] = {.snapshot = snapshot, .last_used = now()};
    return http::json_response(json::object{{"id", id}, {"manifest", snapshot->manifest()}}, 201);
  } catch (...) {
    may_have_leftovers_ = true;
    throw;
  }
}

http::Response Backups::piece(const http::Arguments& arguments) {
  std::unique_lock lock(mutex_);
  const auto found = open_.find(arguments.required("id"));
  if (found == open_.end()) fail(Fault::NotFound, "the server no longer has this backup; take it again");
  found->second.last_used = now();
  const auto snapshot = found->second.snapshot;
  lock.unlock();
  const auto number = arguments.integer("number", 0, std::ssize(snapshot->manifest().at("pieces").as_array()) - 1);
  return {.content_type = "application/zstd", .body = pack(snapshot->read(number.value_or(0)))};
}

http::Response Backups::end(const http::Arguments& arguments) {
  {
    const std::scoped_lock lock(mutex_);
    if (open_.erase(arguments.required("id")) > 0) may_have_leftovers_ = true;
  }
  tidy();
  return http::no_content();
}

void Backups::tidy() {
  const std::scoped_lock lock(mutex_);
  const auto is_abandoned = [](const auto& entry) { return entry.second.last_used < now() - abandoned_after; };
  if (std::erase_if(open_, is_abandoned) > 0) may_have_leftovers_ = true;
  if (!may_have_leftovers_) return;
  std::vector<std::string> ids;
  ids.reserve(open_.size());
  for (const auto& [id, backup] : open_) ids.push_back(id);
  Snapshot::drop_copies(engine_, ids);
  may_have_leftovers_ = false;
}

}  // namespace wadi::backup
