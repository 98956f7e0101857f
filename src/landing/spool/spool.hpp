#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "landing/log.hpp"
#include "landing/spool/checkpoint.hpp"
#include "landing/spool/segments.hpp"

namespace wadi::landing {

struct SpoolOptions {
  LogOptions log;
  /// Nothing is accepted while the disk has less room, which is kept for storing and merging what has been.
  std::uint64_t min_free_bytes = 0;
};

/// The log of a single node, in files. Submissions that arrive together share one fsync, and one that fails leaves
/// nothing.
class Spool final : public Log {
 public:
  Spool(const std::filesystem::path& directory, const SpoolOptions& options);

  [[nodiscard]] Submission new_submission(Millis received_at) const override {
    return {spool_id_, options_.capacity, received_at};
  }

  void submit(Submission submission, Completion completion) override;
  void await_commits() override;

  std::optional<Batch> next(const std::stop_token& stop) override;
  void release(const Tallies& tallies) override;

  [[nodiscard]] Status status() const override;

  /// Throws Fault::Unavailable if the disk is nearly full.
  void require_free_space() const;

  /// The files of a spool that holds what waits in this one.
  struct Copy {
    std::string checkpoint;
    std::map<std::string, MappedBytes> segments;
  };

  /// No batch may be released meanwhile.
  [[nodiscard]] Copy copy() const;

 private:
  struct Pending {
    Submission submission;
    Completion completion;
  };

  /// A group of submissions on disk.
  struct Commit {
    std::uint64_t end = 0;
    Millis received_at = 0;
  };

  void recover();
  void commit_forever(const std::stop_token& stop);
  void commit(const std::vector<Pending>& group);
  std::uint64_t await_due_batch(const std::stop_token& stop);
  [[nodiscard]] Capacity waiting_size() const;
  [[nodiscard]] std::string space_problem() const;

  const std::filesystem::path directory_;
  const LogOptions options_;
  const std::uint64_t min_free_bytes_;
  Segments segments_;
  CheckpointFile checkpoint_file_;
  std::uint64_t spool_id_ = 0;
  std::uint64_t batch_damaged_bytes_ = 0;

  /// Guards what follows. The reading thread, which alone changes `checkpoint_`, reads that without it.
  mutable std::mutex mutex_;
  Checkpoint checkpoint_;
  std::vector<Pending> pending_;
  Capacity uncommitted_;
  std::uint64_t end_ = 0;
  std::deque<Commit> commits_;
  std::array<std::uint64_t, max_feeds> waiting_{};
  std::string write_error_;
  std::condition_variable_any submitted_;
  std::condition_variable_any batch_changed_;

  std::jthread committer_;
};

}  // namespace wadi::landing
