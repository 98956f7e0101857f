#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "landing/source.hpp"
#include "landing/spool/checkpoint.hpp"
#include "landing/spool/segments.hpp"
#include "landing/spool/submission.hpp"

namespace wadi::landing {

struct SpoolOptions {
  Capacity capacity;
  /// A batch is due at this size, or when its oldest record has waited for `flush_interval`.
  Capacity batch;
  Millis flush_interval = 0;
  /// Nothing is accepted while the disk has less room, which is kept for storing and merging what has been.
  std::uint64_t min_free_bytes = 0;
};

/// The durable queue between accepting a record and storing it. Submissions that arrive together share one fsync.
class Spool final : public Source {
 public:
  /// Called on the spool's thread: with null once the records are on disk, or with the reason why none of them is.
  using Completion = std::function<void(const std::exception_ptr&)>;

  struct Status {
    Tallies tallies{};
    std::array<std::uint64_t, max_feeds> waiting{};
    Capacity used;
    Millis lag = 0;
    std::uint64_t damaged_bytes = 0;
    /// Why the last write failed, until one succeeds; or that the disk is nearly full.
    std::string write_error;
  };

  Spool(const std::filesystem::path& directory, const SpoolOptions& options);

  [[nodiscard]] Submission new_submission(Millis received_at = now()) const {
    return {spool_id_, options_.capacity, received_at};
  }

  /// Throws Fault::Unavailable, and keeps nothing, if there is no room.
  void submit(Submission submission, Completion completion);

  /// Waits until every submission so far has been completed.
  void await_commits();

  std::optional<Batch> next(const std::stop_token& stop) override;
  void release(const Tallies& tallies) override;

  [[nodiscard]] Status status() const;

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
  const SpoolOptions options_;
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
