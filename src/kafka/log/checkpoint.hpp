#pragma once

#include "kafka/group.hpp"
#include "landing/source.hpp"

namespace wadi::kafka {

/// Stands for the spool's id in the frames of every message, and so for the version of their format.
inline constexpr std::uint64_t frame_id = 0x0001'6964'6157;

/// How far one partition has been stored. It is the group's committed offset and that offset's metadata, so every node
/// can read it, and the brokers let only the partition's owner change it.
struct Checkpoint {
  /// Everything before this offset is stored. Negative until the first batch.
  std::int64_t stored_to = -1;
  /// Where the batch under way ends; no later than `stored_to` if there is none.
  std::int64_t batch_end = -1;
  std::uint64_t source = 0;
  std::uint64_t batch_number = 0;
  std::uint64_t damaged_bytes = 0;
  landing::Tallies tallies{};

  [[nodiscard]] bool has_batch() const { return batch_end > stored_to; }

  static Checkpoint decode(const Commit& commit);
  [[nodiscard]] Commit encode() const;
};

/// By partition.
std::vector<Checkpoint> read_checkpoints(Group& group);

}  // namespace wadi::kafka
