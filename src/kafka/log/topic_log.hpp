#pragma once

#include <condition_variable>
#include <set>

#include "kafka/log/backlog.hpp"
#include "kafka/log/member.hpp"
#include "kafka/producer.hpp"
#include "landing/feed.hpp"

namespace wadi::kafka {

/// A topic in the spool's place. Any node writes a record to the partition of its key, and that partition's owner
/// stores it. A message holds the spool's frames, as many as one request has for the partition.
class TopicLog final : public landing::Log {
 public:
  /// Creates the topic if need be. Another number of partitions is a Fault::Conflict.
  TopicLog(const Subscription& subscription, int partitions, const landing::LogOptions& options);

  /// Must come before any submission: a record's feed gives its key.
  void set_feeds(const std::vector<landing::Feed*>& feeds);

  /// Joins the group. Must come before `next`.
  void start();

  [[nodiscard]] landing::Submission new_submission(Millis received_at) const override {
    return {frame_id, options_.capacity, received_at};
  }

  /// After a failure some of the records may be kept, and are repeats when the request is sent again.
  void submit(landing::Submission submission, Completion completion) override;
  void await_commits() override;

  std::optional<landing::Batch> next(const std::stop_token& stop) override { return member_->next(stop); }
  void release(const landing::Tallies& tallies) override { member_->release(tallies); }

  /// Of all the nodes together, as last measured.
  [[nodiscard]] Status status() const override;

  /// Makes the status exact, if the brokers answer.
  void measure();

  /// Waits, for a limited time, until the batches that any node has begun are stored.
  void await_batches();

 private:
  struct Parcel {
    std::int32_t partition = 0;
    Bytes frames;
    Load load;
  };
  struct Delivery;

  [[nodiscard]] std::vector<Parcel> pack(const landing::Submission& submission) const;
  void settle(Delivery& delivery, const Parcel& parcel, rd_kafka_resp_err_t error, std::int64_t offset);
  [[nodiscard]] std::exception_ptr failure_of(rd_kafka_resp_err_t error) const;

  const Subscription subscription_;
  const int partitions_;
  const landing::LogOptions options_;
  std::array<const landing::Feed*, landing::max_feeds> feeds_{};
  Backlog backlog_;

  std::mutex mutex_;
  std::uint64_t submissions_ = 0;
  std::set<std::uint64_t> under_way_;
  std::condition_variable completed_;

  Producer producer_;
  std::unique_ptr<Member> member_;
  std::jthread measurer_;
};

}  // namespace wadi::kafka
