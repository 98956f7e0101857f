#include "kafka/log/backlog.hpp"

#include "base/error.hpp"

namespace wadi::kafka {
namespace {

constexpr int fetch_patience_ms = 5000;

Load load_of(std::string_view message) {
  Load load{.size = {.bytes = message.size()}};
  for (landing::FrameReader frames(message, frame_id); !frames.done();) {
    if (const auto record = frames.next()) load.add(*record);
  }
  return load;
}

}  // namespace

Backlog::Backlog(const Subscription& subscription, int partitions, landing::Capacity capacity)
    : topic_(subscription.topics.front()),
      capacity_(capacity),
      group_(subscription),
      reader_(subscription, {}, {{"fetch.wait.max.ms", "5"}}),
      known_(partitions) {}

void Backlog::admit(landing::Capacity size) {
  const std::scoped_lock lock(mutex_);
  if (!status_.write_error.empty())
    fail(Fault::Unavailable, "{}; nothing of this request was kept", status_.write_error);
  if (status_.used.records + sending_.records + size.records > capacity_.records ||
      status_.used.bytes + sending_.bytes + size.bytes > capacity_.bytes) {
    fail(Fault::Unavailable, "the buffer is full, and nothing of this request was kept; send it again later");
  }
  sending_ += size;
}

void Backlog::settle(std::int32_t partition, std::int64_t offset, const Load& load) {
  const std::scoped_lock lock(mutex_);
  sending_.records -= load.size.records;
  sending_.bytes -= load.size.bytes;
  if (offset < 0) return;
  status_.used += load.size;
  remember(partition, offset, load);
}

void Backlog::measure(bool exactly) try {
  const std::scoped_lock measuring(measuring_);
  const std::vector<Checkpoint> checkpoints = read_checkpoints(group_);
  const Offsets begins = group_.edges(RD_KAFKA_OFFSET_BEGINNING);
  const Offsets ends = group_.edges(RD_KAFKA_OFFSET_END);
  std::vector<Range> waiting;
  waiting.reserve(known_.size());
  for (std::int32_t partition = 0; partition < std::ssize(known_); ++partition) {
    waiting.emplace_back(std::max(checkpoints.at(partition).stored_to, begins.at({topic_, partition})),
                         ends.at({topic_, partition}));
  }
  auto unknown = sum_up(checkpoints, waiting);
  if (unknown.empty()) return;
  {
    const std::scoped_lock lock(mutex_);
    const bool is_far_from_full =
        seen_messages_ > 0 && 2 * status_.used.records < capacity_.records && 2 * status_.used.bytes < capacity_.bytes;
    if (is_far_from_full && !exactly) return;
  }
  read(std::move(unknown));
  sum_up(checkpoints, waiting);
} catch (const Error& error) {
  const std::scoped_lock lock(mutex_);
  status_.write_error = error.what();
  throw;
}

landing::Log::Status Backlog::status() const {
  const std::scoped_lock lock(mutex_);
  landing::Log::Status status = status_;
  status.lag = oldest_ == 0 ? 0 : std::max<Millis>(0, now() - oldest_);
  return status;
}

std::vector<Checkpoint> Backlog::checkpoints() {
  const std::scoped_lock measuring(measuring_);
  return read_checkpoints(group_);
}

std::map<std::int32_t, Backlog::Range> Backlog::sum_up(const std::vector<Checkpoint>& checkpoints,
                                                       const std::vector<Range>& waiting) {
  const std::scoped_lock lock(mutex_);
  std::map<std::int32_t, Range> unknown;
  status_ = {};
  oldest_ = 0;
  for (std::int32_t partition = 0; partition < std::ssize(known_); ++partition) {
    const Checkpoint& checkpoint = checkpoints.at(partition);
    const auto [begin, end] = waiting.at(partition);
    status_.damaged_bytes += checkpoint.damaged_bytes;
    for (std::size_t feed = 0; feed < landing::max_feeds; ++feed)
      status_.tallies.at(feed) += checkpoint.tallies.at(feed);

    auto& known = known_.at(partition);
    known.erase(known.begin(), known.lower_bound(begin));
    std::int64_t first_unknown = begin;
    std::int64_t missing = end - begin;
    for (const auto& [offset, load] : known) {
      if (offset == first_unknown) ++first_unknown;
      if (offset < end) --missing;
      std::ranges::transform(status_.waiting, load.by_feed, status_.waiting.begin(), std::plus());
      status_.used += load.size;
      if (load.received_at > 0 && (oldest_ == 0 || load.received_at < oldest_)) oldest_ = load.received_at;
    }
    if (missing <= 0) continue;
    unknown[partition] = {first_unknown, end};
    const std::uint64_t samples = std::max<std::uint64_t>(seen_messages_, 1);
    status_.used += {.records = missing * (seen_.records / samples), .bytes = missing * (seen_.bytes / samples)};
  }
  return unknown;
}

void Backlog::read(std::map<std::int32_t, Range> unknown) {
  PartitionList starts;
  for (const auto& [partition, range] : unknown) starts.add(topic_, partition, range.first);
  rd_kafka_assign(reader_.get(), starts.get());
  while (!unknown.empty()) {
    const OwnedMessage message(rd_kafka_consumer_poll(reader_.get(), fetch_patience_ms));
    if (!message) break;
    const auto range = unknown.find(message->partition);
    if (range == unknown.end()) continue;
    if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      const Load load = load_of(value_of(*message));
      const std::scoped_lock lock(mutex_);
      remember(message->partition, message->offset, load);
      if (message->offset + 1 >= range->second.second) unknown.erase(range);
    } else if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      unknown.erase(range);
    }
  }
  rd_kafka_assign(reader_.get(), nullptr);
  if (!unknown.empty()) fail(Fault::Unavailable, "the Kafka topic {} cannot be read to its end", topic_);
}

void Backlog::remember(std::int32_t partition, std::int64_t offset, const Load& load) {
  known_.at(partition).emplace(offset, load);
  seen_ += load.size;
  ++seen_messages_;
}

}  // namespace wadi::kafka
