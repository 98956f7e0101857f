#include "kafka/log/checkpoint.hpp"

#include "base/error.hpp"
#include "base/json.hpp"

namespace wadi::kafka {
namespace {

constexpr std::int64_t format_version = 1;

}  // namespace

Checkpoint Checkpoint::decode(const Commit& commit) {
  Checkpoint checkpoint{.stored_to = std::max<std::int64_t>(commit.offset, -1)};
  // Kafka's own tools set an offset without metadata.
  if (commit.metadata.empty()) return checkpoint;
  json::error_code unreadable;
  const json::value saved = json::parse(commit.metadata, unreadable);
  if (!saved.is_object() || !saved.as_object().contains("wadi") || saved.at("wadi") != format_version) {
    fail(Fault::Conflict, "the consumer group's offsets were written by another program, or by a newer Wadi");
  }
  checkpoint.batch_end = integer_of(saved.at("batchEnd"));
  checkpoint.source = saved.at("source").to_number<std::uint64_t>();
  checkpoint.batch_number = integer_of(saved.at("batch"));
  checkpoint.damaged_bytes = integer_of(saved.at("damagedBytes"));
  for (std::size_t feed = 0; const json::value& counts : saved.at("counts").as_array()) {
    const auto count = [&](std::size_t index) { return counts.at(index).to_number<std::uint64_t>(); };
    checkpoint.tallies.at(feed++) = {count(0), count(1), count(2), count(3)};
  }
  return checkpoint;
}

Commit Checkpoint::encode() const {
  json::array counts;
  for (const auto& [received, stored, duplicate, rejected] : tallies) {
    counts.push_back(json::array{received, stored, duplicate, rejected});
  }
  return {.offset = stored_to,
          .metadata = json::serialize(json::object{{"wadi", format_version},
                                                   {"source", source},
                                                   {"batch", batch_number},
                                                   {"batchEnd", batch_end},
                                                   {"damagedBytes", damaged_bytes},
                                                   {"counts", std::move(counts)}})};
}

std::vector<Checkpoint> read_checkpoints(Group& group) {
  std::vector<Checkpoint> checkpoints;
  for (const auto& [partition, commit] : group.commits()) checkpoints.push_back(Checkpoint::decode(commit));
  return checkpoints;
}

}  // namespace wadi::kafka
