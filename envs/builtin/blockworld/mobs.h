// What mobs do on their turns. They appear near the player, and are forgotten when left behind.
#pragma once

#include "playprobe/envs/builtin/blockworld/combat.h"

namespace playprobe::blockworld {

inline constexpr int kSpawnReach = 6;
inline constexpr int kNoticeReach = 6;
inline constexpr int kForgetReach = 12;
inline constexpr int kTorchReach = 3;

// Where a mob means to stand after its turn. The player's square stands for nowhere new.
using Move = Square;

PLAYPROBE_HD Move pick_spawn(auto& turn, Mob kind, std::uint32_t chance) {
  constexpr int kSide = 2 * kSpawnReach + 1;
  const Square square = {static_cast<int>(chance % kSide) - kSpawnReach,
                         static_cast<int>(chance / kSide % kSide) - kSpawnReach};
  const bool hostile = turn.rules.mobs[kind].damage != 0;
  if (steps_in(square) < (hostile ? 5 : 2)) return {};
  return hostile && is_near(turn.state, Block::kTorch, kTorchReach) ? Move{} : square;
}

PLAYPROBE_HD void spawn_mob(auto& turn, Creature& creature, Mob kind) {
  PLAYPROBE_SCOPE(turn.tracer);
  creature.kind = kind;
  creature.health = turn.rules.mobs[kind].health;
}

PLAYPROBE_HD void forget_mob(auto& turn, int lair) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.creatures[lair] = {};
  turn.state.timers[lair] = 0;
}

PLAYPROBE_HD void burn_in_daylight(auto& turn, int lair) {
  PLAYPROBE_SCOPE(turn.tracer);
  empty_lair(turn, lair);
}

PLAYPROBE_HD Move wander(auto& turn, const Creature& creature, std::uint32_t chance) {
  PLAYPROBE_SCOPE(turn.tracer);
  // Half the time it rests.
  return (chance & 4U) != 0 ? Move{} : creature.offset() + one_step(static_cast<int>(chance & 3U));
}

PLAYPROBE_HD Move flee(auto& turn, const Creature& creature) {
  PLAYPROBE_SCOPE(turn.tracer);
  return creature.offset() + one_step(way_of(creature.offset()));
}

// Mostly along the longer side, and now and then along the other, to get round things.
PLAYPROBE_HD Move chase(auto& turn, const Creature& creature, std::uint32_t chance) {
  PLAYPROBE_SCOPE(turn.tracer);
  Square way = creature.offset();
  if (chance % 4 == 0) way = way_of(way) <= kDown ? Square{way.x, 0} : Square{0, way.y};
  return creature.offset() - one_step(way_of(way == Square{} ? creature.offset() : way));
}

PLAYPROBE_HD void bite_player(auto& turn, const Creature& creature) {
  PLAYPROBE_SCOPE(turn.tracer);
  take_blow(turn, creature);
}

PLAYPROBE_HD void shoot_player(auto& turn, const Creature& creature) {
  PLAYPROBE_SCOPE(turn.tracer);
  take_blow(turn, creature);
}

// Clears the soft blocks of nine squares, as far as they are in sight. Nothing is dropped.
PLAYPROBE_HD void blast_blocks(auto& turn, Square middle) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  // A table with a row for the overworld alone, which is all that a creeper needs.
  if (state.realm == kCaves && turn.bug(Bug::kBlastInCaves)) {
    if (!PLAYPROBE_IN_BOUNDS(turn, state.realm, 1)) return;
  }
  for (int i = 0; i < 9; ++i) {
    const Square square = middle + Square{i % 3 - 1, i / 3 - 1};
    if (!in_sight(square)) continue;
    const int hardness = turn.rules.blocks[seen_at(state, square)].hardness;
    if (hardness != 0 && hardness <= turn.rules.blast_strength) {
      set_block(turn, square, floor_of(state.realm));
    }
  }
}

PLAYPROBE_HD void explode(auto& turn, int lair) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Creature creature = turn.state.creatures[lair];
  empty_lair(turn, lair);
  report(turn, Verb::kExploded, creature.kind);
  blast_blocks(turn, creature.offset());
  if (!turn.result.crashed && reach_of(creature.offset()) <= 1) take_blow(turn, creature);
}

PLAYPROBE_HD void light_fuse(auto& turn, int lair) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.timers[lair] = turn.rules.mobs[turn.state.creatures[lair].kind].pause;
}

PLAYPROBE_HD Move update_mob(auto& turn, int lair, std::uint32_t chance) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Creature& creature = state.creatures[lair];
  const MobRules& how = turn.rules.mobs[creature.kind];
  const Square offset = creature.offset();
  std::uint8_t& timer = state.timers[lair];
  const bool ready = timer == 0;
  timer -= int{!ready};

  if (how.temper == Temper::kExplodes && !ready) {
    if (timer == 0) explode(turn, lair);
  } else if (reach_of(offset) > kForgetReach) {
    forget_mob(turn, lair);
  } else if (how.temper == Temper::kGrazes) {
    const bool scared = creature.health < how.health && reach_of(offset) <= 2;
    return scared ? flee(turn, creature) : wander(turn, creature, chance);
  } else if (turn.rules.lairs[state.realm][lair].by_night && !state.night) {
    burn_in_daylight(turn, lair);
  } else if (reach_of(offset) > kNoticeReach) {
    return wander(turn, creature, chance);
  } else if (how.temper == Temper::kShoots ? !in_line_of_fire(state, offset)
                                           : steps_in(offset) > 1) {
    return chase(turn, creature, chance);
  } else if (how.temper == Temper::kExplodes) {
    light_fuse(turn, lair);
  } else if (ready) {
    timer = how.pause;
    how.temper == Temper::kShoots ? shoot_player(turn, creature) : bite_player(turn, creature);
  }
  return {};
}

// A new mob and one that moves end alike, on a free square of floor.
PLAYPROBE_HD void update_lair(auto& turn, int lair) {
  State& state = turn.state;
  Creature& creature = state.creatures[lair];
  const Lair home = turn.rules.lairs[state.realm][lair];
  const bool empty = creature.kind == Mob::kNone;
  if (empty && state.timers[lair] != 0) {
    --state.timers[lair];
    return;
  }
  if (empty && (home.kind == Mob::kNone || (home.by_night && !state.night))) return;

  const std::uint32_t chance = draw(state.luck, kLairChance + lair, state.ticks);
  const Move move = empty ? pick_spawn(turn, home.kind, chance) : update_mob(turn, lair, chance);
  if (move == Move{} || !is_floor(block_at(state, turn.world, move))) return;
  if (lair_at(state, move) != kLairs) return;
  if (empty) spawn_mob(turn, creature, home.kind);
  creature.put(move);
}

PLAYPROBE_HD void update_mobs(auto& turn) {
  const int ticks = turn.state.ticks;
  for (int i = 0; i < 3 && !turn.result.crashed; ++i) {
    update_lair(turn, i == 0 ? ticks % 4 : 2 + 2 * i + ticks % 2);
  }
}

}  // namespace playprobe::blockworld
