// The patch notes are true, and they are the whole truth about the versions without bugs.
#include <gmock/gmock.h>

#include <cstring>
#include <regex>

#include "tests/envs/builtin/kitchen/shift.h"

namespace playprobe::kitchen {
namespace {

TEST(KitchenUpdate, AddsItsRecipeAndListsItsActionsOnlyFromThen) {
  const std::vector<std::pair<std::string, std::string>> added = {
      {"take meat", "serve steak"}, {"take fish", "serve sashimi"}, {"take bun", "serve burger"}};
  for (int version = 1; version <= kLastVersion; ++version) {
    const Shift shift(version);
    for (int update = 2; update <= kLastVersion; ++update) {
      const auto& [take, serve] = added[update - 2];
      EXPECT_EQ(shift.vocabulary.actions.find(take).has_value(), version >= update);
      EXPECT_EQ(shift.vocabulary.actions.find(serve).has_value(), version >= update);
    }
  }
}

TEST(KitchenUpdate, TwoChopsLettuceInTwoCutsInsteadOfThree) {
  const char* two_cuts = "take lettuce, put on board 1, use knife, use knife";
  EXPECT_EQ(Shift(1).play(two_cuts).fact("board.1.cuts"), Literal(2));
  EXPECT_EQ(Shift(1).play(two_cuts).play("use knife").fact("board.1"), Literal("chopped lettuce"));
  EXPECT_EQ(Shift(2).play(two_cuts).fact("board.1"), Literal("chopped lettuce"));
}

TEST(KitchenUpdate, TwoStopsTheKnifeLosingOnions) {
  const auto losses = [](int version) {
    Shift shift(version);
    int lost = 0;
    for (Seed seed = 0; seed < 2000; ++seed) {
      shift.reset(seed);
      lost += int{shift.play("take onion, chop onion").fact("holding") == Literal("nothing")};
    }
    return lost;
  };
  EXPECT_NEAR(losses(1), 500, 60);
  EXPECT_EQ(losses(2), 0);
}

TEST(KitchenUpdate, TwoMakesTheWindowShowARejection) {
  const char* wrong_dish = "take tomato, chop tomato, plate tomato, serve leftovers";
  EXPECT_EQ(Shift(1).play(wrong_dish).fact("window"), Literal("waiting"));
  EXPECT_EQ(Shift(2).play(wrong_dish).fact("window"), Literal("rejected"));
}

TEST(KitchenUpdate, ThreeBurnsFoodAfterThirtyTicksInsteadOfTwenty) {
  const auto ticks_cooked = [](int version) {
    const Rules rules = make_rules(version, kNoBugs);
    State state = Shift(version).play("take meat, put on stove 2").game->state();
    int ticks = 0;
    while (state.on[kStove2] != food(kMeat, kBurnt) && state.ticks < 100) {
      ticks += int{state.on[kStove2] == food(kMeat, kCooked)};
      Turn<Kitchen, NoTracer, NoLog> turn(rules, state, nowhere, nullptr);
      Kitchen::step(turn, kWait);
    }
    return ticks;
  };
  EXPECT_EQ(ticks_cooked(2), 20);
  EXPECT_EQ(ticks_cooked(3), 30);
}

constexpr const char* kPlateOfTwo =
    "take tomato, chop tomato, plate tomato, take lettuce, chop lettuce, plate lettuce";

TEST(KitchenUpdate, ThreeMakesTheBinEmptyThePlate) {
  const char* scrape = "take from counter 1, use bin";
  EXPECT_EQ(Shift(2).play(kPlateOfTwo).play(scrape).fact("holding"),
            Literal("plate of chopped tomato"));
  EXPECT_EQ(Shift(3).play(kPlateOfTwo).play(scrape).fact("holding"), Literal("plate"));
}

TEST(KitchenUpdate, FourFitsAThirdPieceOnAPlateButNoFourth) {
  const char* more = "take meat, cook meat, plate meat";
  EXPECT_EQ(Shift(3).play(kPlateOfTwo).play(more).fact("holding"), Literal("cooked meat"));
  Shift shift(4);
  EXPECT_EQ(shift.play(kPlateOfTwo).play(more).fact("counter.1"),
            Literal("plate of cooked meat + chopped lettuce + chopped tomato"));
  EXPECT_EQ(shift.play(more).fact("holding"), Literal("cooked meat"));
}

TEST(KitchenUpdate, FourSwapsItemsAtAnOccupiedCounter) {
  const char* swap = "take tomato, put on counter 2, take onion, put on counter 2";
  EXPECT_EQ(Shift(3).play(swap).fact("holding"), Literal("raw onion"));
  EXPECT_EQ(Shift(4).play(swap).fact("holding"), Literal("raw tomato"));
}

// `step` knows a version only by its rules, so equal rules are equal games.
TEST(KitchenUpdate, ChangesNoRuleThatItsNotesLeaveOut) {
  for (int version = 2; version <= kLastVersion; ++version) {
    Rules undone = make_rules(version, kNoBugs);
    const auto ingredient = static_cast<Ingredient>(--undone.ingredient_count);
    undone.ingredients[ingredient] = {};
    undone.dishes[--undone.recipe_count] = kNothing;
    for (Layout& layout : undone.layouts) {
      for (auto& row : layout.tiles) std::ranges::replace(row, crate_of(ingredient), kWall);
    }
    if (version == 2) {
      undone.ingredients[kLettuce].cuts = 3;
      undone.ingredients[kOnion].slip_one_in = 4;
      undone.window_shows_rejections = false;
    } else if (version == 3) {
      undone.burn_ticks = 20;
      undone.bin_empties_plates = false;
    } else {
      undone.plate_capacity = 2;
      undone.counters_swap = false;
    }
    const Rules before = make_rules(version - 1, kNoBugs);
    EXPECT_EQ(std::memcmp(&undone, &before, sizeof before), 0) << "version " << version;
  }
}

TEST(KitchenUpdate, EachOfTheTenElementsShowsInTheLogOfItsVersion) {
  EXPECT_EQ(std::size(kUpdatedElements), 10);
  for (const UpdatedElement& element : kUpdatedElements) {
    const std::regex pattern{std::string(element.log_pattern)};
    std::mt19937 random(1);
    Shift shift(element.version);
    int uses = 0;
    for (Seed i = 0; i < 500; ++i) {
      if (shift.over()) shift.reset(i);
      shift.step(shift.choose(random));
      uses += int{std::regex_search(shift.outcome.text, pattern)};
    }
    EXPECT_TRUE(uses > 0 && uses < 400) << element.name << ": " << uses;
  }
}

}  // namespace
}  // namespace playprobe::kitchen
