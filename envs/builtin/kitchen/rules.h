// A version of the kitchen, as tables. Their values are in rules.cc.
#pragma once

#include <cstdint>

#include "playprobe/envs/batch/flat_step.h"
#include "playprobe/envs/builtin/kitchen/items.h"

namespace playprobe::kitchen {

// What stands on a square. Every layout has each station once.
enum Tile : std::uint8_t {
  // Stations that hold an item come first, so that a tile is also an index into the state.
  kBoard1,
  kBoard2,
  kStove1,
  kStove2,
  kCounter1,
  kCounter2,
  kCounter3,
  kFirstCrate,  // One for each ingredient.
  kRack = kFirstCrate + int{kIngredients},
  kBin,
  kWindow,
  kWall,
  kFloor,
};
inline constexpr int kWorkplaces = kCounter1;  // Boards and stoves.
inline constexpr int kSurfaces = kFirstCrate;
inline constexpr int kStations = kWall;

PLAYPROBE_HD constexpr Tile crate_of(Ingredient ingredient) {
  return static_cast<Tile>(kFirstCrate + int{ingredient});
}

enum Recipe : std::uint8_t {
  kSalad,
  kSalsa,
  kTomatoSoup,
  kOnionSoup,
  kSteak,
  kSashimi,
  kBurger,
  kRecipes,
};

// The first four are also the ways a chef can face.
enum Key : std::uint8_t { kUp, kDown, kLeft, kRight, kUse, kCut, kWait, kKeyCount };

PLAYPROBE_HD constexpr int step_x(int way) { return int{way == kRight} - int{way == kLeft}; }
PLAYPROBE_HD constexpr int step_y(int way) { return int{way == kDown} - int{way == kUp}; }

// The mistakes planted in each update. answer_key.h says what they do.
enum class Bug : std::uint8_t {
  kLettuceUnpaid,
  kOnionPaidTwice,
  kRejectedPlateLost,
  kUnderpaidAfterRejection,
  kBurntMeatComplaint,

  kFishInBin,
  kFishReplacesLettuce,
  kReheatingPaid,
  kStoveDiesAfterBurning,
  kLoadedPlateBinned,

  kSwapLosesTwin,
  kFourthFoodVanishes,
  kRackOverdrawn,
  kBunOnTop,
};

inline constexpr int kLayouts = 4;
inline constexpr int kGridSize = 8;

struct Layout {
  Tile tiles[kGridSize][kGridSize];  // By row, then column. No floor touches the edge.
};

struct IngredientRules {
  std::uint8_t cuts;         // To chop it; zero if it cannot be chopped.
  std::uint8_t slip_one_in;  // The last cut loses it with this chance; zero for never.
  Stage cooks_from;          // kStages if it cannot be cooked.
  bool served_raw;
};

struct Rules {
  BugSet bugs;
  Item dishes[kRecipes];  // The plate that each recipe calls for.

  // Rewards, in tenths.
  std::int16_t key_reward;
  std::int16_t processing_reward;
  std::int16_t dish_reward;
  std::int16_t wrong_dish_reward;

  std::uint16_t shift_ticks;  // A tick is one key press.
  std::uint8_t cook_ticks;
  std::uint8_t burn_ticks;  // Counted from when it is cooked.

  // Updates only add to these two lists, so a version has the first so many.
  std::uint8_t ingredient_count;
  std::uint8_t recipe_count;
  std::uint8_t dishes_to_win;
  std::uint8_t plates;
  std::uint8_t plate_capacity;
  bool window_shows_rejections;
  bool bin_empties_plates;  // Otherwise it takes one piece at a time.
  bool counters_swap;

  IngredientRules ingredients[kIngredients];
  Layout layouts[kLayouts];
};

inline constexpr int kLastVersion = 4;

Rules make_rules(int version, BugSet bugs);

// The recipe that a plate makes, or kRecipes.
PLAYPROBE_HD constexpr Recipe recipe_of(const Rules& rules, Item plate) {
  for (int recipe = 0; recipe < rules.recipe_count; ++recipe) {
    if (rules.dishes[recipe] == plate) return static_cast<Recipe>(recipe);
  }
  return kRecipes;
}

}  // namespace playprobe::kitchen
