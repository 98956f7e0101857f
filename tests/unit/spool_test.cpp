#include "landing/spool/spool.hpp"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace wadi::landing {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class SpoolTest : public testing::Test {
 public:
  SpoolTest() {
    spdlog::set_level(spdlog::level::off);
    reopen();
  }
  ~SpoolTest() override {
    spool.reset();
    fs::remove_all(directory);
  }

  void reopen() {
    spool.reset();
    spool = std::make_unique<Spool>(directory, SpoolOptions{.log = {.capacity = {5, 1 << 20}, .batch = {3, 1 << 20}}});
  }

  void send(std::initializer_list<std::string_view> records) const {
    Submission submission = spool->new_submission(now());
    for (const auto record : records) submission.add(1, [&](Bytes& output) { output.append(record); });
    spool->submit(std::move(submission), [](const std::exception_ptr& failure) { EXPECT_FALSE(failure); });
    spool->await_commits();
  }

  /// Does not wait for one.
  [[nodiscard]] Batch next_batch() const {
    const std::stop_source stopped;
    stopped.request_stop();
    return spool->next(stopped.get_token()).value_or(Batch{});
  }

  static std::vector<std::string> texts_of(const Batch& batch) {
    std::vector<std::string> texts;
    texts.reserve(batch.records.size());
    for (const Record& record : batch.records) texts.emplace_back(record.rejected ? "damage" : record.bytes);
    return texts;
  }

  [[nodiscard]] fs::path segment() const { return directory / "0000000000000000000.segment"; }

  fs::path directory = fs::temp_directory_path() / ("wadi-spool-" + std::to_string(random_id()));
  std::unique_ptr<Spool> spool;
};

TEST_F(SpoolTest, GivesTheSameBatchUntilItIsReleased) {
  send({"a", "b"});
  const Batch first = next_batch();
  EXPECT_TRUE(first.first_attempt);
  send({"c"});
  reopen();

  const Batch again = next_batch();
  EXPECT_FALSE(again.first_attempt);
  EXPECT_EQ(again.number, first.number);
  EXPECT_THAT(texts_of(again), ElementsAre("a", "b"));

  spool->release({});
  const Batch second = next_batch();
  EXPECT_GT(second.number, first.number);
  EXPECT_THAT(texts_of(second), ElementsAre("c"));
}

TEST_F(SpoolTest, TakesAllOfASubmissionOrNone) {
  send({"a", "b", "c"});
  EXPECT_THROW(send({"d", "e", "f"}), Error);
  send({"g", "h"});
  EXPECT_THAT(texts_of(next_batch()), ElementsAre("a", "b", "c"));
  spool->release({});
  EXPECT_THAT(texts_of(next_batch()), ElementsAre("g", "h"));
}

TEST_F(SpoolTest, DropsATornTailAndGoesOn) {
  send({"whole", "torn"});
  fs::resize_file(segment(), fs::file_size(segment()) - 1);
  reopen();
  send({"later"});
  EXPECT_THAT(texts_of(next_batch()), ElementsAre("whole", "later"));
}

TEST_F(SpoolTest, LosesOnlyTheRecordInWhichAByteIsFlipped) {
  send({"one", "two", "six"});
  const std::string sound = read_file(segment());
  const std::string checkpoint = read_file(directory / "checkpoint");
  const std::size_t frame = sound.size() / 3;
  for (std::size_t at = frame; at < 2 * frame; ++at) {
    std::string damaged = sound;
    damaged[at] ^= 0x40;
    replace_file(segment(), damaged);
    replace_file(directory / "checkpoint", checkpoint);
    reopen();
    EXPECT_THAT(texts_of(next_batch()), ElementsAre("one", "damage", "six")) << at;
  }
}

TEST_F(SpoolTest, OutlivesDamageToOneCopyOfItsCheckpoint) {
  send({"a"});
  const auto number = next_batch().number;
  File(directory / "checkpoint").write_at(20, "garbage");
  reopen();
  EXPECT_EQ(next_batch().number, number);
}

TEST_F(SpoolTest, RefusesToGuessWithoutACheckpoint) {
  send({"a"});
  fs::remove(directory / "checkpoint");
  EXPECT_THROW(reopen(), Error);
  EXPECT_TRUE(fs::exists(segment()));
}

}  // namespace
}  // namespace wadi::landing
