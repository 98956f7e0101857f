#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

// Builders that hold a column's values as the Native format lays them out.
namespace wadi::clickhouse {

/// A Native block as a list of pieces. Large ones stay in the builders' own buffers, uncopied.
class NativeOutput {
 public:
  NativeOutput() = default;
  /// A move leaves the pieces where they are; a copy would point at the original's.
  NativeOutput(NativeOutput&&) = default;  // NOLINT(performance-noexcept-move-constructor): a deque's move allocates

  /// Where to write what comes next.
  Bytes& own();
  void borrow(const Bytes& bytes);
  [[nodiscard]] std::vector<std::string_view> pieces() const;

 private:
  std::deque<Bytes> owned_;
  std::vector<const Bytes*> pieces_;
};

/// Rows by their number, ascending. Each builder can write those alone: a shard's share.
using Picks = std::span<const std::size_t>;

template <typename Number>
class Numbers {
 public:
  void add(Number value) { bytes_.put(value); }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / sizeof(Number); }
  void write_prefix(NativeOutput& /*output*/) const {}
  void write(NativeOutput& output) const { output.borrow(bytes_); }
  void write(NativeOutput& output, Picks picks) const {
    Bytes& bytes = output.own();
    for (const std::size_t row : picks) bytes.put(at(row));
  }
  [[nodiscard]] Number at(std::size_t row) const {
    Number value;
    std::memcpy(&value, bytes_.view().data() + (row * sizeof value), sizeof value);
    return value;
  }

 private:
  Bytes bytes_;
};

class Strings {
 public:
  void add(std::string_view text) {
    bytes_.put_string(text);
    ++size_;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  void write_prefix(NativeOutput& /*output*/) const {}
  void write(NativeOutput& output) const { output.borrow(bytes_); }
  void write(NativeOutput& output, Picks picks) const;

 private:
  Bytes bytes_;
  std::size_t size_ = 0;
};

/// LowCardinality(String).
class Labels {
 public:
  Labels() { key_of({}); }

  [[gnu::always_inline]] void add(std::string_view text) {
    const TextEnds ends(text);
    Recent& recent = recent_[(((ends.head * 31) + ends.tail) * 0x9E3779B97F4A7C15) >> (64 - recent_bits)];
    const bool is_recent = recent.size == text.size() && recent.ends == ends &&
                           (text.size() <= TextEnds::whole_up_to || dictionary_[recent.key] == text);
    if (!is_recent) [[unlikely]]
      recent = {.ends = ends, .size = static_cast<std::uint32_t>(text.size()), .key = key_of(text)};
    keys_.push_back(recent.key);
  }

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  static void write_prefix(NativeOutput& output);
  void write(NativeOutput& output) const { write_keys(output, keys_); }
  void write(NativeOutput& output, Picks picks) const;

 private:
  /// A cache in front of the dictionary. At first each entry holds the empty text, whose key is 0.
  struct Recent {
    TextEnds ends{std::string_view()};
    std::uint32_t size = 0;
    std::uint32_t key = 0;
  };
  static constexpr unsigned recent_bits = 10;

  std::uint32_t key_of(std::string_view text);
  void write_keys(NativeOutput& output, const std::vector<std::uint32_t>& keys) const;

  std::vector<Recent> recent_ = std::vector<Recent>(1U << recent_bits);
  std::deque<std::string> texts_;
  std::vector<std::string_view> dictionary_;
  absl::flat_hash_map<std::string_view, std::uint32_t> key_by_text_;
  std::vector<std::uint32_t> keys_;
};

template <typename Number>
class Nullables {
 public:
  void add(std::optional<Number> value) {
    nulls_.add(value ? 0 : 1);
    values_.add(value.value_or(Number{}));
  }
  [[nodiscard]] std::size_t size() const { return nulls_.size(); }
  void write_prefix(NativeOutput& /*output*/) const {}
  void write(NativeOutput& output, auto... picks) const {
    nulls_.write(output, picks...);
    values_.write(output, picks...);
  }

 private:
  Numbers<std::uint8_t> nulls_;
  Numbers<Number> values_;
};

/// A tuple of two.
template <typename First, typename Second>
struct Pairs {
  First first;
  Second second;

  void add(const auto& left, const auto& right) {
    first.add(left);
    second.add(right);
  }
  [[nodiscard]] std::size_t size() const { return first.size(); }
  void write_prefix(NativeOutput& output) const {
    first.write_prefix(output);
    second.write_prefix(output);
  }
  void write(NativeOutput& output, auto... picks) const {
    first.write(output, picks...);
    second.write(output, picks...);
  }
};

/// Add a row's elements to `items`, then end the row.
template <typename Items>
class Arrays {
 public:
  Items items;

  void end_row() { ends_.add(items.size()); }
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  void write_prefix(NativeOutput& output) const { items.write_prefix(output); }
  void write(NativeOutput& output) const {
    ends_.write(output);
    items.write(output);
  }
  void write(NativeOutput& output, Picks picks) const {
    std::vector<std::size_t> picked_items;
    Bytes& ends = output.own();
    for (const std::size_t row : picks) {
      for (std::size_t item = row > 0 ? ends_.at(row - 1) : 0; item < ends_.at(row); ++item)
        picked_items.push_back(item);
      ends.put<std::uint64_t>(picked_items.size());
    }
    items.write(output, Picks(picked_items));
  }

 private:
  Numbers<std::uint64_t> ends_;
};

template <typename Keys, typename Values>
using Maps = Arrays<Pairs<Keys, Values>>;

}  // namespace wadi::clickhouse
