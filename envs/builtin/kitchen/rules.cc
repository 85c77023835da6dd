// The base version's tables, and what each update changes in them. CHANGELOG.md says the same in
// words.
#include "playprobe/envs/builtin/kitchen/rules.h"

#include <array>
#include <initializer_list>
#include <string_view>

namespace playprobe::kitchen {
namespace {

// One character for each Tile, in order: boards, stoves, counters, the crates of tomato, lettuce,
// onion, meat, fish and bun, then plate rack, bin (X), window, wall and floor.
constexpr std::string_view kLegend = "bBsS123TLOMFUPXW# ";

// clang-format off
constexpr std::array<std::string_view, kGridSize> kPlans[kLayouts] = {
    {"#TLObB#",
     "M     s",
     "F     S",
     "U     P",
     "#X123W#"},

    {"#TLOMFU#",
     "X      W",
     "b      P",
     "#BsS123#"},

    {"#TLO#sS#",
     "M      #",
     "F  12  P",
     "U      W",
     "#bB#3X##"},

    {"#TL####",
     "O  M###",
     "b  F###",
     "B  sS##",
     "U     W",
     "X     P",
     "##123##"},
};
// clang-format on

Layout build_layout(const std::array<std::string_view, kGridSize>& plan, int ingredient_count) {
  Layout layout{};
  for (std::size_t y = 0; y < kGridSize; ++y) {
    for (std::size_t x = 0; x < kGridSize; ++x) {
      const Tile tile = x < plan[y].size() ? static_cast<Tile>(kLegend.find(plan[y][x])) : kWall;
      // A wall stands in for a later version's crate, so that every walk is the same in all.
      const bool too_early = tile >= kFirstCrate + ingredient_count && tile < kRack;
      layout.tiles[y][x] = too_early ? kWall : tile;
    }
  }
  return layout;
}

void add_ingredient(Rules& rules, Ingredient ingredient, const IngredientRules& how) {
  rules.ingredients[ingredient] = how;
  ++rules.ingredient_count;
}

void add_recipe(Rules& rules, Recipe recipe, std::initializer_list<Item> pieces) {
  rules.dishes[recipe] = kPlate;
  for (const Item piece : pieces) rules.dishes[recipe] = with(rules.dishes[recipe], piece);
  ++rules.recipe_count;
}

void plant(Rules& rules, std::initializer_list<Bug> bugs) {
  for (const Bug bug : bugs) rules.bugs |= bit_of(bug);
}

constexpr Stage kNever = kStages;

void version_1(Rules& rules) {
  rules.key_reward = -1;
  rules.processing_reward = 100;
  rules.dish_reward = 2000;
  rules.wrong_dish_reward = -50;
  rules.shift_ticks = 1000;
  rules.cook_ticks = 8;
  rules.burn_ticks = 20;
  rules.dishes_to_win = 7;
  rules.plates = 3;
  rules.plate_capacity = 2;
  // The columns: cuts, slips one time in, cooks from, served raw.
  add_ingredient(rules, kTomato, {3, 0, kChopped, false});
  add_ingredient(rules, kLettuce, {3, 0, kNever, false});
  add_ingredient(rules, kOnion, {3, 4, kChopped, false});
  add_recipe(rules, kSalad, {food(kLettuce, kChopped), food(kTomato, kChopped)});
  add_recipe(rules, kSalsa, {food(kOnion, kChopped), food(kTomato, kChopped)});
  add_recipe(rules, kTomatoSoup, {food(kTomato, kCooked)});
  add_recipe(rules, kOnionSoup, {food(kOnion, kCooked)});
}

void version_2(Rules& rules) {
  add_ingredient(rules, kMeat, {0, 0, kRaw, false});
  add_recipe(rules, kSteak, {food(kMeat, kCooked)});
  rules.ingredients[kLettuce].cuts = 2;
  rules.ingredients[kOnion].slip_one_in = 0;
  rules.window_shows_rejections = true;
  plant(rules, {Bug::kLettuceUnpaid, Bug::kOnionPaidTwice, Bug::kRejectedPlateLost,
                Bug::kUnderpaidAfterRejection, Bug::kBurntMeatComplaint});
}

void version_3(Rules& rules) {
  add_ingredient(rules, kFish, {4, 0, kNever, false});
  add_recipe(rules, kSashimi, {food(kFish, kChopped), food(kLettuce, kChopped)});
  rules.burn_ticks = 30;
  rules.bin_empties_plates = true;
  plant(rules, {Bug::kFishInBin, Bug::kFishReplacesLettuce, Bug::kReheatingPaid,
                Bug::kStoveDiesAfterBurning, Bug::kLoadedPlateBinned});
}

void version_4(Rules& rules) {
  add_ingredient(rules, kBun, {0, 0, kNever, true});
  add_recipe(rules, kBurger, {food(kBun, kRaw), food(kMeat, kCooked), food(kLettuce, kChopped)});
  rules.plate_capacity = 3;
  rules.counters_swap = true;
  plant(rules,
        {Bug::kSwapLosesTwin, Bug::kFourthFoodVanishes, Bug::kRackOverdrawn, Bug::kBunOnTop});
}

}  // namespace

Rules make_rules(int version, BugSet bugs) {
  constexpr std::array<void (*)(Rules&), kLastVersion> kHistory = {version_1, version_2, version_3,
                                                                   version_4};
  Rules rules{};
  for (int i = 0; i < version; ++i) kHistory.at(i)(rules);
  rules.bugs &= bugs;
  for (int i = 0; i < kLayouts; ++i) {
    rules.layouts[i] = build_layout(kPlans[i], rules.ingredient_count);
  }
  return rules;
}

}  // namespace playprobe::kitchen
