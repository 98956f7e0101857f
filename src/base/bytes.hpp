#pragma once

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/short_text.hpp"

namespace wadi {

static_assert(std::endian::native == std::endian::little, "the spool and ClickHouse's formats are little-endian");

inline constexpr std::size_t max_varint_bytes = 10;

/// Writes the encoding that ClickHouse and the spool share into room that is known to be there: little-endian numbers,
/// LEB128 varints and length-prefixed strings.
struct ByteCursor {
  char* next;

  template <typename Value>
    requires std::is_trivially_copyable_v<Value>
  [[gnu::always_inline]] void put(Value value) {
    std::memcpy(std::exchange(next, next + sizeof value), &value, sizeof value);
  }

  [[gnu::always_inline]] void put_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) put(static_cast<std::uint8_t>(value | 0x80));
    put(static_cast<std::uint8_t>(value));
  }

  [[gnu::always_inline]] void put_string(std::string_view text) {
    put_varint(text.size());
    next = copy_text(next, text);
  }
};

/// A growing buffer in that encoding. Unlike std::string it neither zeroes nor terminates, which the ingest path can
/// feel.
class Bytes {
 public:
  Bytes() = default;
  Bytes(Bytes&& other) noexcept { swap(other); }
  Bytes& operator=(Bytes&& other) noexcept {
    swap(other);
    return *this;
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() { std::free(data_); }

  [[nodiscard]] char* data() { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data_, size_}; }
  void truncate(std::size_t size) { size_ = size; }

  /// Makes sure that `count` more bytes fit.
  void reserve(std::size_t count) {
    if (capacity_ - size_ < count) [[unlikely]]
      grow(count);
  }

  /// Adds `count` bytes for the caller to fill.
  char* extend(std::size_t count) {
    reserve(count);
    return data_ + std::exchange(size_, size_ + count);
  }

  /// Lets `fill` write up to `most` bytes through a ByteCursor, with one check for room.
  [[gnu::always_inline]] void write(std::size_t most, const auto& fill) {
    reserve(most);
    ByteCursor cursor{data_ + size_};
    fill(cursor);
    size_ = cursor.next - data_;
  }

  void append(std::string_view bytes) { copy_text(extend(bytes.size()), bytes); }

  template <typename Value>
  [[gnu::always_inline]] void put(Value value) {
    ByteCursor{extend(sizeof value)}.put(value);
  }

  void put_varint(std::uint64_t value) {
    write(max_varint_bytes, [&](ByteCursor& cursor) { cursor.put_varint(value); });
  }

  void put_string(std::string_view text) {
    write(max_varint_bytes + text.size(), [&](ByteCursor& cursor) { cursor.put_string(text); });
  }

 private:
  void grow(std::size_t count);
  void swap(Bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Reads what Bytes wrote. Reading past the end throws.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) [[unlikely]]
      fail_short();
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename Value>
  Value get() {
    Value value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  [[gnu::always_inline]] std::uint64_t varint() {
    std::uint64_t byte = get<std::uint8_t>();
    if (byte < 0x80) [[likely]]
      return byte;
    std::uint64_t value = byte & 0x7FU;
    for (unsigned shift = 7; byte >= 0x80; shift = (shift + 7) % 64) {
      byte = get<std::uint8_t>();
      value |= (byte & 0x7FU) << shift;
    }
    return value;
  }

  [[gnu::always_inline]] std::string_view string() { return take(varint()); }

 private:
  [[noreturn]] static void fail_short();

  std::string_view rest_;
};

}  // namespace wadi
