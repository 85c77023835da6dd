// The start of an episode, and one key press: the same code for a Game, a CPU batch and a GPU.
#pragma once

#include "playprobe/envs/builtin/blockworld/mining.h"
#include "playprobe/envs/builtin/blockworld/using.h"

namespace playprobe::blockworld {

PLAYPROBE_HD inline void create_world(const Rules& rules, State& state, World& world,
                                      std::uint32_t seed) {
  state = State{};
  clear(world);
  state.luck = draw(seed, kWorldChance, 0);
  state.x = state.y = kMiddle;
  state.facing = kDown;
  state.health = rules.full_health;
  state.hunger = rules.full_hunger;
  look_around(state, world);
}

PLAYPROBE_HD void swing(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  const Block block = block_ahead(state);
  if (block > Block::kBedrock) return strike_block(turn, block);
  if (const int lair = lair_at(state, ahead_of(state)); lair < kTntLair) attack_mob(turn, lair);
}

// One square in sight gets the chance to grow.
PLAYPROBE_HD void tend_plants(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  const auto index = static_cast<int>(draw(state.luck, kGrowthChance, state.ticks) % kViewSquares);
  if (turn.rules.blocks[state.around[index]].grows_to != Block::kNone) {
    grow_plant(turn, view_offset(index));
  }
}

PLAYPROBE_HD void pass_time(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Rules& rules = turn.rules;
  if (state.home.furnace.input.count != 0 && state.home.furnace.fuel != 0) burn_fuel(turn);
  if (count_of(state, Block::kSapling) + count_of(state, Block::kSprouts) != 0) tend_plants(turn);
  update_mobs(turn);
  if (turn.result.crashed) return;
  update_vitals(turn);
  if (++state.time == rules.dusk) fall_night(turn);
  if (state.time == rules.day_ticks) break_day(turn);
  state.hour = static_cast<std::uint8_t>(state.time / 4);
  state.clock = static_cast<std::uint8_t>(++state.ticks / 32);
  turn.result.tenths += rules.key_reward;
  turn.result.truncated = state.ticks >= rules.episode_ticks && !turn.result.terminated;
}

PLAYPROBE_HD void press_key(auto& turn, Key key) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (turn.state.crafting) {
    use_crafting_screen(turn, key);
  } else if (key <= kRight) {
    walk(turn, key);
  } else if (key == kHit) {
    swing(turn);
  } else if (key == kUse) {
    interact(turn);
  } else if (key == kCraft) {
    open_crafting(turn);
  } else if (key != kWait) {
    select_item(turn, key);
  }
  if (!turn.result.crashed) pass_time(turn);
}

}  // namespace playprobe::blockworld
