// Walking, and the ways between realms: shafts, and the portal that the player builds.
#pragma once

#include "playprobe/envs/builtin/blockworld/furnace.h"
#include "playprobe/envs/builtin/blockworld/vitals.h"

namespace playprobe::blockworld {

// Mobs stay behind, and so does the furnace, which does not burn while the player is away.
PLAYPROBE_HD void enter_realm(auto& turn, Realm realm, Block through) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  report(turn, Verb::kEntered, state.realm, realm, through);
  book_contents(state, state.home.furnace, -1);
  turn.world.homes[state.realm] = state.home;
  state.realm = realm;
  state.home = turn.world.homes[realm];
  book_contents(state, state.home.furnace, 1);
  for (int lair = 0; lair < kLairs; ++lair) {
    state.creatures[lair] = {};
    state.timers[lair] = 0;
  }
  look_around(state, turn.world);
}

PLAYPROBE_HD void climb_shaft(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  enter_realm(turn, turn.state.realm == kCaves ? kOverworld : kCaves, Block::kShaft);
}

PLAYPROBE_HD void cross_portal(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  enter_realm(turn, turn.state.realm == kNether ? kOverworld : kNether, Block::kPortal);
}

PLAYPROBE_HD void close_portal(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Square portal = {state.portal_x, state.portal_y};
  const Square offset = portal - place_of(state);
  if (in_sight(offset)) state.around[view_index(offset)] = Block::kGrass;
  change_at(turn, kOverworld, portal) = Block::kGrass;
  change_at(turn, kNether, portal) = Block::kAsh;
  state.home.portal = turn.world.homes[kNether].portal = false;
  report(turn, Verb::kClosedPortal);
}

// A frame is obsidian on three sides of a square of floor.
PLAYPROBE_HD constexpr bool is_framed(Square square, const auto& block_of) {
  int sides = 0;
  for (int way = 0; way < kWays; ++way) {
    sides += int{block_of(square + one_step(way)) == Block::kObsidian};
  }
  return sides >= 3 && is_floor(block_of(square));
}

// Whatever stood at its far end is lost, and so is an earlier portal.
PLAYPROBE_HD void light_portal(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  if (state.home.portal) close_portal(turn);
  const Square portal = place_of(state) + ahead_of(state);
  set_block(turn, ahead_of(state), Block::kPortal);
  Block& far_end = change_at(turn, kNether, portal);
  Homestead& far_home = turn.world.homes[kNether];
  if (is_fixture(far_end)) --far_home.fixtures[fixture_index(far_end)];
  if (far_end == Block::kFurnace) far_home.furnace = {};
  far_end = Block::kPortal;
  // There is always somewhere to step out on to.
  Block& doorstep = change_at(turn, kNether, place_of(state));
  if (!is_fixture(doorstep)) doorstep = Block::kAsh;
  state.home.portal = far_home.portal = true;
  state.portal_x = static_cast<std::uint8_t>(portal.x);
  state.portal_y = static_cast<std::uint8_t>(portal.y);
  report(turn, Verb::kLitPortal);
}

// Shifts the view by one square, and looks up only the edge that is new.
PLAYPROBE_HD inline void scroll_view(State& state, const World& world, Square step) {
  const int shift = step.y * kViewColumns + step.x;
  if (shift > 0) {
    for (int i = shift; i < kViewSquares; ++i) state.around[i - shift] = state.around[i];
  } else {
    for (int i = kViewSquares - 1; i >= -shift; --i) state.around[i] = state.around[i + shift];
  }
  const bool sideways = step.x != 0;
  const int half = sideways ? kSightY : kSightX;
  for (int i = -half; i <= half; ++i) {
    const Square edge = sideways ? Square{step.x * kSightX, i} : Square{i, step.y * kSightY};
    state.around[view_index(edge)] = map_block(state, world, place_of(state) + edge);
  }
}

PLAYPROBE_HD void take_step(auto& turn, Block onto) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Square step = ahead_of(state);
  state.x += step.x;
  state.y += step.y;
  if (onto == Block::kShaft) return climb_shaft(turn);
  if (onto == Block::kPortal) return cross_portal(turn);
  scroll_view(state, turn.world, step);
  for (Creature& creature : state.creatures) {
    creature.put(creature.offset() - step * int{creature.kind != Mob::kNone});
  }
}

PLAYPROBE_HD void touch_lava(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  hurt_player(turn, kByLava, turn.rules.lava_damage);
}

// The first press turns the player that way, and the next takes a step.
PLAYPROBE_HD void walk(auto& turn, Key way) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  state.cracks = 0;
  if (state.facing != way) {
    state.facing = way;
    return;
  }
  const Block ahead = block_ahead(state);
  if (ahead == Block::kLava) return touch_lava(turn);
  if (is_walkable(ahead) && lair_at(state, ahead_of(state)) == kLairs) take_step(turn, ahead);
}

}  // namespace playprobe::blockworld
