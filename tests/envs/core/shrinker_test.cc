// The quality of shrinking, on a walk across a field where no single step can be left out.
#include "playprobe/envs/core/shrinker.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <set>

namespace playprobe {
namespace {

const std::vector<std::string> kMoves{"east", "west", "north", "south", "dig"};

// Digging at (3, 2) strikes something. A ladder leads straight there.
std::optional<Witness> strike(const Script& script) {
  int x = 0;
  int y = 0;
  Witness witness{{script.seed, {}}, {mix(0, 0)}};
  for (const std::string& action : script.actions) {
    x += static_cast<int>(action == "east") - static_cast<int>(action == "west");
    y += static_cast<int>(action == "north") - static_cast<int>(action == "south");
    if (action == "ladder" && x == 0 && y == 0) x = 3;
    witness.script.actions.push_back(action);
    witness.states.push_back(mix(x, y));
    if (action == "dig" && x == 3 && y == 2) return witness;
  }
  return std::nullopt;
}

Witness random_walk(Seed seed) {
  std::mt19937 random(seed);
  while (true) {
    Script script{seed, std::vector<std::string>(1000)};
    for (std::string& action : script.actions) action = kMoves[random() % kMoves.size()];
    if (auto witness = strike(script)) return *witness;
  }
}

TEST(Shrinking, TurnsAnyWalkIntoAShortestOneWithoutTestingAScriptTwice) {
  for (Seed seed = 1; seed <= 30; ++seed) {
    std::set<Script> tested;
    const auto test = [&](const Script& script) {
      EXPECT_TRUE(tested.insert(script).second);
      return strike(script);
    };
    const Script shrunk = shrink(random_walk(seed), {test, [] { return false; }, {}});
    EXPECT_EQ(shrunk.actions.size(), 6U) << "seed " << seed;
    EXPECT_EQ(shrunk.seed, 0U);
    EXPECT_LT(tested.size(), 1000U);
  }
}

TEST(Shrinking, TakesAShortcutThatTheScriptNeverUsed) {
  const auto witness = strike({0, {"east", "east", "east", "north", "north", "dig"}});
  const Script shrunk =
      shrink(witness.value_or(Witness()), {strike, [] { return false; }, {"ladder"}});
  EXPECT_EQ(shrunk.actions, (std::vector<std::string>{"ladder", "north", "north", "dig"}));
}

TEST(Shrinking, DropsDetoursAtOnceWhereTheStateHidesWhichWayThePlayerFaces) {
  // In a corridor, the north wall gives way at 3.
  const auto dig_wall = [](const Script& script) -> std::optional<Witness> {
    int x = 0;
    std::string facing;
    Witness witness{{script.seed, {}}, {0}};
    for (const std::string& action : script.actions) {
      x += static_cast<int>(action == "east") - static_cast<int>(action == "west");
      witness.script.actions.push_back(action);
      witness.states.push_back(static_cast<Hash>(x));
      if (action == "dig" && facing == "north" && x == 3) return witness;
      if (action != "dig") facing = action;
    }
    return std::nullopt;
  };
  Script walk{0, {"east"}};
  for (int lap = 0; lap < 50; ++lap) walk.actions.insert(walk.actions.end(), {"west", "east"});
  walk.actions.insert(walk.actions.end(), {"east", "east", "west", "east", "north", "dig"});
  int tests = 0;
  const auto test = [&](const Script& script) { return ++tests, dig_wall(script); };
  const Script shrunk =
      shrink(dig_wall(walk).value_or(Witness()), {test, [&] { return tests == 2; }, {}});
  EXPECT_EQ(shrunk.actions, (std::vector<std::string>{"east", "east", "east", "north", "dig"}));
}

TEST(Shrinking, StopsAtItsBudgetWithAScriptThatStillShowsIt) {
  int tests = 0;
  const auto test = [&](const Script& script) { return ++tests, strike(script); };
  EXPECT_TRUE(strike(shrink(random_walk(3), {test, [&] { return tests == 3; }, {}})));
  EXPECT_EQ(tests, 3);
}

}  // namespace
}  // namespace playprobe
