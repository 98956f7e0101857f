#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "base/file.hpp"

namespace wadi::landing {

/// An append-only run of bytes, kept as files named after the position at which each begins. One thread may append
/// while another reads and removes.
class Segments {
 public:
  explicit Segments(std::filesystem::path directory);

  [[nodiscard]] bool empty() const;

  /// Appending goes on at `position`; whatever lies after it in the last file is cut off. Returns the end.
  std::uint64_t resume_at(std::uint64_t position);

  /// Writes and syncs all of `pieces`, or throws and keeps none. Returns the new end.
  std::uint64_t append(std::span<const std::string_view> pieces);

  struct Stretch {
    std::uint64_t begin = 0;
    MappedBytes mapped;
  };

  /// The first bytes that exist in [begin, end), up to the end of their file; none if there are none.
  [[nodiscard]] std::optional<Stretch> read(std::uint64_t begin, std::uint64_t end) const;

  /// Deletes the files that hold nothing at or after `position`, apart from the one being appended to.
  void remove_before(std::uint64_t position);

  [[nodiscard]] std::filesystem::path path_of(std::uint64_t begin) const;

 private:
  std::pair<std::uint64_t, std::shared_ptr<File>> file_to_append_to();

  std::filesystem::path directory_;
  std::uint64_t end_ = 0;
  mutable std::mutex files_mutex_;
  std::map<std::uint64_t, std::shared_ptr<File>> files_;
};

}  // namespace wadi::landing
