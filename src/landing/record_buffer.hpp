#pragma once

#include <cstring>
#include <vector>

#include "base/bytes.hpp"
#include "landing/source.hpp"

namespace wadi::landing {

/// Encoded records in memory, for a source that is durable by itself and so needs no spool.
class RecordBuffer {
 public:
  /// Adds the record that `encode` writes to the Bytes that it is given; nothing, if that throws.
  void add(FeedId feed, const auto& encode, bool rejected = false) {
    const std::size_t start = bytes_.size();
    bytes_.extend(sizeof(Head));
    try {
      encode(bytes_);
    } catch (...) {
      bytes_.truncate(start);
      throw;
    }
    const Head head{
        .size = static_cast<std::uint32_t>(bytes_.size() - start - sizeof(Head)), .feed = feed, .rejected = rejected};
    std::memcpy(bytes_.data() + start, &head, sizeof head);
    ++size_;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_.view(); }

  void clear() {
    bytes_.truncate(0);
    size_ = 0;
  }

  /// The records in a buffer's `bytes`, into which they point.
  static std::vector<Record> records_in(std::string_view bytes, Millis received_at) {
    std::vector<Record> records;
    for (ByteReader in(bytes); !in.done();) {
      const auto head = in.get<Head>();
      records.push_back(
          {.bytes = in.take(head.size), .received_at = received_at, .feed = head.feed, .rejected = head.rejected != 0});
    }
    return records;
  }

 private:
  struct [[gnu::packed]] Head {
    std::uint32_t size;
    FeedId feed;
    std::uint8_t rejected;
  };

  Bytes bytes_;
  std::size_t size_ = 0;
};

}  // namespace wadi::landing
