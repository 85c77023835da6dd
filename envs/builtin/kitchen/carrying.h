// Moving things about: crates, counters, plates and their rack.
#pragma once

#include "playprobe/envs/builtin/kitchen/state.h"

namespace playprobe::kitchen {

// Notes an event at the station that the chef faces.
PLAYPROBE_HD void report(auto& turn, Verb verb, Item item, std::uint32_t detail = 0) {
  turn.log.add(Event{verb, turn.state.ahead, item, detail});
}

PLAYPROBE_HD void refuse(auto& turn, Reason reason) {
  PLAYPROBE_SCOPE(turn.tracer);
  report(turn, Verb::kRefused, kNothing, reason);
}

PLAYPROBE_HD void pick_up(auto& turn, Item& surface) {
  PLAYPROBE_SCOPE(turn.tracer);
  report(turn, Verb::kTook, surface);
  turn.state.held = surface;
  surface = kNothing;
}

PLAYPROBE_HD void put_down(auto& turn, Item& surface) {
  PLAYPROBE_SCOPE(turn.tracer);
  report(turn, Verb::kPut, turn.state.held);
  surface = turn.state.held;
  turn.state.held = kNothing;
}

PLAYPROBE_HD void arrange_plate(auto& turn, Item& plate, Item piece) {
  PLAYPROBE_SCOPE(turn.tracer);
  const bool bun_on_top =
      piece == food(kBun, kRaw) && recipe_of(turn.rules, with(plate, piece)) == kBurger;
  const int places = bun_on_top && turn.bug(Bug::kBunOnTop) ? 2 : kMostOnPlate;
  if (!PLAYPROBE_IN_BOUNDS(turn, count_foods(plate), places)) return;
  if (ingredient_of(piece) == kFish && foods(plate) == food(kLettuce, kChopped) &&
      turn.bug(Bug::kFishReplacesLettuce)) {
    plate = kPlate;
  }
  plate = with(plate, piece);
  report(turn, Verb::kPlated, piece, plate);
}

// Moves `piece` onto `plate` if it may go there, and says whether it is gone.
PLAYPROBE_HD bool add_to_plate(auto& turn, Item& plate, Item& piece) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (stage_of(piece) == kRaw && !turn.rules.ingredients[ingredient_of(piece)].served_raw) {
    refuse(turn, kNotPrepared);
    return false;
  }
  if (count_foods(plate) < turn.rules.plate_capacity) {
    arrange_plate(turn, plate, piece);
  } else if (turn.bug(Bug::kFourthFoodVanishes)) {
    report(turn, Verb::kPlated, piece, plate);
  } else {
    refuse(turn, kPlateFull);
    return false;
  }
  piece = kNothing;
  return true;
}

// Takes what is on a surface into the hands, or onto the plate in them. Says whether it did.
PLAYPROBE_HD bool collect(auto& turn, Item& surface) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (surface == kNothing) {
    refuse(turn, turn.state.held == kNothing ? kNothingThere : kFoodOnly);
    return false;
  }
  if (is_plate(turn.state.held)) return add_to_plate(turn, turn.state.held, surface);
  pick_up(turn, surface);
  return true;
}

PLAYPROBE_HD void use_crate(auto& turn, Ingredient ingredient) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (is_food(turn.state.held)) return refuse(turn, kHandsFull);
  Item fresh = food(ingredient, kRaw);
  if (collect(turn, fresh)) ++turn.state.booked[ingredient];
}

PLAYPROBE_HD void swap_items(auto& turn, Item& surface) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Item given = turn.state.held;
  report(turn, Verb::kSwapped, given, surface);
  const bool twins = is_food(given) && ingredient_of(given) == ingredient_of(surface);
  turn.state.held = twins && turn.bug(Bug::kSwapLosesTwin) ? kNothing : surface;
  surface = given;
}

PLAYPROBE_HD void use_counter(auto& turn, Item& surface) {
  PLAYPROBE_SCOPE(turn.tracer);
  Item& held = turn.state.held;
  if (held == kNothing || (is_plate(held) && is_food(surface))) {
    collect(turn, surface);
  } else if (surface == kNothing) {
    put_down(turn, surface);
  } else if (is_food(held) && is_plate(surface)) {
    add_to_plate(turn, surface, held);
  } else if (turn.rules.counters_swap) {
    swap_items(turn, surface);
  } else {
    refuse(turn, kOccupied);
  }
}

// Food in the chef's hands goes straight onto the new plate.
PLAYPROBE_HD void take_plate(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  if (state.rack <= 0 && !(is_food(state.held) && turn.bug(Bug::kRackOverdrawn))) {
    return refuse(turn, kNothingThere);
  }
  Item plate = kPlate;
  if (state.held != kNothing && !add_to_plate(turn, plate, state.held)) return;
  --state.rack;
  pick_up(turn, plate);
}

PLAYPROBE_HD void return_plate(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  ++turn.state.rack;
  turn.state.held = kNothing;
}

PLAYPROBE_HD void use_rack(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (!is_plate(turn.state.held)) return take_plate(turn);
  if (turn.state.held != kPlate) return refuse(turn, kPlateInUse);
  report(turn, Verb::kPut, kPlate);
  return_plate(turn);
}

}  // namespace playprobe::kitchen
