// Turning one stage of food into the next: boards, the knife and stoves.
#pragma once

#include "playprobe/envs/builtin/kitchen/carrying.h"
#include "playprobe/envs/builtin/kitchen/serving.h"

namespace playprobe::kitchen {

// The kinds of chance, for `draw`.
enum Chance : std::uint8_t { kLayoutChance, kStartChance, kKnifeChance };

PLAYPROBE_HD void use_board(auto& turn, Tile board) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  if (!is_food(state.held)) {
    if (collect(turn, state.on[board])) state.progress[board] = 0;
  } else if (state.on[board] == kNothing) {
    put_down(turn, state.on[board]);
  } else {
    refuse(turn, kOccupied);
  }
}

PLAYPROBE_HD void slip_knife(auto& turn, Item& piece) {
  PLAYPROBE_SCOPE(turn.tracer);
  report(turn, Verb::kSlipped, piece);
  record_waste(turn, piece);
  piece = kNothing;
}

PLAYPROBE_HD void finish_chopping(auto& turn, Item& piece) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Ingredient ingredient = ingredient_of(piece);
  const std::uint32_t one_in = turn.rules.ingredients[ingredient].slip_one_in;
  if (one_in != 0 && draw(turn.state.seed, kKnifeChance, turn.state.chops++) % one_in == 0) {
    return slip_knife(turn, piece);
  }
  report(turn, Verb::kChopped, piece, food(ingredient, kChopped));
  piece = food(ingredient, kChopped);
  if (ingredient == kLettuce && turn.bug(Bug::kLettuceUnpaid)) return;
  turn.result.tenths += turn.rules.processing_reward;
}

PLAYPROBE_HD void use_knife(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Tile board = state.ahead;
  if (board != kBoard1 && board != kBoard2) return;
  if (state.held != kNothing) return refuse(turn, kHandsFull);
  Item& piece = state.on[board];
  if (piece == kNothing) return refuse(turn, kNothingThere);
  if (piece == food(kOnion, kChopped) && turn.bug(Bug::kOnionPaidTwice)) {
    return finish_chopping(turn, piece);
  }
  const int cuts = turn.rules.ingredients[ingredient_of(piece)].cuts;
  if (cuts == 0 || stage_of(piece) != kRaw) return refuse(turn, kCannotChop);
  report(turn, Verb::kCut, piece);
  if (++state.progress[board] < cuts) return;
  state.progress[board] = 0;
  finish_chopping(turn, piece);
}

PLAYPROBE_HD void start_cooking(auto& turn, Tile stove) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Stage stage = stage_of(state.held);
  if (stage != kCooked && stage != turn.rules.ingredients[ingredient_of(state.held)].cooks_from) {
    return refuse(turn, kCannotCook);
  }
  if (stage == kCooked && turn.bug(Bug::kReheatingPaid)) {
    turn.result.tenths += turn.rules.processing_reward;
  }
  put_down(turn, state.on[stove]);
}

PLAYPROBE_HD void use_stove(auto& turn, Tile stove) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Item piece = state.on[stove];
  if (is_food(state.held)) {
    return piece == kNothing ? start_cooking(turn, stove) : refuse(turn, kOccupied);
  }
  if (!collect(turn, state.on[stove])) return;
  state.progress[stove] = 0;
  if (stage_of(piece) == kBurnt) ++state.scorched[stove - kStove1];
}

PLAYPROBE_HD void finish_cooking(auto& turn, Tile stove) {
  PLAYPROBE_SCOPE(turn.tracer);
  Item& piece = turn.state.on[stove];
  const Item cooked = food(ingredient_of(piece), kCooked);
  turn.log.add(Event{Verb::kCooked, stove, piece, cooked});
  piece = cooked;
  turn.result.tenths += turn.rules.processing_reward;
}

PLAYPROBE_HD void burn_food(auto& turn, Tile stove) {
  PLAYPROBE_SCOPE(turn.tracer);
  Item& piece = turn.state.on[stove];
  const Item burnt = food(ingredient_of(piece), kBurnt);
  turn.log.add(Event{Verb::kBurnt, stove, piece, burnt});
  piece = burnt;
}

// One tick of a stove with food on it that is not yet burnt. Each stage starts its own count.
PLAYPROBE_HD void heat_stove(auto& turn, Tile stove) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const int ticks = ++state.progress[stove];
  if (stage_of(state.on[stove]) == kCooked) {
    if (ticks == turn.rules.burn_ticks) burn_food(turn, stove);
    return;
  }
  if (ticks < turn.rules.cook_ticks) return;
  state.progress[stove] = 0;
  if (state.scorched[stove - kStove1] != 0 && turn.bug(Bug::kStoveDiesAfterBurning)) return;
  finish_cooking(turn, stove);
}

}  // namespace playprobe::kitchen
