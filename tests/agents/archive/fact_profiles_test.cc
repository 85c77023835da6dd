// What search makes of a game's facts from watching them change.
#include <gtest/gtest.h>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/runtime/random.h"
#include "tests/agents/small_game.h"

namespace playprobe::testing {
namespace {

struct Village {
  enum Action : ActionId { kLeft, kRight, kChop, kBuild, kRest, kWait = 15 };

  Seed seed;
  int turn = 0;
  int x = 50;
  int wood = 0;
  int houses = 0;
  int health = 9;

  static auto actions() { return numbered("act ", 16); }
  void step(ActionId action, Screen /*screen*/) {
    if (++turn % 10 == 0) health = std::max(health - 1, 0);
    if (action <= kRight) x += action == kRight ? 1 : -1;
    if (action == kChop) wood = std::min(wood + 1, 9);
    if (action == kRest) health = 9;
    if (action == kBuild && wood >= 2) {
      wood -= 2;
      ++houses;
    }
  }
  void show(Screen screen) const {
    screen.fact("turn", turn);
    screen.fact("x", x);
    screen.fact("wood", wood);
    screen.fact("houses", houses);
    screen.fact("health", health);
    screen.text("weather", turn % 200 < 100 ? "sun" : "rain");
  }
};

class FactRoles : public ::testing::Test {
 protected:
  FactRoles() {
    driver.go_to(Route(0));
    situation.update(driver);
    Random random(0);
    for (int i = 0; i < 1'900; ++i) step(random.below(16));
  }
  void step(ActionId action) {
    driver.step(action);
    situation.update(driver);
  }
  FactRole role(std::string_view name) {
    return situation.profiles()[vocabulary.facts.intern(name)].role;
  }

  Vocabulary vocabulary;
  SmallGame<Village> game{vocabulary};
  Driver driver{game, vocabulary};
  Situation situation;
};

TEST_F(FactRoles, AreLearnedFromPlayAlone) {
  EXPECT_EQ(role("turn"), FactRole::kClock);
  EXPECT_EQ(role("x"), FactRole::kPosition);
  EXPECT_EQ(role("wood"), FactRole::kStock);
  EXPECT_EQ(role("houses"), FactRole::kMilestone);
  EXPECT_EQ(role("health"), FactRole::kVital);
  EXPECT_EQ(role("weather"), FactRole::kMode);
}

TEST_F(FactRoles, KeepWhatTimeDoesApartFromWhatActionsDo) {
  step(Village::kRest);
  const float rested = situation.worth();
  step(Village::kWait);
  EXPECT_FALSE(situation.changed());
  for (int i = 0; i < 8; ++i) step(Village::kWait);
  EXPECT_TRUE(situation.changed());
  EXPECT_TRUE(situation.effects().empty());
  EXPECT_LT(situation.worth(), rested);
  step(Village::kRest);
  EXPECT_EQ(situation.effects().size(), 1);
  EXPECT_GT(situation.gain(), 0);
}

TEST_F(FactRoles, ValueEachOneOfAPrizedStockAsTheFirst) {
  const std::vector<FactId> wood{vocabulary.facts.intern("wood")};
  const auto ninth = [&] {
    const FactProfiles& profiles = situation.profiles();
    return profiles.worth(wood[0], Value::integer(9)) - profiles.worth(wood[0], Value::integer(8));
  };
  situation.prize(wood);
  EXPECT_FLOAT_EQ(ninth(), 1);
  situation.prize({});
  EXPECT_LT(ninth(), 0.2);
}

TEST_F(FactRoles, SumUpAStateAlikeHoweverItWasReached) {
  const Hash state = situation.state();
  const Hash context = situation.context();
  const float worth = situation.worth();
  ASSERT_TRUE(driver.go_to(driver.route()));
  situation.update(driver);
  EXPECT_EQ(situation.state(), state);
  EXPECT_EQ(situation.context(), context);
  EXPECT_NEAR(situation.worth(), worth, 1e-4);
}

}  // namespace
}  // namespace playprobe::testing
