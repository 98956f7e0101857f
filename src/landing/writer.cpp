#include "landing/writer.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/periodic.hpp"
#include "landing/rejects_table.hpp"

namespace wadi::landing {
namespace {

constexpr Millis first_retry_delay = 50;
constexpr Millis longest_retry_delay = 2 * second_ms;

/// Keeps a phase odd for a scope.
class Attempt {
 public:
  explicit Attempt(std::atomic<std::uint32_t>& phase) : phase_(phase) { ++phase_; }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    ++phase_;
    phase_.notify_all();
  }

 private:
  std::atomic<std::uint32_t>& phase_;
};

}  // namespace

Writer::Writer(Source& source, Destination destination, prometheus::Registry& metrics)
    : source_(source),
      destination_(std::move(destination)),
      flush_seconds_(prometheus::BuildHistogram()
                         .Name("wadi_flush_seconds")
                         .Help("Time taken to store a batch")
                         .Register(metrics)
                         .Add({}, prometheus::Histogram::BucketBoundaries{0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10})),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Writer::await_attempt() {
  if (const std::uint32_t phase = attempt_phase_; phase % 2 == 1) attempt_phase_.wait(phase);
}

std::string Writer::last_error() const {
  const std::scoped_lock lock(mutex_);
  return last_error_;
}

void Writer::run(const std::stop_token& stop) {
  for (Millis delay = first_retry_delay;;) {
    const bool is_last_chance = stop.stop_requested();
    try {
      const auto batch = source_.next(stop);
      if (!batch) return;
      const std::scoped_lock landing(landing_mutex_);
      const auto began = std::chrono::steady_clock::now();
      const Tallies tallies = land(*batch);
      note_error("");
      source_.release(tallies);
      flush_seconds_.Observe(std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
      delay = first_retry_delay;
    } catch (const BatchWithdrawn&) {
      note_error("");
      if (is_last_chance) return;
    } catch (const std::exception& error) {
      note_error(error.what());
      if (is_last_chance) {
        spdlog::warn("the waiting records stay on disk, and will be stored after the next start");
        return;
      }
      pause(stop, std::exchange(delay, std::min(2 * delay, longest_retry_delay)));
    }
  }
}

Tallies Writer::land(const Batch& batch) {
  const Attempt attempt(attempt_phase_);
  return land_batch(destination_, batch);
}

void Writer::note_error(const std::string& error) {
  const std::scoped_lock lock(mutex_);
  if (error == std::exchange(last_error_, error)) return;
  if (error.empty()) {
    spdlog::info("records are being stored again");
  } else {
    spdlog::warn("records are waiting, and will be tried again: {}", error);
  }
}

Tallies land_batch(const Writer::Destination& destination, const Batch& batch) {
  destination.prepare();
  const Landing landing{.engine = destination.engine, .tenant = destination.tenant, .batch = batch};
  std::array<Feed*, max_feeds> feeds{};
  for (Feed* feed : destination.feeds) feeds.at(feed->id()) = feed;

  Tallies tallies{};
  std::array<std::vector<Record>, max_feeds> records;
  Partitioned<RejectRows> rejects(landing, destination.rejects);
  const StoredRejects stored_rejects(landing, destination.rejects);
  for (const Record& record : batch.records) {
    const Feed* feed = feeds.at(record.feed);
    if (feed == nullptr && !record.rejected) {
      fail(Fault::Conflict, "records of the unknown feed {} are waiting; run a newer Wadi", record.feed);
    }
    ++tallies.at(record.feed).received;
    if (!record.rejected) {
      records.at(record.feed).push_back(record);
      continue;
    }
    ++tallies.at(record.feed).rejected;
    const Reject reject = Reject::decode(record.bytes);
    if (feed != nullptr && !feed->keeps(reject, record.received_at)) continue;
    if (stored_rejects.contains(reject)) continue;
    rejects.at(record.received_at).add(landing, feed != nullptr ? feed->name() : "spool", reject, record.received_at);
  }

  for (Feed* feed : destination.feeds) {
    if (!records.at(feed->id()).empty()) tallies.at(feed->id()) += feed->land(landing, records.at(feed->id()));
  }
  rejects.store();
  return tallies;
}

}  // namespace wadi::landing
