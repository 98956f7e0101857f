#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "base/file.hpp"
#include "landing/source.hpp"

namespace wadi::landing {

/// How far the spool has been stored. It lies on disk as it does here.
struct Checkpoint {
  std::uint64_t format_version = 1;
  std::uint64_t spool_id = 0;
  std::uint64_t batch_number = 0;
  /// Everything before this position is stored.
  std::uint64_t stored_to = 0;
  /// Where the batch under way ends; `stored_to` if there is none.
  std::uint64_t batch_end = 0;
  std::uint64_t damaged_bytes = 0;
  Tallies tallies{};
};

/// Holds two copies, written one after the other, so that neither a torn write nor a bad sector loses the checkpoint.
/// It never grows, so it can be written on a full disk.
class CheckpointFile {
 public:
  /// Creates the file, with a new spool id, if `may_create`.
  CheckpointFile(std::filesystem::path path, bool may_create);

  /// What the file holds for a checkpoint.
  static std::string content_for(const Checkpoint& checkpoint);

  [[nodiscard]] Checkpoint load() const;
  void save(const Checkpoint& checkpoint);

 private:
  std::filesystem::path path_;
  std::unique_ptr<File> file_;
};

}  // namespace wadi::landing
