// Blows that the player deals and takes.
#pragma once

#include "playprobe/envs/builtin/blockworld/vitals.h"

namespace playprobe::blockworld {

inline constexpr int kShotRange = 3;  // For bows and mobs alike, so always in sight.

PLAYPROBE_HD void empty_lair(auto& turn, int lair) {
  turn.state.creatures[lair] = {};
  turn.state.timers[lair] = turn.rules.respawn_turns;
}

PLAYPROBE_HD void drop_loot(auto& turn, const MobRules& mob) {
  PLAYPROBE_SCOPE(turn.tracer);
  for (const Stack& drop : mob.drops) {
    if (drop.count != 0) gain_item(turn, drop.item, drop.count);
  }
}

PLAYPROBE_HD void kill_mob(auto& turn, int lair, Item weapon) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Mob kind = turn.state.creatures[lair].kind;
  empty_lair(turn, lair);
  report(turn, Verb::kKilled, kind, weapon);
  drop_loot(turn, turn.rules.mobs[kind]);
  const bool counts = !turn.state.done[kTasks - 1];
  if (kind == Mob::kBlaze && weapon == kIronSword && counts && turn.bug(Bug::kBlazeUncounted)) {
    return;
  }
  credit(turn, Deed::kFight, kind);
}

PLAYPROBE_HD void wound_mob(auto& turn, int lair, Item weapon, int damage) {
  PLAYPROBE_SCOPE(turn.tracer);
  Creature& creature = turn.state.creatures[lair];
  const ItemRules& how = turn.rules.items[weapon];
  if (turn.rules.mobs[creature.kind].needs_sword && how.tool != Tool::kSword) {
    // A table of the four swords.
    if (turn.bug(Bug::kSpiderUnarmed) && !PLAYPROBE_IN_BOUNDS(turn, weapon - kWoodenSword, 4)) {
      return;
    }
    return report(turn, Verb::kUnharmed, creature.kind, weapon);
  }
  report(turn, Verb::kStruck, creature.kind, weapon, damage);
  if (damage >= creature.health) return kill_mob(turn, lair, weapon);
  creature.health -= damage;
}

PLAYPROBE_HD void attack_mob(auto& turn, int lair) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Item weapon = turn.state.held;
  const ItemRules& how = turn.rules.items[weapon];
  const bool is_tool = how.tool != Tool::kNone;
  wound_mob(turn, lair, weapon, is_tool ? how.damage : 1);
  if (is_tool && !turn.result.crashed) wear_tool(turn, weapon);
}

// Whether a shot reaches a square: it flies straight, and over floor and liquids only.
PLAYPROBE_HD constexpr bool in_line_of_fire(const View& view, Square target) {
  if ((target.x != 0 && target.y != 0) || steps_in(target) > kShotRange) return false;
  for (int i = 1; i < steps_in(target); ++i) {
    if (seen_at(view, one_step(way_of(target)) * i) >= Block::kBedrock) return false;
  }
  return true;
}

PLAYPROBE_HD void shoot_arrow(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const int arrows = state.inventory[kArrow];  // NOLINT(*-char-misuse)
  if (arrows < 0 || (arrows == 0 && !turn.bug(Bug::kBorrowedArrow))) return refuse(turn, kNoArrows);
  spend(state, kArrow);
  for (int i = 1; i <= kShotRange && in_line_of_fire(state, ahead_of(state) * i); ++i) {
    if (const int lair = lair_at(state, ahead_of(state) * i); lair < kTntLair) {
      wound_mob(turn, lair, kBow, turn.rules.items[kArrow].damage);
      break;
    }
  }
  if (!turn.result.crashed) wear_tool(turn, kBow);
}

PLAYPROBE_HD void raise_shield(auto& turn, Mob attacker) {
  PLAYPROBE_SCOPE(turn.tracer);
  report(turn, Verb::kBlocked, attacker);
  wear_tool(turn, kShield);
}

// The damage that gets through, which is never none.
PLAYPROBE_HD int absorb_blow(auto& turn, Item armor, int damage) {
  PLAYPROBE_SCOPE(turn.tracer);
  wear_tool(turn, armor);
  const int left = damage - turn.rules.items[armor].armor;
  return left > 1 ? left : 1;
}

// A shield and the best armor work from the inventory. A shield covers the side that is faced.
PLAYPROBE_HD void take_blow(auto& turn, const Creature& attacker) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  if (state.inventory[kShield] > 0 && way_of(attacker.offset()) == state.facing) {
    return raise_shield(turn, attacker.kind);
  }
  int damage = turn.rules.mobs[attacker.kind].damage;
  const Item armor = state.inventory[kIronArmor] > 0 ? kIronArmor : kLeatherArmor;
  if (state.inventory[armor] > 0) damage = absorb_blow(turn, armor, damage);
  hurt_player(turn, static_cast<int>(attacker.kind), damage);
}

}  // namespace playprobe::blockworld
