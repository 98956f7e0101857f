#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

// Builders that hold a column's values as the Native format lays them out.
namespace wadi::clickhouse {

/// A Native block as a list of pieces. Large ones stay in the builders' own buffers, uncopied.
class NativeOutput {
 public:
  /// Where to write what comes next.
  Bytes& own();
  void borrow(const Bytes& bytes);
  [[nodiscard]] std::vector<std::string_view> pieces() const;

 private:
  std::deque<Bytes> owned_;
  std::vector<const Bytes*> pieces_;
};

template <typename Number>
class Numbers {
 public:
  void add(Number value) { bytes_.put(value); }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / sizeof(Number); }
  void write_prefix(NativeOutput& /*output*/) const {}
  void write(NativeOutput& output) const { output.borrow(bytes_); }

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
  void write(NativeOutput& output) const;

 private:
  /// A cache in front of the dictionary. At first each entry holds the empty text, whose key is 0.
  struct Recent {
    TextEnds ends{std::string_view()};
    std::uint32_t size = 0;
    std::uint32_t key = 0;
  };
  static constexpr unsigned recent_bits = 10;

  std::uint32_t key_of(std::string_view text);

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
  void write(NativeOutput& output) const {
    nulls_.write(output);
    values_.write(output);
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
  void write(NativeOutput& output) const {
    first.write(output);
    second.write(output);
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

 private:
  Numbers<std::uint64_t> ends_;
};

template <typename Keys, typename Values>
using Maps = Arrays<Pairs<Keys, Values>>;

}  // namespace wadi::clickhouse
