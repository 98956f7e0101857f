#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "base/file.hpp"
#include "base/json.hpp"

// A backup's file: a manifest, then the pieces that it lists. docs/storage.md gives the format.
namespace wadi::backup {

/// One zstd frame, with a checksum.
std::string pack(std::string_view content);

/// The file appears under its name only once it is whole and on disk.
class ArchiveWriter {
 public:
  /// Refuses to replace a file that holds anything.
  explicit ArchiveWriter(const std::filesystem::path& path);
  ArchiveWriter(const ArchiveWriter&) = delete;
  ArchiveWriter& operator=(const ArchiveWriter&) = delete;
  ~ArchiveWriter();

  void add(std::string_view packed);

  /// Returns the file's size.
  std::uint64_t finish();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_path_;
  File draft_;
  std::uint64_t size_ = 0;
};

class ArchiveReader {
 public:
  /// Reads the whole file once, so that damage is found before anything is restored.
  explicit ArchiveReader(std::filesystem::path path);

  [[nodiscard]] const json::object& manifest() const { return manifest_; }

  /// The content of the next piece.
  std::string next();

 private:
  [[noreturn]] void fail_damaged() const;

  std::filesystem::path path_;
  std::ifstream file_;
  json::object manifest_;
};

}  // namespace wadi::backup
