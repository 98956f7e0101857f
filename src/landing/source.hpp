#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace wadi::landing {

/// Names a feed in the spool, so a feed's number never changes. 0 is the spool itself, for reports of damage.
using FeedId = std::uint8_t;
inline constexpr std::size_t max_feeds = 16;

/// A record as its feed encoded it, or an encoded Reject.
struct Record {
  std::string_view bytes;
  Millis received_at = 0;
  FeedId feed = 0;
  bool rejected = false;
};

/// What became of a feed's records.
struct Tally {
  std::uint64_t received = 0;
  std::uint64_t stored = 0;
  std::uint64_t duplicate = 0;
  std::uint64_t rejected = 0;

  Tally& operator+=(const Tally& other) {
    received += other.received;
    stored += other.stored;
    duplicate += other.duplicate;
    rejected += other.rejected;
    return *this;
  }
};
using Tallies = std::array<Tally, max_feeds>;

/// A fixed range of a source's records. Read again after a crash, it has the same number and the same records.
struct Batch {
  std::uint64_t source = 0;
  /// Rises with each batch of the source.
  std::uint64_t number = 0;
  /// False if some of it may be stored already.
  bool first_attempt = true;
  /// False if its records may also come in batches of other numbers. Its feeds must then take replays.
  bool has_fixed_range = true;
  std::vector<Record> records;
  /// Keeps the records' bytes alive.
  std::vector<std::shared_ptr<void>> storage;
  /// For a source that can move to another node: throws unless it is still this one's.
  std::function<void()> confirm_ownership;
};

/// The batch is no longer this node's to store. That is no failure: its next owner replays it.
class BatchWithdrawn : public std::runtime_error {
 public:
  BatchWithdrawn() : std::runtime_error("the batch has gone to another node") {}
};

/// Records that can be read again until they are released.
class Source {
 public:
  virtual ~Source() = default;

  /// Waits until a batch is due, and records its range durably. Gives the same batch until that is released. After a
  /// stop request it no longer waits, and gives nothing once no record is left.
  virtual std::optional<Batch> next(const std::stop_token& stop) = 0;

  /// The batch is in ClickHouse.
  virtual void release(const Tallies& tallies) = 0;
};

}  // namespace wadi::landing
