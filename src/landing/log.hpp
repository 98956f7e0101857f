#pragma once

#include <exception>
#include <functional>
#include <string>

#include "landing/source.hpp"
#include "landing/spool/submission.hpp"

namespace wadi::landing {

struct LogOptions {
  Capacity capacity;
  /// A batch is due at this size, or when its oldest record has waited for `flush_interval`.
  Capacity batch;
  Millis flush_interval = 0;
};

/// The durable queue between accepting a record and storing it: the spool, or a topic that several nodes share.
class Log : public Source {
 public:
  /// Called once, on any thread: with null when all the records are durable, or else with the reason.
  using Completion = std::function<void(const std::exception_ptr&)>;

  struct Status {
    Tallies tallies{};
    std::array<std::uint64_t, max_feeds> waiting{};
    Capacity used;
    Millis lag = 0;
    std::uint64_t damaged_bytes = 0;
    /// Why new records are not accepted, other than for the capacity.
    std::string write_error;
  };

  [[nodiscard]] virtual Submission new_submission(Millis received_at) const = 0;

  /// Throws Fault::Unavailable, and keeps nothing, if there is no room.
  virtual void submit(Submission submission, Completion completion) = 0;

  /// Waits until every submission so far has been completed.
  virtual void await_commits() = 0;

  /// From memory.
  [[nodiscard]] virtual Status status() const = 0;
};

/// Reports what cannot be read as a reject of the log's own. Its content stays out: it is not known to be text.
void add_damage_report(Batch& batch, std::uint64_t position, const std::string& reason);

}  // namespace wadi::landing
