// Health, hunger and sleep, and the turn of day and night.
#pragma once

#include "playprobe/envs/builtin/blockworld/inventory.h"
#include "playprobe/envs/builtin/blockworld/squares.h"

namespace playprobe::blockworld {

PLAYPROBE_HD void die(auto& turn, int harm) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.result.terminated = true;
  report(turn, Verb::kDied, harm);
}

// `harm` is a Mob or a Harm.
PLAYPROBE_HD void hurt_player(auto& turn, int harm, int damage) {
  PLAYPROBE_SCOPE(turn.tracer);
  std::uint8_t& health = turn.state.health;
  if (health == 0) return;
  report(turn, Verb::kHurt, harm, 0, damage);
  health = damage < health ? health - damage : 0;
  if (health == 0) die(turn, harm);
}

PLAYPROBE_HD void heal_player(auto& turn, int points) {
  PLAYPROBE_SCOPE(turn.tracer);
  const int health = turn.state.health + points;
  turn.state.health = health < turn.rules.full_health ? health : turn.rules.full_health;
}

PLAYPROBE_HD void eat_food(auto& turn, Item food) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Rules& rules = turn.rules;
  const ItemRules& how = rules.items[food];
  if (state.hunger == rules.full_hunger && how.healing == 0) return refuse(turn, kNotHungry);
  const int hunger = state.hunger + how.nourishment;
  state.hunger = hunger < rules.full_hunger ? hunger : rules.full_hunger;
  spend(state, food);
  report(turn, Verb::kAte, food);
  if (how.healing == 0) return;
  const int health = state.health + how.healing;
  heal_player(turn, how.healing);
  if (food == kGoldenApple && health > rules.full_health && turn.bug(Bug::kGoldenOverdose)) {
    state.health = static_cast<std::uint8_t>(health);
  }
}

PLAYPROBE_HD void drink_milk(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  eat_food(turn, kMilkBucket);
  if (turn.bug(Bug::kMilkTakesBucket)) return book(turn.state, kBucket, 1);
  gain_item(turn, kBucket);
}

PLAYPROBE_HD void grow_hungry(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  --turn.state.hunger;
}

PLAYPROBE_HD void starve(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  hurt_player(turn, kByHunger, 1);
}

PLAYPROBE_HD void update_vitals(auto& turn) {
  State& state = turn.state;
  const Rules& rules = turn.rules;
  if (++state.appetite == rules.hunger_ticks) {
    state.appetite = 0;
    if (state.hunger != 0) grow_hungry(turn);
  }
  if (++state.pulse < rules.pulse_ticks) return;
  state.pulse = 0;
  if (state.hunger == 0) return starve(turn);
  const bool wounded = state.health != 0 && state.health < rules.full_health;
  if (wounded && state.hunger >= rules.heals_from_hunger) heal_player(turn, 1);
}

PLAYPROBE_HD void fall_night(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.night = true;
  report(turn, Verb::kNightFell);
}

PLAYPROBE_HD void break_day(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.night = false;
  turn.state.time = 0;
  report(turn, Verb::kDayBroke);
}

PLAYPROBE_HD void sleep_in_bed(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (!turn.state.night) return refuse(turn, kNotNight);
  for (const Creature& creature : turn.state.creatures) {
    if (turn.rules.mobs[creature.kind].damage != 0 && steps_in(creature.offset()) <= 2) {
      return refuse(turn, kMonstersNear);
    }
  }
  report(turn, Verb::kSlept);
  if (turn.rules.sleep_heals) heal_player(turn, turn.rules.full_health);
  break_day(turn);
}

}  // namespace playprobe::blockworld
