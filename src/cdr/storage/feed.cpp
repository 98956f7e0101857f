#include "cdr/storage/feed.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

// ClickHouse skips its own sort for a block that is in order. It compares three texts for every pair of rows, where
// ranking the distinct places first leaves mostly counting.
namespace wadi::cdr {
namespace {

using landing::Record;

constexpr std::size_t prefetch_distance = 8;

struct Entry {
  Millis start = 0;
  std::uint32_t place = 0;
  std::uint32_t index = 0;
};

/// The records that share a service, a radio type and a cell.
struct Place {
  std::array<std::string_view, 3> key;
  std::uint32_t number = 0;
  std::uint32_t size = 0;
};

auto key_after_time(const Record& record) {
  const CallRecord call = CallRecord::decode(record.bytes);
  return std::pair(call.msisdn, cdr_id_of(call.raw_id));
}

/// The records in the order of the table's sorting key, and then of their arrival.
std::vector<Entry> sorted_entries(std::span<const Record> records) {
  std::vector<Entry> arrived(records.size());
  std::vector<Place> places;
  // Its own copies lie close together; the records are all over memory.
  absl::flat_hash_map<std::string, std::uint32_t> number_by_place;
  for (std::uint32_t index = 0; index < records.size(); ++index) {
    const auto [start, place] = CallRecord::decode_head(records[index].bytes);
    const auto [found, is_new] =
        number_by_place.try_emplace(absl::string_view(place.data(), place.size()), places.size());
    if (is_new) {
      ByteReader in(place);
      places.push_back({.key = {in.string(), in.string(), in.string()}, .number = found->second});
    }
    arrived[index] = {.start = start, .place = found->second, .index = index};
  }
  for (const Entry& entry : arrived) ++places[entry.place].size;
  std::ranges::sort(places, {}, &Place::key);

  std::vector<std::uint32_t> next_slot(places.size());
  for (std::uint32_t slot = 0; const Place& place : places)
    next_slot[place.number] = std::exchange(slot, slot + place.size);
  std::vector<Entry> sorted(arrived.size());
  for (const Entry& entry : arrived) sorted[next_slot[entry.place]++] = entry;

  const auto is_before = [&](const Entry& left, const Entry& right) {
    if (left.start != right.start) return left.start < right.start;
    return std::pair(key_after_time(records[left.index]), left.index) <
           std::pair(key_after_time(records[right.index]), right.index);
  };
  for (const Place& place : places) {
    const auto end = sorted.begin() + next_slot[place.number];
    std::sort(end - place.size, end, is_before);
  }
  return sorted;
}

}  // namespace

std::uint64_t CallFeed::key_of(std::string_view record) const {
  const auto [start, place] = CallRecord::decode_head(record);
  return hash64(place, start);
}

landing::Tally CallFeed::land(const landing::Landing& landing, std::span<const Record> records) {
  const std::vector<Entry> entries = sorted_entries(records);
  const auto is_replaced_by = [&](const Entry& entry, const Entry& next) {
    return entry.start == next.start && entry.place == next.place &&
           key_after_time(records[entry.index]) == key_after_time(records[next.index]);
  };

  const landing::Landing telecom{.engine = engine_, .tenant = landing.tenant, .batch = landing.batch};
  landing::Partitioned<CallRows> rows(telecom, table_);
  landing::Tally tally;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i + (2 * prefetch_distance) < entries.size()) {
      __builtin_prefetch(&records[entries[i + (2 * prefetch_distance)].index]);
      const std::string_view soon = records[entries[i + prefetch_distance].index].bytes;
      for (std::size_t line = 0; line < 3; ++line) __builtin_prefetch(soon.data() + (line * (soon.size() - 1) / 2));
    }
    if (i + 1 < entries.size() && is_replaced_by(entries[i], entries[i + 1])) {
      ++tally.duplicate;
      continue;
    }
    const Record& record = records[entries[i].index];
    rows.at(entries[i].start).add(CallRecord::decode(record.bytes), record.received_at);
    ++tally.stored;
  }
  rows.store();
  return tally;
}

}  // namespace wadi::cdr
