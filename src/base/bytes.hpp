#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

namespace wadi {

static_assert(std::endian::native == std::endian::little, "the spool and ClickHouse's formats are little-endian");

/// A growing buffer in the encoding that ClickHouse and the spool share: little-endian numbers, LEB128 varints and
/// length-prefixed strings. Unlike std::string it neither zeroes nor terminates, which the ingest path can feel.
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

  void append(std::string_view bytes) { std::ranges::copy(bytes, extend(bytes.size())); }

  template <typename Value>
    requires std::is_trivially_copyable_v<Value>
  void put(Value value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }

  void put_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) put(static_cast<std::uint8_t>(value | 0x80));
    put(static_cast<std::uint8_t>(value));
  }

  void put_string(std::string_view text) {
    put_varint(text.size());
    append(text);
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

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift = (shift + 7) % 64) {
      const auto byte = get<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string_view string() { return take(varint()); }

 private:
  [[noreturn]] static void fail_short();

  std::string_view rest_;
};

}  // namespace wadi
