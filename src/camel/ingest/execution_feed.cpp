#include <algorithm>
#include <span>

#include "camel/ingest/feeds.hpp"
#include "camel/ingest/rollups.hpp"
#include "camel/storage/execution_rows.hpp"

namespace wadi::camel {
namespace {

using landing::Key;
using landing::KeyedRecord;

struct Head {
  Millis generation = 0;
  bool finished = false;
};

/// What earlier batches stored of this batch's executions.
class History {
 public:
  History(const Landing& landing, const Tables& tables, std::span<const KeyedRecord> records) {
    const std::string mine = landing.in_this_batch();
    direct_ = find_stored(landing, tables.direct_executions, records, "NOT " + mine);
    // A finished row of an earlier attempt may have replaced the RUNNING one by now, but it proves that there was one.
    tracked_ = find_stored(landing, tables.tracked_executions, records, fmt::format("(finished OR NOT {})", mine));
    if (!tracked_.empty()) {
      tracked_to_end_ = find_stored(landing, tables.tracked_executions, records, "finished AND NOT " + mine);
    }
  }

  [[nodiscard]] bool is_finished(const Key& key) const { return has(direct_, key) || has(tracked_to_end_, key); }
  [[nodiscard]] bool was_running(const Key& key) const { return has(tracked_, key); }

 private:
  static bool has(const std::vector<Key>& keys, const Key& key) {
    return !keys.empty() && key <= keys.back() && std::ranges::binary_search(keys, key);
  }

  std::vector<Key> direct_;
  std::vector<Key> tracked_;
  std::vector<Key> tracked_to_end_;
};

/// A batch is far larger than the cache, and is read out of order.
void prefetch(std::string_view record) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t usual_size = 1024;
  for (std::size_t at = 0; at < std::min(record.size(), usual_size); at += cache_line) __builtin_prefetch(&record[at]);
}

/// Sorts the records, and keeps one for each execution: its first finished record, or else its first.
void keep_decisive(std::vector<KeyedRecord>& records, const std::vector<Head>& heads) {
  std::ranges::sort(records, {}, [&](const KeyedRecord& record) {
    return std::tuple(record.key.time, record.key.identity, !heads[record.index].finished, record.index);
  });
  records.erase(std::ranges::unique(records, {}, &KeyedRecord::key).begin(), records.end());
}

}  // namespace

std::uint64_t ExecutionFeed::key_of(std::string_view record) const {
  ByteReader in(record);
  return hash64(ExecutionHead::decode(in).execution_id);
}

landing::Tally ExecutionFeed::land(const Landing& landing, Records records) {
  std::vector<KeyedRecord> keyed;
  keyed.reserve(records.size());
  std::vector<Head> heads(records.size());
  for (std::uint32_t index = 0; index < records.size(); ++index) {
    prefetch(records[std::min<std::size_t>(index + 8, records.size() - 1)].bytes.substr(0, 128));
    ByteReader in(records[index].bytes);
    const auto head = ExecutionHead::decode(in);
    const auto generation = dismissals.generation(head.sender, records[index].received_at);
    if (!generation) continue;
    heads[index] = {.generation = *generation, .finished = head.status != Status::Running};
    keyed.push_back({.key = {.time = head.start_time, .identity = head.identity(*generation)}, .index = index});
  }
  landing::Tally tally{.rejected = records.size() - keyed.size()};
  keep_decisive(keyed, heads);
  const History history(landing, tables, keyed);

  landing::Partitioned<ExecutionRows> direct(landing, tables.direct_executions);
  landing::Partitioned<ExecutionRows> tracked(landing, tables.tracked_executions);
  landing::Partitioned<StepPayloadRows> payloads(landing, tables.step_payloads);
  Rollups rollups(landing, tables);
  Execution execution;
  for (std::size_t position = 0; position < keyed.size(); ++position) {
    prefetch(records[keyed[std::min(position + 2, keyed.size() - 1)].index].bytes);
    const auto& [key, index] = keyed[position];
    const auto [generation, finished] = heads[index];
    const bool was_running = history.was_running(key);
    if (history.is_finished(key) || (was_running && !finished)) continue;
    ++tally.stored;
    execution.load(records[index].bytes);
    const Arrival arrival{landing, records[index].received_at, generation, key.identity};
    (finished && !was_running ? direct : tracked).at(key.time).add(arrival, execution);
    for (std::uint32_t place = 1; place <= execution.steps.size(); ++place) {
      const Step& step = execution.steps[place - 1];
      if (!step.payload.empty()) payloads.at(key.time).add(arrival, execution, step, place);
    }
    rollups.add(execution, generation, was_running);
  }
  tally.duplicate = records.size() - tally.rejected - tally.stored;

  // Payloads go first, so that no execution is ever seen without them.
  payloads.store();
  direct.store();
  tracked.store();
  rollups.store();
  return tally;
}

}  // namespace wadi::camel
