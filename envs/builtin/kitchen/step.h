// The start of a shift, and one key press: the same code for a Game, a CPU batch and a GPU.
#pragma once

#include "playprobe/envs/builtin/kitchen/carrying.h"
#include "playprobe/envs/builtin/kitchen/cooking.h"
#include "playprobe/envs/builtin/kitchen/serving.h"

namespace playprobe::kitchen {

PLAYPROBE_HD inline void start_shift(const Rules& rules, State& state, std::uint32_t seed) {
  state = State{};
  state.seed = seed;
  state.layout = static_cast<std::uint8_t>(draw(seed, kLayoutChance, 0) % kLayouts);
  const Layout& layout = rules.layouts[state.layout];
  for (std::uint32_t attempt = 0; layout.tiles[state.y][state.x] != kFloor; ++attempt) {
    const std::uint32_t square = draw(seed, kStartChance, attempt);
    state.x = static_cast<std::uint8_t>(square % kGridSize);
    state.y = static_cast<std::uint8_t>(square / kGridSize % kGridSize);
  }
  state.facing = kUp;
  state.ahead = layout.tiles[state.y - 1][state.x];
  state.rack = static_cast<std::int8_t>(rules.plates);
}

// The chef turns that way, and takes a step if there is floor to step on.
PLAYPROBE_HD void walk(auto& turn, Key way) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Layout& layout = turn.rules.layouts[state.layout];
  const int dx = step_x(way);
  const int dy = step_y(way);
  const int steps = int{layout.tiles[state.y + dy][state.x + dx] == kFloor};
  const int x = state.x + dx * steps;
  const int y = state.y + dy * steps;
  state.x = static_cast<std::uint8_t>(x);
  state.y = static_cast<std::uint8_t>(y);
  state.facing = way;
  state.ahead = layout.tiles[y + dy][x + dx];
}

PLAYPROBE_HD void interact(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Tile tile = turn.state.ahead;
  if (tile >= kWall) return;
  if (tile <= kBoard2) return use_board(turn, tile);
  if (tile <= kStove2) return use_stove(turn, tile);
  if (tile <= kCounter3) return use_counter(turn, turn.state.on[tile]);
  if (tile < kRack) return use_crate(turn, static_cast<Ingredient>(tile - kFirstCrate));
  if (tile == kRack) return use_rack(turn);
  if (tile == kBin) return use_bin(turn);
  use_window(turn);
}

PLAYPROBE_HD void pass_time(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  for (int stove = kStove1; stove <= kStove2; ++stove) {
    const Item piece = state.on[stove];
    // An empty stove reads as burnt too, so this is one branch, and one seldom taken.
    static_assert(stage_of(kNothing) == kBurnt);
    if (stage_of(piece) != kBurnt) heat_stove(turn, static_cast<Tile>(stove));
  }
  state.clock = static_cast<std::uint8_t>(++state.ticks / 8);
  turn.result.tenths += turn.rules.key_reward;
  turn.result.truncated = state.ticks >= turn.rules.shift_ticks && !turn.result.terminated;
}

PLAYPROBE_HD void press_key(auto& turn, Key key) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (key <= kRight) {
    walk(turn, key);
  } else if (key == kUse) {
    interact(turn);
    if (turn.result.crashed) return;
  } else if (key == kCut) {
    use_knife(turn);
  }
  pass_time(turn);
}

}  // namespace playprobe::kitchen
