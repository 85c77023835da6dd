// The squares around the player, by their offset from the player: what is there, and changing it.
#pragma once

#include "playprobe/envs/builtin/blockworld/terrain.h"

namespace playprobe::blockworld {

PLAYPROBE_HD constexpr Square place_of(const View& view) { return {view.x, view.y}; }
PLAYPROBE_HD constexpr Square ahead_of(const View& view) { return one_step(view.facing); }

PLAYPROBE_HD constexpr bool in_sight(Square offset) {
  return magnitude(offset.x) <= kSightX && magnitude(offset.y) <= kSightY;
}
PLAYPROBE_HD constexpr int view_index(Square offset) {
  return kViewSquares / 2 + offset.y * kViewColumns + offset.x;
}
PLAYPROBE_HD constexpr Square view_offset(int index) {
  return {index % kViewColumns - kSightX, index / kViewColumns - kSightY};
}

// For a square that is in sight.
PLAYPROBE_HD constexpr Block seen_at(const View& view, Square offset) {
  return view.around[view_index(offset)];
}
PLAYPROBE_HD constexpr Block block_ahead(const View& view) { return seen_at(view, ahead_of(view)); }

PLAYPROBE_HD constexpr Block block_at(const State& state, const World& world, Square offset) {
  if (in_sight(offset)) return seen_at(state, offset);
  return map_block(state, world, place_of(state) + offset);
}

PLAYPROBE_HD constexpr int count_of(const View& view, Block fixture) {
  return view.home.fixtures[fixture_index(fixture)];
}

// Whether such a block is at most `reach` squares away, which must be in sight.
PLAYPROBE_HD constexpr bool is_near(const View& view, Block fixture, int reach) {
  if (count_of(view, fixture) == 0) return false;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (seen_at(view, {x, y}) == fixture) return true;
    }
  }
  return false;
}

// The lair of the mob on a square, or kLairs.
PLAYPROBE_HD inline int lair_at(const View& view, Square offset) {
  int found = kLairs;
  for (int lair = 0; lair < kLairs; ++lair) {
    const Creature& creature = view.creatures[lair];
    // An empty lair reads as the player's own square, which is never asked about.
    if (creature.offset() == offset) found = lair;
  }
  return found;
}

// Changes a square that is in sight and within the edge.
PLAYPROBE_HD void set_block(auto& turn, Square offset, Block block) {
  State& state = turn.state;
  Block& seen = state.around[view_index(offset)];
  if (is_fixture(seen)) --state.home.fixtures[fixture_index(seen)];
  if (is_fixture(block)) ++state.home.fixtures[fixture_index(block)];
  seen = block;
  change_at(turn, state.realm, place_of(state) + offset) = block;
}

PLAYPROBE_HD inline void look_around(State& state, const World& world) {
  for (int i = 0; i < kViewSquares; ++i) {
    state.around[i] = map_block(state, world, place_of(state) + view_offset(i));
  }
}

}  // namespace playprobe::blockworld
