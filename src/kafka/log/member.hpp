#pragma once

#include <deque>

#include "kafka/log/checkpoint.hpp"
#include "landing/log.hpp"

namespace wadi::kafka {

/// This node in the group that stores the log. Each partition that it owns is a source of numbered batches, as a spool
/// is, so its next owner replays an unfinished batch with the same records and number. For the writer's thread.
class Member final : public landing::Source {
 public:
  Member(const Subscription& subscription, int partitions, const landing::LogOptions& options);

  std::optional<landing::Batch> next(const std::stop_token& stop) override;
  void release(const landing::Tallies& tallies) override;

 private:
  struct Message {
    std::int64_t offset = 0;
    std::vector<landing::Record> records;
    std::size_t bytes = 0;
    std::size_t damaged_bytes = 0;
    std::shared_ptr<void> storage;
  };

  struct Partition {
    std::int32_t number = 0;
    Checkpoint checkpoint;
    /// Read, and not yet stored.
    std::deque<Message> messages;
    landing::Capacity size;
    /// When the first of them was received, or read if that is earlier.
    Millis opened_at = 0;
    bool is_read_to_end = false;
  };

  void serve_group(int patience_ms);
  void take_over();
  void read(Partition& partition);
  [[nodiscard]] bool is_full(const Partition& partition) const;
  [[nodiscard]] bool has_read_enough() const;
  [[nodiscard]] Partition* choose(bool is_stopping);
  void begin_batch(Partition& partition) const;
  landing::Batch assemble(const Partition& partition, bool first_attempt);
  void commit(std::int32_t partition, const Checkpoint& checkpoint);

  const std::string topic_;
  const landing::LogOptions options_;
  const Millis started_at_ = now();
  Client client_;
  /// One for each partition, so that each is read only as far as its own batch has room.
  std::vector<Queue> queues_;

  std::vector<Partition> owned_;
  Partition* handed_out_ = nullptr;
  std::uint64_t batch_damaged_bytes_ = 0;
  std::stop_token stop_;
  Millis stopping_since_ = 0;
};

}  // namespace wadi::kafka
