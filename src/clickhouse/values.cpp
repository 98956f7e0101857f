#include "clickhouse/values.hpp"

#include <limits>

namespace wadi::clickhouse {
namespace {

constexpr std::size_t smallest_borrowed_piece = 64 << 10;

constexpr std::uint64_t low_cardinality_version = 1;
constexpr std::uint64_t block_has_own_dictionary = (1U << 9) | (1U << 10);

template <typename Key>
void put_keys(Bytes& output, const std::vector<std::uint32_t>& keys) {
  char* next = output.extend(keys.size() * sizeof(Key));
  for (const std::uint32_t key : keys) {
    const auto narrow = static_cast<Key>(key);
    std::memcpy(next, &narrow, sizeof narrow);
    next += sizeof narrow;
  }
}

}  // namespace

Bytes& NativeOutput::own() {
  if (owned_.empty() || pieces_.back() != &owned_.back()) pieces_.push_back(&owned_.emplace_back());
  return owned_.back();
}

void NativeOutput::borrow(const Bytes& bytes) {
  if (bytes.size() < smallest_borrowed_piece) {
    own().append(bytes.view());
  } else {
    pieces_.push_back(&bytes);
  }
}

std::vector<std::string_view> NativeOutput::pieces() const {
  std::vector<std::string_view> views;
  views.reserve(pieces_.size());
  for (const Bytes* piece : pieces_) views.push_back(piece->view());
  return views;
}

void Strings::write(NativeOutput& output, Picks picks) const {
  Bytes& bytes = output.own();
  ByteReader texts(bytes_.view());
  for (std::size_t next = 0; const std::size_t row : picks) {
    for (; next < row; ++next) texts.string();
    bytes.put_string(texts.string());
    ++next;
  }
}

std::uint32_t Labels::key_of(std::string_view text) {
  if (const auto known = key_by_text_.find(text); known != key_by_text_.end()) return known->second;
  const auto key = static_cast<std::uint32_t>(dictionary_.size());
  key_by_text_.emplace(dictionary_.emplace_back(texts_.emplace_back(text)), key);
  return key;
}

void Labels::write_prefix(NativeOutput& output) { output.own().put(low_cardinality_version); }

void Labels::write(NativeOutput& output, Picks picks) const {
  std::vector<std::uint32_t> keys;
  keys.reserve(picks.size());
  for (const std::size_t row : picks) keys.push_back(keys_[row]);
  write_keys(output, keys);
}

void Labels::write_keys(NativeOutput& output, const std::vector<std::uint32_t>& keys) const {
  if (keys.empty()) return;
  const bool narrow = dictionary_.size() <= std::numeric_limits<std::uint8_t>::max();
  const std::uint64_t key_width_code = narrow ? 0 : 2;
  Bytes& bytes = output.own();
  bytes.put(block_has_own_dictionary | key_width_code);
  bytes.put<std::uint64_t>(dictionary_.size());
  for (const std::string_view text : dictionary_) bytes.put_string(text);
  bytes.put<std::uint64_t>(keys.size());
  if (narrow) {
    put_keys<std::uint8_t>(bytes, keys);
  } else {
    put_keys<std::uint32_t>(bytes, keys);
  }
}

}  // namespace wadi::clickhouse
