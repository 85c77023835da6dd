// The furnace: loading it, fuelling it, and smelting as time passes.
#pragma once

#include "playprobe/envs/builtin/blockworld/inventory.h"

namespace playprobe::blockworld {

inline constexpr int kMostFuel = 255;

// Enters or strikes out what a furnace holds, as the player comes to its realm or leaves.
PLAYPROBE_HD inline void book_contents(State& state, const Furnace& furnace, int sign) {
  book(state, furnace.input.item, sign * furnace.input.count);
  book(state, furnace.output.item, sign * furnace.output.count);
}

PLAYPROBE_HD void take_from_furnace(auto& turn, Stack& stack) {
  PLAYPROBE_SCOPE(turn.tracer);
  book(turn.state, stack.item, -stack.count);
  gain_item(turn, stack.item, stack.count);
  stack = {};
}

PLAYPROBE_HD void load_furnace(auto& turn, Item item) {
  PLAYPROBE_SCOPE(turn.tracer);
  Stack& input = turn.state.home.furnace.input;
  if (input.count != 0 && input.item != item) return refuse(turn, kFurnaceBusy);
  if (input.count == turn.rules.stack_limit) return refuse(turn, kFurnaceFull);
  input.item = item;
  ++input.count;
  stow(turn.state, item, -1);
  report(turn, Verb::kLoaded, item);
}

PLAYPROBE_HD void add_fuel(auto& turn, Item item) {
  PLAYPROBE_SCOPE(turn.tracer);
  std::uint8_t& fuel = turn.state.home.furnace.fuel;
  const int ticks = turn.rules.items[item].fuel_ticks;
  if (fuel + ticks > kMostFuel) return refuse(turn, kFurnaceFull);
  spend(turn.state, item);
  report(turn, Verb::kFuelled, item);
  if (item == kCharcoal && turn.bug(Bug::kColdCharcoal)) return;
  fuel += ticks;
}

// Takes what is ready. Otherwise what is in the hand goes in.
PLAYPROBE_HD void use_furnace(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  Furnace& furnace = turn.state.home.furnace;
  const Item held = turn.state.held;
  if (furnace.output.count != 0) return take_from_furnace(turn, furnace.output);
  if (turn.rules.items[held].smelts_to != kHand) return load_furnace(turn, held);
  if (turn.rules.items[held].fuel_ticks != 0) return add_fuel(turn, held);
  refuse(turn, kNotForFurnace);
}

PLAYPROBE_HD void dismantle_furnace(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  Furnace& furnace = turn.state.home.furnace;
  if (furnace.input.count != 0) take_from_furnace(turn, furnace.input);
  if (furnace.output.count != 0) take_from_furnace(turn, furnace.output);
  furnace = {};
}

PLAYPROBE_HD void finish_smelting(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  Furnace& furnace = state.home.furnace;
  const Item input = furnace.input.item;
  const Item output = turn.rules.items[input].smelts_to;
  // These two come after the end of a table that was not made longer for them.
  if (input == kSand && turn.bug(Bug::kSandInFurnace)) {
    if (!PLAYPROBE_IN_BOUNDS(turn, output, kObsidian + 1)) return;
  }
  if (input == kRawFish && turn.bug(Bug::kFishInFurnace)) {
    if (!PLAYPROBE_IN_BOUNDS(turn, output, kSteak + 1)) return;
  }
  book(state, input, -1);
  book(state, output, 1);
  furnace.output.item = output;
  ++furnace.output.count;
  report(turn, Verb::kSmelted, input, output);
  if (input == kSand && furnace.input.count > 1 && turn.bug(Bug::kSandStays)) return;
  if (--furnace.input.count == 0) furnace.input.item = kHand;
}

// One tick of a furnace that has input and fuel.
PLAYPROBE_HD void burn_fuel(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  Furnace& furnace = turn.state.home.furnace;
  --furnace.fuel;
  if (++furnace.progress < turn.rules.smelt_ticks) return;
  furnace.progress = 0;
  finish_smelting(turn);
}

}  // namespace playprobe::blockworld
