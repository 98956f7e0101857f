#include "app/data_directory.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::app {
namespace {

constexpr std::string_view url_file = "server-url";
constexpr std::string_view owner_file = "owner-access";

}  // namespace

std::unique_ptr<DataDirectory> DataDirectory::try_hold(const std::filesystem::path& path) {
  std::error_code error;
  if (create_directories(path, error)) sync_directory(absolute(path) / "..");
  if (error) {
    fail(Fault::Invalid, "cannot create {}: {}; choose another directory with --data-dir", path.string(),
         error.message());
  }
  auto directory = std::make_unique<DataDirectory>(absolute(path));
  if (!directory->lock_.try_lock()) return nullptr;
  if (exists(path / restoring_file)) {
    fail(Fault::Conflict, "a restore into {} did not finish; delete the directory, and restore again", path.string());
  }
  for (const auto name : {url_file, owner_file}) remove(path / name, error);
  return directory;
}

std::optional<http::ApiAddress> DataDirectory::owner_access(const std::filesystem::path& path) {
  if (!exists(path / owner_file)) return std::nullopt;
  const auto lines = split(read_file(path / owner_file), "\n");
  return http::ApiAddress{.url = lines.at(0), .token = lines.at(1)};
}

DataDirectory::~DataDirectory() {
  if (!has_announced_) return;
  std::error_code ignored;
  for (const auto name : {url_file, owner_file}) remove(path_ / name, ignored);
}

void DataDirectory::announce(const std::string& url, const http::ApiAddress& owner_access) {
  replace_file(path_ / owner_file, fmt::format("{}\n{}\n", owner_access.url, owner_access.token));
  replace_file(path_ / url_file, url + "\n");
  has_announced_ = true;
}

void DataDirectory::note_tables(const std::string& place) {
  if (!exists(path_ / "tables") || read_file(path_ / "tables") != place) replace_file(path_ / "tables", place);
}

void DataDirectory::require_tables(const std::string& place) const {
  const std::string noted = exists(path_ / "tables") ? read_file(path_ / "tables") : place;
  if (noted == place) return;
  fail(Fault::Conflict, "{} was served with {}, and these settings name {}; pass the server's --config", path_.string(),
       noted, place);
}

}  // namespace wadi::app
