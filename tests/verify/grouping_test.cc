#include "playprobe/verify/grouping.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace playprobe {
namespace {

Gap gap(const std::string& family, int was, int is) {
  const auto effect = [&](int amount) { return amount == 0 ? 0 : mix(hash_text(family), amount); };
  return {family,
          static_cast<Hash>(std::abs(is - was)),
          static_cast<std::int8_t>(is > was ? 1 : -1),
          {effect(was), effect(is)}};
}

struct Grouping : ::testing::Test {
  void see(const std::string& action, std::vector<Gap> gaps,
           std::vector<std::string> context = {}) {
    evidence.suspects.add(
        {{.action = action, .gaps = std::move(gaps), .context = std::move(context)},
         {0, {action}},
         50});
  }
  std::size_t causes() const { return group_suspects(evidence).size(); }

  Evidence evidence;
};

TEST_F(Grouping, TwoRecipesMadeDearerAreTwoCauses) {
  see("make table", {gap("wood", -2, -3)}, {"table"});
  see("make pick", {gap("wood", -1, -2)}, {"pick"});
  EXPECT_EQ(causes(), 2U);
}

TEST_F(Grouping, ARefusalBelongsToThePriceThatCausedIt) {
  see("make table", {gap("wood", -2, -3)}, {"table"});
  see("make table", {gap("table", 1, 0), gap("wood", -2, 0)});
  EXPECT_EQ(causes(), 1U);
}

TEST_F(Grouping, OneKeyThatDoesTwoThingsCanHaveTwoCauses) {
  see("use", {gap("reward", 10, 5)}, {"fish"});
  see("use", {gap("reward", 50, 30)}, {"chest"});
  EXPECT_EQ(causes(), 2U);
}

TEST_F(Grouping, AChangeAfterAnyActionIsOneCauseAndIsSubtractedFromOthers) {
  for (const char* action : {"left", "right", "rest"}) see(action, {gap("food", 0, -1)});
  see("chop", {gap("food", 0, -1), gap("wood", 1, 2)});
  const auto groups = group_suspects(evidence);
  ASSERT_EQ(groups.size(), 2U);
  for (const Group& group : groups) EXPECT_EQ(group.symptom().gaps.size(), 1U);
}

TEST_F(Grouping, OneVerbGoingWrongOnManyThingsIsOneCause) {
  for (const std::string thing : {"pear", "plum", "fig"})
    see("peel " + thing, {gap("stock." + thing, -1, -2)});
  EXPECT_EQ(causes(), 1U);
}

TEST_F(Grouping, DifferencesThatGoBothWaysAreDriftAndHideNoChangedAmount) {
  for (const char* family : {"health", "sapling", "x"}) {
    see("walk", {gap(family, 0, 1)});
    see("walk", {gap(family, 1, 0)});
  }
  see("forge", {gap("coal", -1, -2)});
  const auto groups = group_suspects(evidence);
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].symptom().action, "forge");
  EXPECT_TRUE(groups[1].drift);
}

}  // namespace
}  // namespace playprobe
