#include "landing/spool/spool.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <utility>

#include "base/error.hpp"

namespace wadi::landing {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

bool reaches(Capacity size, Capacity limit) { return size.records >= limit.records || size.bytes >= limit.bytes; }

struct Reading {
  std::uint64_t end = 0;
  std::uint64_t damaged_bytes = 0;
};

/// Fills `batch` from [begin, end), as far as `limit` allows.
Reading read_batch(const Segments& segments, std::uint64_t begin, std::uint64_t end, Capacity limit, Batch& batch) {
  Reading reading{.end = begin};
  const auto skip_to = [&](std::uint64_t position) {
    if (position > reading.end) {
      add_damage_report(
          batch, reading.end,
          fmt::format("{} damaged bytes at position {} of the spool were skipped; the records in them are lost",
                      position - reading.end, reading.end));
    }
    reading.damaged_bytes += position - std::exchange(reading.end, position);
  };
  const auto full = [&] { return reaches({.records = batch.records.size(), .bytes = reading.end - begin}, limit); };
  while (reading.end < end && !full()) {
    const auto stretch = segments.read(reading.end, end);
    skip_to(stretch ? stretch->begin : end);
    if (!stretch) break;
    batch.storage.push_back(stretch->mapped.owner);
    for (FrameReader frames(stretch->mapped.bytes, batch.source); !frames.done() && !full();) {
      if (const auto record = frames.next()) {
        batch.records.push_back(*record);
        reading.end = stretch->begin + frames.position();
      } else {
        skip_to(stretch->begin + frames.position());
      }
    }
  }
  return reading;
}

}  // namespace

Spool::Spool(const std::filesystem::path& directory, const SpoolOptions& options)
    : directory_(directory),
      options_(options.log),
      min_free_bytes_(options.min_free_bytes),
      segments_(directory),
      checkpoint_file_(directory / "checkpoint", segments_.empty()),
      checkpoint_(checkpoint_file_.load()) {
  spool_id_ = checkpoint_.spool_id;
  recover();
  committer_ = std::jthread([this](const std::stop_token& stop) { commit_forever(stop); });
}

void Spool::recover() {
  end_ = checkpoint_.batch_end;
  Millis oldest = now();
  std::uint64_t position = checkpoint_.stored_to;
  while (const auto stretch = segments_.read(position, unlimited)) {
    for (FrameReader frames(stretch->mapped.bytes, spool_id_); !frames.done();) {
      const auto record = frames.next();
      if (!record) continue;
      ++waiting_.at(record->feed);
      oldest = std::min(oldest, record->received_at);
      end_ = std::max(end_, stretch->begin + frames.position());
    }
    position = stretch->begin + stretch->mapped.bytes.size();
  }
  if (position > end_) spdlog::warn("dropping {} bytes of a torn write at the end of the spool", position - end_);
  end_ = segments_.resume_at(end_);
  if (end_ > checkpoint_.stored_to) commits_.push_back({.end = end_, .received_at = oldest});
}

void Spool::submit(Submission submission, Completion completion) {
  require_free_space();
  const std::scoped_lock lock(mutex_);
  const Capacity waiting = waiting_size();
  const Capacity uncommitted{.records = uncommitted_.records + submission.records_,
                             .bytes = uncommitted_.bytes + submission.bytes_.size()};
  if (waiting.records + uncommitted.records > options_.capacity.records ||
      waiting.bytes + uncommitted.bytes > options_.capacity.bytes) {
    fail(Fault::Unavailable, "the buffer is full, and nothing of this request was kept; send it again later");
  }
  uncommitted_ = uncommitted;
  pending_.push_back({.submission = std::move(submission), .completion = std::move(completion)});
  submitted_.notify_one();
}

void Spool::await_commits() {
  std::promise<void> passed;
  {
    const std::scoped_lock lock(mutex_);
    pending_.push_back({.submission = new_submission(now()), .completion = [&](const auto&) { passed.set_value(); }});
    submitted_.notify_one();
  }
  passed.get_future().wait();
}

void Spool::commit_forever(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return !pending_.empty(); })) {
    auto group = std::exchange(pending_, {});
    lock.unlock();
    commit(group);
    group.clear();
    lock.lock();
  }
}

void Spool::commit(const std::vector<Pending>& group) {
  std::vector<std::string_view> pieces;
  for (const auto& [submission, completion] : group) {
    if (submission.records_ > 0) pieces.push_back(submission.bytes_.view());
  }
  std::exception_ptr failure;
  std::string error;
  std::uint64_t end = 0;
  try {
    if (!pieces.empty()) end = segments_.append(pieces);
  } catch (const std::exception& cause) {
    error = cause.what();
    failure = std::make_exception_ptr(Error(Fault::Unavailable, error + "; nothing of this request was kept"));
  }
  if (!pieces.empty()) {
    const std::scoped_lock lock(mutex_);
    if (!error.empty() && error != write_error_) spdlog::error("{}", error);
    write_error_ = error;
    for (const auto& [submission, completion] : group) {
      uncommitted_.records -= submission.records_;
      uncommitted_.bytes -= submission.bytes_.size();
      if (!failure) std::ranges::transform(waiting_, submission.records_by_feed_, waiting_.begin(), std::plus());
    }
    if (!failure) {
      end_ = end;
      commits_.push_back({.end = end, .received_at = group.front().submission.received_at_});
      if (commits_.size() == 1 || reaches(waiting_size(), options_.batch)) batch_changed_.notify_one();
    }
  }
  for (const Pending& pending : group) pending.completion(failure);
}

std::optional<Batch> Spool::next(const std::stop_token& stop) {
  Checkpoint checkpoint = checkpoint_;
  const bool resumes = checkpoint.batch_end > checkpoint.stored_to;
  if (!resumes) {
    checkpoint.batch_end = await_due_batch(stop);
    if (checkpoint.batch_end == checkpoint.stored_to) return std::nullopt;
    // Taken from the clock, so that a copy of an older spool does not use its successor's numbers again.
    checkpoint.batch_number = std::max<std::uint64_t>(checkpoint.batch_number + 1, now());
  }
  Batch batch{.source = spool_id_, .number = checkpoint.batch_number, .first_attempt = !resumes};
  const Capacity limit = resumes ? Capacity{.records = unlimited, .bytes = unlimited} : options_.batch;
  const Reading reading = read_batch(segments_, checkpoint.stored_to, checkpoint.batch_end, limit, batch);
  batch_damaged_bytes_ = reading.damaged_bytes;
  checkpoint.batch_end = reading.end;
  if (!resumes) checkpoint_file_.save(checkpoint);
  const std::scoped_lock lock(mutex_);
  checkpoint_ = checkpoint;
  return batch;
}

std::uint64_t Spool::await_due_batch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!batch_changed_.wait(lock, stop, [&] { return !commits_.empty(); })) return end_;
  const Millis waited = std::max<Millis>(0, now() - commits_.front().received_at);
  batch_changed_.wait_for(lock, stop, std::chrono::milliseconds(options_.flush_interval - waited),
                          [&] { return reaches(waiting_size(), options_.batch); });
  return end_;
}

void Spool::release(const Tallies& tallies) {
  Checkpoint checkpoint = checkpoint_;
  checkpoint.stored_to = checkpoint.batch_end;
  checkpoint.damaged_bytes += batch_damaged_bytes_;
  for (std::size_t feed = 0; feed < max_feeds; ++feed) checkpoint.tallies.at(feed) += tallies.at(feed);
  checkpoint_file_.save(checkpoint);
  segments_.remove_before(checkpoint.stored_to);

  const std::scoped_lock lock(mutex_);
  checkpoint_ = checkpoint;
  while (!commits_.empty() && commits_.front().end <= checkpoint.stored_to) commits_.pop_front();
  for (std::size_t feed = 0; feed < max_feeds; ++feed) {
    // Records that were damaged while they waited are never read, so an empty spool settles the count.
    waiting_.at(feed) -= commits_.empty() ? waiting_.at(feed) : std::min(waiting_.at(feed), tallies.at(feed).received);
  }
}

Spool::Status Spool::status() const {
  const std::string shortage = space_problem();
  const std::scoped_lock lock(mutex_);
  return {.tallies = checkpoint_.tallies,
          .waiting = waiting_,
          .used = waiting_size(),
          .lag = commits_.empty() ? 0 : std::max<Millis>(0, now() - commits_.front().received_at),
          .damaged_bytes = checkpoint_.damaged_bytes,
          .write_error = shortage.empty() ? write_error_ : shortage};
}

void Spool::require_free_space() const {
  if (const std::string problem = space_problem(); !problem.empty()) throw Error(Fault::Unavailable, problem);
}

std::string Spool::space_problem() const {
  std::error_code unknown;
  if (space(directory_, unknown).available >= min_free_bytes_) return "";
  return fmt::format("the disk has less than {} MiB free (ingestion.min-free-bytes), so new records must wait",
                     min_free_bytes_ >> 20);
}

Spool::Copy Spool::copy() const {
  std::unique_lock lock(mutex_);
  Copy copy{.checkpoint = CheckpointFile::content_for(checkpoint_)};
  std::uint64_t position = checkpoint_.stored_to;
  const std::uint64_t end = end_;
  lock.unlock();
  while (const auto stretch = segments_.read(position, end)) {
    copy.segments[segments_.path_of(stretch->begin).filename()] = stretch->mapped;
    position = stretch->begin + stretch->mapped.bytes.size();
  }
  return copy;
}

Capacity Spool::waiting_size() const {
  return {.records = std::reduce(waiting_.begin(), waiting_.end()), .bytes = end_ - checkpoint_.stored_to};
}

}  // namespace wadi::landing
