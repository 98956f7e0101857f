#pragma once

#include "kafka/client.hpp"

namespace wadi::kafka {

/// For each topic and partition, the offset to go on from.
using Offsets = std::map<std::pair<std::string, std::int32_t>, std::int64_t>;

/// A consumer group, seen from outside: this has its own connection, and is no member. Failures throw.
class Group {
 public:
  explicit Group(const Subscription& subscription) : subscription_(subscription), client_(subscription) {}

  /// The messages after its committed offsets.
  std::int64_t lag();

  /// Negative for a partition that has none.
  Offsets committed();

  /// The same with their metadata. Unlike the above, this and `edges` list the partitions only once.
  std::map<Offsets::key_type, Commit> commits();

  /// `which` is RD_KAFKA_OFFSET_BEGINNING or RD_KAFKA_OFFSET_END.
  Offsets edges(std::int64_t which);

  /// Commits these, and the start of every other partition. The group must have no members.
  /// Gives the number of messages after those offsets that the topics no longer have.
  std::int64_t rewind(const Offsets& offsets);

 private:
  [[nodiscard]] PartitionList partitions(std::int64_t offset) const;
  Offsets offsets_in(const PartitionList& list);
  void list_partitions();
  void check(rd_kafka_resp_err_t error);

  const Subscription subscription_;
  Client client_;
  std::vector<std::pair<std::string, std::int32_t>> partitions_;
  std::string connection_error_;
};

}  // namespace wadi::kafka
