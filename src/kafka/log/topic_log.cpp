#include "kafka/log/topic_log.hpp"

#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "base/periodic.hpp"

namespace wadi::kafka {
namespace {

/// Below Kafka's default limit of 1 MB. Only a single record makes a larger message.
constexpr std::size_t parcel_bytes = 900'000;
constexpr Millis measuring_interval = 500;
constexpr Millis batch_patience = 30 * second_ms;

Properties topic_config() {
  return {{"cleanup.policy", "delete"},
          {"flush.messages", "1"},
          {"max.message.bytes", std::to_string(Producer::max_message_bytes)}};
}

}  // namespace

/// One submission's messages on their way.
struct TopicLog::Delivery {
  std::uint64_t number = 0;
  std::vector<Parcel> parcels;
  Completion completion;
  std::atomic<std::size_t> settled = 0;
  std::atomic<rd_kafka_resp_err_t> error = RD_KAFKA_RESP_ERR_NO_ERROR;
};

TopicLog::TopicLog(const Subscription& subscription, int partitions, const landing::LogOptions& options)
    : subscription_(subscription),
      partitions_(partitions),
      options_(options),
      backlog_(subscription, partitions, options.capacity),
      producer_(subscription, subscription.topics.front()) {
  // Nodes that deal keys to different partitions would store one execution in two places at once.
  if (const int found = producer_.ensure_topic(partitions, topic_config()); found != partitions) {
    fail(Fault::Conflict, "the Kafka topic {0} has {1} partitions; set ingestion.partitions to {1}",
         subscription.topics.front(), found);
  }
}

void TopicLog::set_feeds(const std::vector<landing::Feed*>& feeds) {
  for (const landing::Feed* feed : feeds) feeds_.at(feed->id()) = feed;
}

void TopicLog::start() {
  member_ = std::make_unique<Member>(subscription_, partitions_, options_);
  patiently([this] { backlog_.measure(/*exactly=*/false); });
  measurer_ = run_periodically(measuring_interval, [this] { backlog_.measure(/*exactly=*/false); });
}

void TopicLog::submit(landing::Submission submission, Completion completion) {
  const auto delivery = std::make_shared<Delivery>(0, pack(submission), std::move(completion));
  const landing::Capacity size{.records = submission.records(), .bytes = submission.frames().size()};
  // A few such requests between two measurements would go far beyond the capacity.
  if (size.records > options_.capacity.records / 10 || size.bytes > options_.capacity.bytes / 10) measure();
  backlog_.admit(size);
  if (delivery->parcels.empty()) {
    delivery->completion(nullptr);
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    under_way_.insert(delivery->number = ++submissions_);
  }
  for (const Parcel& parcel : delivery->parcels) {
    producer_.send(parcel.partition, {}, parcel.frames.view(),
                   [this, delivery, &parcel](rd_kafka_resp_err_t error, std::int64_t offset) {
                     settle(*delivery, parcel, error, offset);
                   });
  }
}

std::vector<TopicLog::Parcel> TopicLog::pack(const landing::Submission& submission) const {
  const std::string_view bytes = submission.frames();
  std::vector<Parcel> parcels;
  std::vector<std::optional<std::size_t>> open(partitions_);
  for (landing::FrameReader frames(bytes, frame_id); !frames.done();) {
    const std::size_t start = frames.position();
    const landing::Record record = frames.next().value();  // NOLINT(bugprone-unchecked-optional-access): just written
    const std::string_view frame = bytes.substr(start, frames.position() - start);
    const std::uint64_t key = record.rejected ? record.received_at : feeds_.at(record.feed)->key_of(record.bytes);
    const auto partition = static_cast<std::int32_t>(key % partitions_);
    std::optional<std::size_t>& index = open[partition];
    if (!index || parcels[*index].frames.size() + frame.size() > parcel_bytes) {
      index = parcels.size();
      parcels.emplace_back(partition).frames.reserve(std::min(parcel_bytes, 2 * bytes.size() / partitions_));
    }
    Parcel& parcel = parcels[*index];
    parcel.frames.append(frame);
    parcel.load.add(record);
    parcel.load.size.bytes += frame.size();
  }
  return parcels;
}

void TopicLog::settle(Delivery& delivery, const Parcel& parcel, rd_kafka_resp_err_t error, std::int64_t offset) {
  const bool failed = error != RD_KAFKA_RESP_ERR_NO_ERROR;
  backlog_.settle(parcel.partition, failed ? -1 : offset, parcel.load);
  if (failed) delivery.error = error;
  if (++delivery.settled < delivery.parcels.size()) return;
  delivery.completion(failure_of(delivery.error));
  const std::scoped_lock lock(mutex_);
  under_way_.erase(delivery.number);
  completed_.notify_all();
}

std::exception_ptr TopicLog::failure_of(rd_kafka_resp_err_t error) const {
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return nullptr;
  if (error == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {
    return std::make_exception_ptr(
        Error(Fault::TooLarge, fmt::format("a record is larger than max.message.bytes of the Kafka topic {}; the other "
                                           "records of this request may have been kept",
                                           subscription_.topics.front())));
  }
  return std::make_exception_ptr(
      Error(Fault::Unavailable,
            fmt::format("Kafka did not take all of this request ({}); send it again, and repeats are dropped",
                        rd_kafka_err2str(error))));
}

void TopicLog::await_commits() {
  std::unique_lock lock(mutex_);
  completed_.wait(lock, [&, last = submissions_] { return under_way_.empty() || *under_way_.begin() > last; });
}

landing::Log::Status TopicLog::status() const {
  Status status = backlog_.status();
  if (status.write_error.empty()) status.write_error = producer_.fatal_error();
  return status;
}

void TopicLog::measure() try {
  if (backlog_.status().write_error.empty()) backlog_.measure(/*exactly=*/true);
} catch (const Error& error) {
  spdlog::debug("the status is that of the last measurement: {}", error.what());
}

void TopicLog::await_batches() try {
  const std::vector<Checkpoint> begun = backlog_.checkpoints();
  const auto is_stored = [](const Checkpoint& before, const Checkpoint& after) {
    return after.stored_to >= before.batch_end;
  };
  const Millis deadline = now() + batch_patience;
  while (!std::ranges::equal(begun, backlog_.checkpoints(), is_stored) && now() < deadline) pause({}, 20);
} catch (const Error& error) {
  spdlog::debug("the other nodes' batches are not waited for: {}", error.what());
}

}  // namespace wadi::kafka
