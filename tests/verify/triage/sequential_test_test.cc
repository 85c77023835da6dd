#include "playprobe/verify/triage/sequential_test.h"

#include <gtest/gtest.h>

#include <random>

namespace playprobe {
namespace {

// Whether the test ever tells the odds apart, in trials of ten tries at each of five events.
bool tells_apart(std::uint32_t seed, double old_odds, double new_odds, int trials) {
  std::mt19937 random(seed);
  SequentialTest test;
  for (int trial = 0; trial < trials && !test.rejected(); ++trial) {
    SequentialTest::Counts counts;
    for (Hash event = 0; event < 5; ++event) {
      counts[event] = {std::binomial_distribution(10U, old_odds)(random),
                       std::binomial_distribution(10U, event == 0 ? new_odds : old_odds)(random)};
    }
    test.add(counts);
  }
  return test.rejected();
}

TEST(SequentialTest, KeepsItsErrorRateThoughAskedAfterEveryTrial) {
  int alarms = 0;
  for (std::uint32_t seed = 0; seed < 2000; ++seed)
    alarms += tells_apart(seed, 0.1, 0.1, 200) ? 1 : 0;
  EXPECT_LE(alarms, 2000 * SequentialTest::kErrorRate);
}

TEST(SequentialTest, TellsTenPercentFromFifteen) {
  for (std::uint32_t seed = 0; seed < 50; ++seed) EXPECT_TRUE(tells_apart(seed, 0.1, 0.15, 1000));
}

TEST(SequentialTest, TellsAFixedChangeWithinFortyTrials) { EXPECT_TRUE(tells_apart(0, 0, 1, 40)); }

}  // namespace
}  // namespace playprobe
