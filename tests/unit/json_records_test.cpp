#include <gmock/gmock.h>

#include "landing/json/records.hpp"

namespace wadi::landing {
namespace {

using testing::ElementsAre;

/// Each record's member "v" as text, or "!" and the index of a rejected one.
std::vector<std::string> read(std::string_view text) {
  Bytes body;
  body.append(text);
  std::vector<std::string> seen;
  read_json_records(body, {.take =
                               [&](const Field& record) {
                                 record.for_each_member([&](const Field& member) { seen.emplace_back(member.text()); });
                               },
                           .reject = [&](std::size_t index, const Rejection&,
                                         std::string_view) { seen.push_back("!" + std::to_string(index)); }});
  return seen;
}

TEST(JsonRecords, ComeInAnyLayout) {
  for (const char* body :
       {"{\"v\":1}\n{\"v\":2}", "\xEF\xBB\xBF{\"v\":1}\r\n\r\n{\"v\":2}\r\n", R"([{"v":1}, {"v":2}])",
        "[\n {\n  \"v\": 1\n },\n {\"v\": 2}\n]\n", "{\n \"v\": 1\n}\n{\n \"v\": 2\n}"}) {
    EXPECT_THAT(read(body), ElementsAre("1", "2")) << body;
  }
}

TEST(JsonRecords, OutliveABadNeighbour) {
  EXPECT_THAT(read("{\"v\":1}\n{\"v\":\n{\"v\":3}"), ElementsAre("1", "!1", "3"));
  EXPECT_THAT(read("{\"v\":\n{\"v\":2}"), ElementsAre("!0", "2"));
  EXPECT_THAT(read("[1]\n{\"v\":2}"), ElementsAre("!0", "2"));
  EXPECT_THAT(read(R"([{"v":1}, {"v":oops}, 7, {"v":4}])"), ElementsAre("1", "!1", "!2", "4"));
}

TEST(JsonRecords, InAnArrayThatIsCutShortAreRefusedTogether) {
  EXPECT_THAT(read("[\n{\"v\":1},\n{\"v\":2}"), ElementsAre("!0"));
}

TEST(JsonRecords, KeepEveryDigit) {
  EXPECT_THAT(read(R"([{"v":12.50}, {"v":123456789012345678901234567890}, {"v":{"a":[0.10,"x"]}}, {"v":NaN}])"),
              ElementsAre("12.50", "123456789012345678901234567890", R"({"a":[0.10,"x"]})", "NaN"));
}

TEST(JsonRecords, HaveBrokenTextReplaced) {
  EXPECT_THAT(read("{\"v\":\"a\\ud83d \\ud83d\\ude00\"}\n{\"v\":\"\xFF\\\\ud83d\"}"),
              ElementsAre("a\uFFFD \U0001F600", "\uFFFD\\ud83d"));
}

}  // namespace
}  // namespace wadi::landing
