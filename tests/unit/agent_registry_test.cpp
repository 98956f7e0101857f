#include <gmock/gmock.h>

#include "base/error.hpp"
#include "camel/agents/registry.hpp"

namespace wadi::camel {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class AgentRegistryTest : public testing::Test {
 public:
  std::vector<std::pair<std::string_view, Millis>> changes() {
    std::vector<std::pair<std::string_view, Millis>> seen;
    registry.drain_changes([&](const AgentChange& change) { seen.emplace_back(change.type, change.time); });
    return seen;
  }

  AgentRegistry registry{{.heartbeat_interval = 30, .stale_after = 90, .dead_after = 300}};
  Owner shop{"production", "shop"};
};

TEST_F(AgentRegistryTest, DatesEachChangeWhenItFellDue) {
  registry.enrol({.instance = "one", .owner = shop}, 1000);
  EXPECT_EQ(registry.list(1089).at(0).status, AgentStatus::Live);
  registry.heartbeat("one", std::nullopt, {}, 5000);
  EXPECT_THAT(changes(), ElementsAre(Pair("REGISTERED", 1000), Pair("WENT_STALE", 1090), Pair("WENT_DEAD", 1390),
                                     Pair("RECOVERED", 5000)));
}

TEST_F(AgentRegistryTest, GivesARestoredAgentItsFullTimeToReport) {
  registry.restore({.instance = "one", .owner = shop, .last_heard = 0}, 1000);
  EXPECT_THAT(registry.list(1089), IsEmpty());

  EXPECT_EQ(registry.list(1390).at(0).status, AgentStatus::Dead);
}

TEST_F(AgentRegistryTest, TakesANewProcessWithAKnownIdAsTheOldOnesDeath) {
  registry.enrol({.instance = "one", .owner = shop, .started_at = 990}, 1000);
  registry.enrol({.instance = "one", .owner = shop, .started_at = 990}, 1010);
  registry.enrol({.instance = "one", .owner = shop, .started_at = 1020}, 1030);
  EXPECT_THAT(changes(), ElementsAre(Pair("REGISTERED", 1000), Pair("REGISTERED", 1010), Pair("WENT_DEAD", 1019),
                                     Pair("REGISTERED", 1030)));
}

TEST_F(AgentRegistryTest, ForgetsAnApplicationOnlyWithoutALiveAgent) {
  registry.enrol({.instance = "one", .owner = shop}, 1000);
  EXPECT_THROW(registry.forget(shop, 1001), Error);
  registry.forget(shop, 1090);
  EXPECT_THAT(registry.list(1090), IsEmpty());
  EXPECT_THAT(changes(), IsEmpty());
}

}  // namespace
}  // namespace wadi::camel
