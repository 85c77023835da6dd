// The two ways that food leaves the kitchen: the bin and the serving window.
#pragma once

#include "playprobe/envs/builtin/kitchen/carrying.h"

namespace playprobe::kitchen {

PLAYPROBE_HD void record_waste(auto& turn, Item piece) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Ingredient ingredient = ingredient_of(piece);
  const int columns = ingredient == kFish && turn.bug(Bug::kFishInBin) ? kFish : kIngredients;
  if (PLAYPROBE_IN_BOUNDS(turn, ingredient, columns)) --turn.state.booked[ingredient];
}

PLAYPROBE_HD void scrape_plate(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  Item& plate = turn.state.held;
  const bool loaded = count_foods(plate) > 1;
  do {
    report(turn, Verb::kBinned, top(plate));
    record_waste(turn, top(plate));
    if (turn.result.crashed) return;
    plate = kPlate | rest(plate);
  } while (turn.rules.bin_empties_plates && plate != kPlate);
  if (loaded && turn.bug(Bug::kLoadedPlateBinned)) plate = kNothing;
}

PLAYPROBE_HD void use_bin(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  Item& held = turn.state.held;
  if (held == kNothing) return refuse(turn, kHandsEmpty);
  if (held == kPlate) return refuse(turn, kPlateEmpty);
  if (is_plate(held)) return scrape_plate(turn);
  report(turn, Verb::kBinned, held);
  record_waste(turn, held);
  held = kNothing;
}

PLAYPROBE_HD void close_shift(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.result.terminated = true;
}

PLAYPROBE_HD void accept_dish(auto& turn, Recipe recipe) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  report(turn, Verb::kServed, state.held, recipe);
  const bool docked = state.sign == kRejected && turn.bug(Bug::kUnderpaidAfterRejection);
  turn.result.tenths += docked ? turn.rules.dish_reward * 3 / 4 : turn.rules.dish_reward;
  state.served[recipe] = 1;
  state.sign = kAccepted;
  return_plate(turn);
  if (++state.dishes == turn.rules.dishes_to_win) close_shift(turn);
}

PLAYPROBE_HD Reason find_complaint(auto& turn, Item plate) {
  PLAYPROBE_SCOPE(turn.tracer);
  for (Item pieces = foods(plate); pieces != kNothing; pieces = rest(pieces)) {
    if (stage_of(top(pieces)) != kBurnt) continue;
    const Ingredient burnt = ingredient_of(top(pieces));
    const int known = burnt == kMeat && turn.bug(Bug::kBurntMeatComplaint) ? kMeat : kIngredients;
    PLAYPROBE_IN_BOUNDS(turn, burnt, known);
    return kBurntFood;
  }
  return recipe_of(turn.rules, plate) == kRecipes ? kNotOnMenu : kAlreadyServed;
}

PLAYPROBE_HD void reject_dish(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Reason complaint = find_complaint(turn, state.held);
  if (turn.result.crashed) return;
  report(turn, Verb::kRejected, state.held, complaint);
  turn.result.tenths += turn.rules.wrong_dish_reward;
  if (turn.rules.window_shows_rejections) state.sign = kRejected;
  return_plate(turn);
  if (turn.bug(Bug::kRejectedPlateLost)) --state.rack;
}

PLAYPROBE_HD void use_window(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  if (!is_plate(state.held)) return refuse(turn, kNeedsPlate);
  if (state.held == kPlate) return refuse(turn, kPlateEmpty);
  for (Item pieces = foods(state.held); pieces != kNothing; pieces = rest(pieces)) {
    --state.booked[ingredient_of(top(pieces))];
  }
  const Recipe recipe = recipe_of(turn.rules, state.held);
  if (recipe == kRecipes || state.served[recipe] != 0) return reject_dish(turn);
  accept_dish(turn, recipe);
}

}  // namespace playprobe::kitchen
