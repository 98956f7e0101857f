#include "clickhouse/cluster.hpp"

#include <gtest/gtest.h>

namespace wadi::clickhouse {
namespace {

TEST(Cluster, ABackupDescribesAReplicatedTableAsAPlainOne) {
  const auto plain = [](std::string_view engine) {
    return plain_definition(fmt::format("CREATE TABLE _shard_wadi.t (`a` UInt8) ENGINE = {} ORDER BY a", engine));
  };
  EXPECT_EQ(plain("ReplicatedMergeTree('/path', 'ch1:9000')"), " (`a` UInt8) ENGINE = MergeTree ORDER BY a");
  EXPECT_EQ(plain("ReplicatedReplacingMergeTree('/path', 'ch1:9000', a)"),
            " (`a` UInt8) ENGINE = ReplacingMergeTree(a) ORDER BY a");
  EXPECT_EQ(plain("ReplacingMergeTree(a)"), " (`a` UInt8) ENGINE = ReplacingMergeTree(a) ORDER BY a");
}

}  // namespace
}  // namespace wadi::clickhouse
