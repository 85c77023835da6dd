#include "playprobe/verify/triage/bisection.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace playprobe {
namespace {

std::vector<std::uint32_t> edits_in_order(std::size_t count) {
  std::vector<std::uint32_t> edits(count);
  std::iota(edits.begin(), edits.end(), 0);
  return edits;
}

bool never() { return false; }

TEST(Bisection, ARightGuessTakesOneHybrid) {
  int tests = 0;
  const EditTest test = [&](const EditSet& edits) {
    ++tests;
    return std::ranges::binary_search(edits, 0U);
  };
  EXPECT_EQ(fewest_edits(edits_in_order(300), test, never), EditSet{0});
  EXPECT_EQ(tests, 1);
}

TEST(Bisection, FindsJustTheEditsThatAreNeededTogether) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::uint32_t> ranked = edits_in_order(3 + random() % 300);
    EditSet needed;
    std::ranges::sample(ranked, std::back_inserter(needed), 1 + trial % 3, random);
    std::ranges::shuffle(ranked, random);
    std::size_t tests = 0;
    const EditTest test = [&](const EditSet& edits) {
      ++tests;
      return std::ranges::includes(edits, needed);
    };
    EXPECT_EQ(fewest_edits(ranked, test, never), needed);
    EXPECT_LE(tests, 16 * needed.size());
  }
}

TEST(Bisection, LeavesOutTwoEditsThatCancel) {
  const EditTest test = [](const EditSet& edits) {
    const auto has = [&](std::uint32_t edit) { return std::ranges::binary_search(edits, edit); };
    return has(1) && has(0) == has(2);
  };
  EXPECT_EQ(fewest_edits({0, 1, 2}, test, never), EditSet{1});
}

TEST(Bisection, GivesNothingOnceTimeIsUp) {
  const EditTest any = [](const EditSet&) { return true; };
  EXPECT_EQ(fewest_edits(edits_in_order(9), any, [] { return true; }), std::nullopt);
}

}  // namespace
}  // namespace playprobe
