#include "playprobe/envs/core/driver.h"

#include <gtest/gtest.h>

namespace playprobe {
namespace {

constexpr ActionId kUp = 0;
constexpr ActionId kJump = 1;
constexpr FactId kHeight = 3;
constexpr FactId kRoped = 4;

// Jumping off a ladder is fatal from the third rung up, whatever the seed's rope.
class Ladder final : public Game {
 public:
  explicit Ladder(Vocabulary& vocabulary) {
    for (const char* action : {"up", "jump"}) vocabulary.actions.intern(action);
  }
  void reset(Seed /*seed*/, Outcome& outcome) override { restore("", outcome); }
  void step(ActionId action, Outcome& outcome) override {
    if (action == kJump && rungs_.size() >= 3)
      throw GameCrash({.signature = "fall", .fatal = true});
    restore(action == kUp ? rungs_ + '|' : "", outcome);
  }
  std::optional<std::string> snapshot() override { return rungs_; }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    rungs_ = snapshot;
    outcome = {};
    outcome.facts.set(kHeight, Value::integer(static_cast<std::int64_t>(rungs_.size())));
    outcome.facts.set(kRoped, Value::integer(rungs_.size() >= 3 ? 1 : 0));
  }

 private:
  std::string rungs_;
};

struct Drivers : ::testing::Test {
  Route climb(int rungs) {
    Route route(0);
    for (int i = 0; i < rungs; ++i) route.append(kUp, vocabulary.actions);
    return route;
  }

  Vocabulary vocabulary;
  Ladder ladder{vocabulary};
};

TEST_F(Drivers, ReplayOnlyWhatLiesBeyondTheLastSnapshot) {
  Driver driver(ladder, vocabulary);
  ASSERT_TRUE(driver.go_to(climb(5)));
  ASSERT_TRUE(driver.go_to(climb(7)));
  ASSERT_TRUE(driver.go_to(climb(5)));
  EXPECT_EQ(driver.now().facts[kHeight], Value::integer(5));
  EXPECT_EQ(driver.steps(), 7U);
}

TEST_F(Drivers, RegainAStateWhoseSnapshotDidNotFit) {
  Driver driver(ladder, vocabulary, {.snapshot_bytes = 0});
  ASSERT_TRUE(driver.go_to(climb(5)));
  ASSERT_TRUE(driver.go_to(climb(5)));
  EXPECT_EQ(driver.now().facts[kHeight], Value::integer(5));
  EXPECT_EQ(driver.steps(), 10U);
}

TEST_F(Drivers, StopAtTheStepLimitAndAtTheLengthOfAnEpisode) {
  Driver driver(ladder, vocabulary, {.max_episode_steps = 4});
  EXPECT_FALSE(driver.go_to(climb(5)));
  driver.set_limit(6);
  EXPECT_FALSE(driver.go_to(climb(4)));
  EXPECT_EQ(driver.steps(), 6U);
}

TEST_F(Drivers, LearnWhereAnActionIsFatalButNeverBanIt) {
  Driver driver(ladder, vocabulary);
  int falls = 0;
  for (int rungs = 3; rungs < 1000; ++rungs) {
    ASSERT_TRUE(driver.go_to(climb(rungs)));
    if (driver.risky(kJump)) continue;
    driver.step(kJump);
    ++falls;
  }
  EXPECT_GT(falls, 20);
  EXPECT_LT(falls, 80);
  ASSERT_TRUE(driver.go_to(climb(2)));
  EXPECT_FALSE(driver.risky(kJump));
}

}  // namespace
}  // namespace playprobe
