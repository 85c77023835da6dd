#include "playprobe/verify/oracles/loops.h"

#include <gmock/gmock.h>

#include "playprobe/verify/oracles/kept_sums.h"

namespace playprobe {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::uint32_t> loop_with_sword_at(double price) {
  const std::vector<Deal> trades{{{{"gold", -3}, {"ore", 1}}},
                                 {{{"gold", 2}, {"ore", -1}}},
                                 {{{"ore", -2}, {"sword", 1}}},
                                 {{{"gold", price}, {"sword", -1}}}};
  return profitable_loop(
      trades, [](const std::string& thing) { return thing == "gold"; }, 60);
}

TEST(Loops, TheFewestTradesThatPayAreFound) {
  EXPECT_THAT(loop_with_sword_at(7), ElementsAre(2, 0, 1, 1));
}

TEST(Loops, BreakingEvenIsNoProfit) {
  EXPECT_THAT(loop_with_sword_at(6), IsEmpty());
  EXPECT_THAT(loop_with_sword_at(5), IsEmpty());
}

TEST(KeptSums, ASumIsKeptUntilAStepChangesIt) {
  using Step = std::vector<KeptSums::Term>;
  KeptSums sums;
  sums.add(Step{{0, -5}, {1, 5}});
  sums.add(Step{{1, -2}, {2, 2}, {3, 1}});
  sums.add(Step{{3, -1}});
  EXPECT_FALSE(sums.add(Step{{0, 7}, {2, -7}}));
  EXPECT_THAT(sums.plain_sums(), ElementsAre(ElementsAre(0, 1, 2)));
  EXPECT_TRUE(sums.add(Step{{0, 1}}));
  EXPECT_THAT(sums.plain_sums(), IsEmpty());
}

}  // namespace
}  // namespace playprobe
