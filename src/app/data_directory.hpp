#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "http/api_client.hpp"

namespace wadi::app {

/// A data directory, held by this process alone for as long as this lives.
class DataDirectory {
 public:
  /// There for as long as a restore is not complete.
  static constexpr std::string_view restoring_file = "restoring";

  /// Creates it if need be. Null if another process holds it.
  static std::unique_ptr<DataDirectory> try_hold(const std::filesystem::path& path);

  /// How its owner calls the server that holds it, once that serves.
  static std::optional<http::ApiAddress> owner_access(const std::filesystem::path& path);

  explicit DataDirectory(std::filesystem::path path) : path_(std::move(path)), lock_(path_ / "lock") {}
  DataDirectory(const DataDirectory&) = delete;
  DataDirectory& operator=(const DataDirectory&) = delete;
  ~DataDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void announce(const std::string& url, const http::ApiAddress& owner_access);

  /// Where the tables were when it was last served. A command with other settings would find empty ones.
  void note_tables(const std::string& place);
  void require_tables(const std::string& place) const;

 private:
  std::filesystem::path path_;
  File lock_;
  bool has_announced_ = false;
};

}  // namespace wadi::app
