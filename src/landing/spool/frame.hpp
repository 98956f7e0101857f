#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "landing/source.hpp"

// How a record lies in the spool; docs/storage.md describes the format.
namespace wadi::landing {

/// Starts a frame at the end of `bytes`, and returns where. The record's bytes follow.
std::size_t begin_frame(Bytes& bytes);

/// Completes the frame that runs from `start` to the end. The checksum depends on the spool's id, so no record's
/// content can pass for a frame.
void end_frame(Bytes& bytes, std::size_t start, const Record& head, std::uint64_t spool_id);

class FrameReader {
 public:
  FrameReader(std::string_view bytes, std::uint64_t spool_id) : bytes_(bytes), spool_id_(spool_id) {}

  [[nodiscard]] bool done() const { return position_ == bytes_.size(); }
  [[nodiscard]] std::size_t position() const { return position_; }

  /// The next record. At damage it gives nothing, and moves on to the next sound frame or the end.
  std::optional<Record> next();

 private:
  [[nodiscard]] std::optional<Record> frame_here() const;

  std::string_view bytes_;
  std::uint64_t spool_id_;
  std::size_t position_ = 0;
};

}  // namespace wadi::landing
