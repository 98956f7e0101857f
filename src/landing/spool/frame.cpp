#include "landing/spool/frame.hpp"

#include "base/hash.hpp"

namespace wadi::landing {
namespace {

constexpr std::uint16_t frame_mark = 0xF7A1;

struct Header {
  /// Of everything in the frame after it.
  std::uint64_t checksum;
  std::uint32_t record_size;
  std::uint16_t mark;
  FeedId feed;
  std::uint8_t rejected;
  Millis received_at;
};
static_assert(sizeof(Header) == 24);

std::uint64_t checksum_of(std::string_view frame, std::uint64_t spool_id) {
  // A seed would make XXH3 derive a new secret on each call.
  return hash64(frame.substr(sizeof(Header::checksum))) ^ spool_id;
}

}  // namespace

std::size_t begin_frame(Bytes& bytes) {
  bytes.extend(sizeof(Header));
  return bytes.size() - sizeof(Header);
}

void end_frame(Bytes& bytes, std::size_t start, const Record& head, std::uint64_t spool_id) {
  Header header{.checksum = 0,
                .record_size = static_cast<std::uint32_t>(bytes.size() - start - sizeof(Header)),
                .mark = frame_mark,
                .feed = head.feed,
                .rejected = static_cast<std::uint8_t>(head.rejected),
                .received_at = head.received_at};
  std::memcpy(bytes.data() + start, &header, sizeof header);
  header.checksum = checksum_of(bytes.view().substr(start), spool_id);
  std::memcpy(bytes.data() + start, &header.checksum, sizeof header.checksum);
}

std::optional<Record> FrameReader::next() {
  const auto record = frame_here();
  if (record) {
    position_ += sizeof(Header) + record->bytes.size();
    return record;
  }
  ++position_;
  while (!done() && !frame_here()) ++position_;
  return std::nullopt;
}

std::optional<Record> FrameReader::frame_here() const {
  const std::string_view rest = bytes_.substr(position_);
  if (rest.size() < sizeof(Header)) return std::nullopt;
  const auto header = ByteReader(rest).get<Header>();
  if (header.mark != frame_mark || header.feed >= max_feeds || header.rejected > 1 ||
      header.record_size > rest.size() - sizeof header) {
    return std::nullopt;
  }
  const std::string_view frame = rest.substr(0, sizeof header + header.record_size);
  if (checksum_of(frame, spool_id_) != header.checksum) return std::nullopt;
  return Record{.bytes = frame.substr(sizeof header),
                .received_at = header.received_at,
                .feed = header.feed,
                .rejected = header.rejected != 0};
}

}  // namespace wadi::landing
