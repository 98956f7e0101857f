#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.hpp"
#include "landing/spool/frame.hpp"

namespace wadi::landing {

/// How much may be accepted and not yet stored.
struct Capacity {
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;

  Capacity& operator+=(const Capacity& other) {
    records += other.records;
    bytes += other.bytes;
    return *this;
  }
};

/// Records on their way into the log. The spool takes all of them or none.
class Submission {
 public:
  Submission(std::uint64_t spool_id, Capacity capacity, Millis received_at)
      : spool_id_(spool_id), capacity_(capacity), received_at_(received_at) {}

  /// Adds the record that `encode` writes to the Bytes that it is given; nothing, if that throws. Once the records
  /// could not fit even an empty spool, this throws Fault::TooLarge.
  void add(FeedId feed, const auto& encode, bool rejected = false) {
    const std::size_t start = begin_frame(bytes_);
    try {
      encode(bytes_);
    } catch (...) {
      bytes_.truncate(start);
      throw;
    }
    end_frame(bytes_, start, {.received_at = received_at_, .feed = feed, .rejected = rejected}, spool_id_);
    ++records_by_feed_.at(feed);
    if (++records_ > capacity_.records || bytes_.size() > capacity_.bytes) fail_too_large();
  }

  void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
  [[nodiscard]] Millis received_at() const { return received_at_; }
  [[nodiscard]] std::uint64_t records() const { return records_; }
  [[nodiscard]] std::string_view frames() const { return bytes_.view(); }

 private:
  friend class Spool;
  [[noreturn]] void fail_too_large() const;

  std::uint64_t spool_id_;
  Capacity capacity_;
  Millis received_at_;
  Bytes bytes_;
  std::uint64_t records_ = 0;
  std::array<std::uint64_t, max_feeds> records_by_feed_{};
};

}  // namespace wadi::landing
