#pragma once

#include <filesystem>
#include <mutex>

#include "base/hash.hpp"
#include "landing/shared_state.hpp"
#include "landing/source.hpp"

namespace wadi::app {

/// What became of the records of imported files. They bypass the spool, which keeps the other feeds' counts.
class ImportCounts {
 public:
  /// With a `shared` state, each process keeps its own counts there, and the file is not used.
  ImportCounts(std::filesystem::path file, landing::SharedState* shared);

  /// Counts a batch that is stored, so a failure to save the counts is only logged.
  void add(const landing::Tally& tally);

  [[nodiscard]] landing::Tally total() const;

 private:
  std::filesystem::path file_;
  landing::SharedState* shared_;
  std::string process_ = std::to_string(random_id());
  /// Orders the writes, which `total` must not wait for.
  std::mutex saving_;
  mutable std::mutex mutex_;
  landing::Tally total_;
};

}  // namespace wadi::app
