#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

// A record has about a hundred names, ids and labels of a few bytes each. Calling the C library to copy, compare or
// hash one costs more than the work does, so these handle short text inline, as two overlapping loads.
namespace wadi {

template <typename Word>
[[gnu::always_inline]] inline Word load_word(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The first and last bytes of a text. With its size, they are all of a text of up to 16 bytes.
struct TextEnds {
  static constexpr std::size_t whole_up_to = 16;

  std::uint64_t head = 0;
  std::uint64_t tail = 0;

  [[gnu::always_inline]] explicit TextEnds(std::string_view text) {
    if (text.size() >= 8) {
      head = load_word<std::uint64_t>(text.begin());
      tail = load_word<std::uint64_t>(text.end() - 8);
    } else if (text.size() >= 4) {
      head = load_word<std::uint32_t>(text.begin());
      tail = load_word<std::uint32_t>(text.end() - 4);
    } else if (!text.empty()) {
      head = load_word<std::uint8_t>(text.begin()) | (load_word<std::uint8_t>(&text[text.size() / 2]) << 8U);
      tail = load_word<std::uint8_t>(text.end() - 1);
    }
  }

  bool operator==(const TextEnds&) const = default;
};

[[gnu::always_inline]] inline bool same_text(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  return left.size() <= TextEnds::whole_up_to ? TextEnds(left) == TextEnds(right) : left == right;
}

/// Returns the end of the copy.
[[gnu::always_inline]] inline char* copy_text(char* to, std::string_view text) {
  const std::size_t size = text.size();
  const auto copy_ends = [&]<std::size_t Width>() {
    std::memcpy(to, text.begin(), Width);
    std::memcpy(to + size - Width, text.end() - Width, Width);
  };
  if (size > 32) {
    std::memcpy(to, text.begin(), size);
  } else if (size >= 16) {
    copy_ends.operator()<16>();
  } else if (size >= 8) {
    copy_ends.operator()<8>();
  } else if (size >= 4) {
    copy_ends.operator()<4>();
  } else if (size > 0) {
    copy_ends.operator()<1>();
    to[size / 2] = text[size / 2];
  }
  return to + size;
}

}  // namespace wadi
