#include "app/data_directory.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace wadi::app {
namespace {

constexpr std::string_view url_file = "server-url";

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
  remove(path / url_file, error);
  return directory;
}

std::optional<std::string> DataDirectory::server_url(const std::filesystem::path& path) {
  if (!exists(path / url_file)) return std::nullopt;
  return std::string(trim(read_file(path / url_file)));
}

DataDirectory::~DataDirectory() {
  std::error_code ignored;
  if (has_announced_) remove(path_ / url_file, ignored);
}

void DataDirectory::announce(const std::string& url) {
  replace_file(path_ / url_file, url + "\n");
  has_announced_ = true;
}

}  // namespace wadi::app
