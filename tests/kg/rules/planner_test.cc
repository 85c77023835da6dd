#include "playprobe/kg/rules/planner.h"

#include <gmock/gmock.h>

#include <map>

namespace playprobe {
namespace {

enum : FactId { kWood = 3, kPick, kOre, kGem };  // NOLINT(performance-enum-size)

Need at_least(FactId fact, int count) {
  return {fact, playprobe::Test::kAtLeast, Value::integer(count)};
}
Operator giving(ActionId action, FactId fact, std::vector<Need> needs, float chance = 1) {
  return {action, {fact, Effect::Way::kUp, {}}, 1, std::move(needs), chance};
}

// The actions that it plays, where each works as its rule says and uses nothing up.
std::vector<ActionId> plan(Planner& planner, const Need& goal) {
  std::map<FactId, int> counts;
  std::vector<ActionId> actions;
  Facts facts;
  while (const Operator* step = actions.size() < 20 ? planner.next({&goal, 1}, facts) : nullptr) {
    actions.push_back(step->action);
    ++counts[step->effect.fact];
    facts.clear();
    for (const auto& [fact, count] : counts) facts.set(fact, Value::integer(count));
  }
  return actions;
}

TEST(Planner, ChainsRulesFromTheStartToTheGoal) {
  Planner planner({giving(2, kOre, {at_least(kPick, 1)}), giving(0, kWood, {}),
                   giving(1, kPick, {at_least(kWood, 2)})});
  EXPECT_THAT(plan(planner, at_least(kOre, 2)), testing::ElementsAre(0, 0, 1, 2, 2));
}

TEST(Planner, PrefersASureWayToALongShot) {
  Planner planner(
      {giving(0, kOre, {}, 0.05F), giving(1, kPick, {}), giving(2, kOre, {at_least(kPick, 1)})});
  EXPECT_THAT(plan(planner, at_least(kOre, 1)), testing::ElementsAre(1, 2));
}

TEST(Planner, TriesAnotherWayOnceOneHasFailed) {
  Planner planner({giving(0, kOre, {}), giving(1, kOre, {}, 0.9F)});
  const Need goal = at_least(kOre, 1);
  planner.blame(*planner.next({&goal, 1}, {}));
  EXPECT_EQ(planner.next({&goal, 1}, {})->action, 1);
  planner.forgive();
  EXPECT_EQ(planner.next({&goal, 1}, {})->action, 0);
}

TEST(Planner, HasNoPlanWhereRulesGoInACircleOrAreMissing) {
  Planner planner({giving(0, kOre, {at_least(kPick, 1)}), giving(1, kPick, {at_least(kOre, 1)})});
  EXPECT_THAT(plan(planner, at_least(kOre, 1)), testing::IsEmpty());
  EXPECT_THAT(plan(planner, at_least(kGem, 1)), testing::IsEmpty());
}

}  // namespace
}  // namespace playprobe
