#include "playprobe/verify/balance/shifts.h"

#include <gtest/gtest.h>

#include <random>

namespace playprobe {
namespace {

constexpr int kRuns = 400;

// Unpaired blocks. Each side's players have a skill of their own in each, as after practice.
Shift compare_wins(std::uint32_t seed, const Both<double>& odds, std::uint32_t blocks,
                   std::uint32_t matches) {
  std::mt19937 random(seed);
  Series series;
  for (std::uint32_t number = 0; number < blocks; ++number) {
    for (const Side side : {kOld, kNew}) {
      const double own = odds[side] * std::uniform_real_distribution(0.9, 1.1)(random);
      const double wins = std::binomial_distribution(matches, own)(random);
      series.blocks[number][side].ratios[{}] = {wins, static_cast<double>(matches)};
    }
  }
  return compare(std::span(&series, 1), kBalanceErrorRate).front().shifts.front();
}

TEST(Shifts, EqualOddsSeldomDifferHoweverFewTheBlocksOrRareTheEvent) {
  for (const std::uint32_t blocks : {3U, 6U, 40U}) {
    for (const double odds : {0.5, 0.01}) {
      int alarms = 0;
      for (int run = 0; run < kRuns; ++run)
        alarms += compare_wins(run, {odds, odds}, blocks, 50).is_significant() ? 1 : 0;
      EXPECT_LE(alarms, kRuns / 100) << blocks << " blocks, odds of " << odds;
    }
  }
}

TEST(Shifts, AShiftThatItSaysItCouldSeeIsSeenAboutNineTimesInTen) {
  int seen = 0;
  for (int run = 0; run < kRuns; ++run) {
    const double size = compare_wins(run, {0.5, 0.5}, 60, 100).could_see;
    seen += compare_wins(kRuns + run, {0.5, 0.5 + size}, 60, 100).is_significant() ? 1 : 0;
  }
  EXPECT_NEAR(static_cast<double>(seen) / kRuns, 0.9, 0.07);
}

TEST(Shifts, AFewBlocksOfEndlessMatchesAreNoShiftButManyAre) {
  const Statistic bows{.kind = Statistic::Kind::kPicks, .name = "bow"};
  for (const std::uint32_t endless : {1U, 2U, 3U, 29U}) {
    Series series;
    for (std::uint32_t number = 0; number < 30; ++number) {
      for (const Side side : {kOld, kNew}) {
        Block& block = series.blocks[number][side];
        const bool is_endless = side == kNew && number < endless;
        block.moves = is_endless ? 6000 : 60;
        block.ratios[bows].sum = is_endless ? 6000 : 4;
      }
    }
    const Shift shift = compare(std::span(&series, 1), kBalanceErrorRate).front().shifts.front();
    EXPECT_EQ(shift.is_significant(), endless == 29) << endless;
  }
}

TEST(Shifts, TwoBlocksShowNothing) {
  const Shift shift = compare_wins(0, {0.1, 0.9}, 2, 100);
  EXPECT_FALSE(shift.is_significant());
  EXPECT_TRUE(std::isinf(shift.could_see));
}

}  // namespace
}  // namespace playprobe
