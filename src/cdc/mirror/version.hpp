#pragma once

#include <compare>
#include <cstdint>

namespace wadi::cdc {

using Wide = unsigned __int128;

/// A change's place in its source's log. Each source says what the three numbers are.
struct Position {
  static constexpr int wide_bits = 80;
  static constexpr int step_bits = 40;

  Wide major = 0;
  Wide minor = 0;
  std::uint64_t step = 0;

  auto operator<=>(const Position&) const = default;
};

/// The UInt256 by which the last change of a row wins. From the top: a generation of 24 bits, the position, and 32 bits
/// that count changes which share one.
class Version {
 public:
  Version() = default;
  explicit Version(std::uint32_t generation, const Position& position = {})
      : low_((position.minor << 72U) | (Wide{position.step} << 32U)),
        high_((Wide{generation} << 104U) | (position.major << 24U) | (position.minor >> 56U)) {}

  [[nodiscard]] std::uint32_t generation() const { return high_ >> 104U; }
  [[nodiscard]] Position position() const {
    return {.major = lowest(high_ >> 24U, Position::wide_bits),
            .minor = (lowest(high_, 24) << 56U) | (low_ >> 72U),
            .step = static_cast<std::uint64_t>(lowest(low_ >> 32U, Position::step_bits))};
  }

  /// Later than this one, and earlier than the next position.
  [[nodiscard]] Version next() const {
    Version version = *this;
    ++version.low_;
    return version;
  }

  bool operator==(const Version&) const = default;
  auto operator<=>(const Version& other) const {
    return high_ == other.high_ ? low_ <=> other.low_ : high_ <=> other.high_;
  }

 private:
  static Wide lowest(Wide value, unsigned bits) { return value & ((Wide{1} << bits) - 1); }

  Wide low_ = 0;
  Wide high_ = 0;
};

}  // namespace wadi::cdc
