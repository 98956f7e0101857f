#pragma once

#include <mutex>

#include "kafka/group.hpp"
#include "landing/record_buffer.hpp"
#include "landing/source.hpp"
#include "landing/spool/submission.hpp"

namespace wadi::kafka {

/// Its texts last for the call that it is passed to. A tombstone has no value.
struct Message {
  std::string_view topic;
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::string_view key;
  std::optional<std::string_view> value;
};

/// A member of a consumer group, as a source for a Writer. Offsets are committed only once their batch is stored.
///
/// A crash or a rebalance can bring records again in batches of other bounds, so its feeds must take replays.
class Consumer final : public landing::Source {
 public:
  /// Adds a message's records and rejects. It runs on the writer's thread.
  using Decode = std::function<void(const Message& message, Millis received_at, landing::RecordBuffer& records)>;

  struct Options {
    /// A batch is due at this size, or when its first record has waited for `flush_interval`.
    landing::Capacity batch;
    Millis flush_interval = 0;
  };

  struct Status {
    /// Since the start of the process.
    landing::Tallies tallies{};
    /// When the newest stored message was produced.
    Millis stored_until = 0;
    /// Why the last read or commit failed, until one succeeds.
    std::string error;
  };

  Consumer(const Subscription& subscription, const Options& options, Decode decode);

  std::optional<landing::Batch> next(const std::stop_token& stop) override;
  void release(const landing::Tallies& tallies) override;

  [[nodiscard]] Status status() const;

 private:
  void fill(const std::stop_token& stop);
  void take(const rd_kafka_message_t& message);
  void advance(const rd_kafka_message_t& message, std::int64_t offset);
  void forget_batch();
  void settle_batch();
  void commit();
  void note_error(const std::string& error);

  const Options options_;
  const Decode decode_;
  const std::uint64_t source_id_;

  landing::RecordBuffer records_;
  Offsets read_;
  /// Messages come in long runs of one partition.
  Offsets::value_type* last_read_ = nullptr;
  Millis opened_at_ = 0;
  Millis newest_produced_at_ = 0;
  std::uint64_t batch_number_ = 0;
  bool is_handed_out_ = false;
  /// Stored, and not yet known to the group.
  Offsets uncommitted_;

  mutable std::mutex mutex_;
  Status status_;

  Client client_;
};

}  // namespace wadi::kafka
