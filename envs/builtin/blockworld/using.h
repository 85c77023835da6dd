// The `use` key: what each thing in the hand does to what is ahead.
#pragma once

#include "playprobe/envs/builtin/blockworld/crafting.h"
#include "playprobe/envs/builtin/blockworld/mobs.h"
#include "playprobe/envs/builtin/blockworld/travel.h"

namespace playprobe::blockworld {

// A plant needs grass and a fixture needs floor. Anything else also fills water or lava.
PLAYPROBE_HD constexpr bool can_stand_on(const Rules& rules, Block block, Block ground) {
  if (rules.blocks[block].grows_to != Block::kNone) return ground == Block::kGrass;
  return is_floor(ground) || (is_liquid(ground) && !is_fixture(block));
}

PLAYPROBE_HD void place_block(auto& turn, Item item) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Block block = turn.rules.items[item].places;
  const Block ground = block_ahead(state);
  if (lair_at(state, ahead_of(state)) != kLairs) return refuse(turn, kNoRoom);
  if (!can_stand_on(turn.rules, block, ground)) {
    return refuse(turn, is_floor(ground) ? kNeedsGrass : kNoRoom);
  }
  if (block == Block::kFurnace && count_of(state, block) != 0) return refuse(turn, kSecondFurnace);
  spend(state, item);
  set_block(turn, ahead_of(state), block);
  report(turn, Verb::kPlaced, item);
}

PLAYPROBE_HD void grow_plant(auto& turn, Square square) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Block plant = seen_at(turn.state, square);
  set_block(turn, square, turn.rules.blocks[plant].grows_to);
  report(turn, Verb::kGrew, plant, turn.rules.blocks[plant].grows_to);
}

PLAYPROBE_HD void fertilise_plant(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  spend(turn.state, kBone);
  report(turn, Verb::kUsedOnBlock, kBone, block_ahead(turn.state));
  grow_plant(turn, ahead_of(turn.state));
}

PLAYPROBE_HD void fill_bucket(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  spend(turn.state, kBucket);
  report(turn, Verb::kUsedOnBlock, kBucket, Block::kWater);
  gain_item(turn, kWaterBucket);
}

// The lava ahead, and that beside it, turns to obsidian.
PLAYPROBE_HD void quench_lava(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  spend(state, kWaterBucket);
  report(turn, Verb::kUsedOnBlock, kWaterBucket, Block::kLava);
  for (int way = 0; way <= kWays; ++way) {  // The last is no step at all.
    const Square square = ahead_of(state) + one_step(way);
    if (seen_at(state, square) == Block::kLava) set_block(turn, square, Block::kObsidian);
  }
  report(turn, Verb::kGrew, Block::kLava, Block::kObsidian);
  if (turn.rules.pouring_keeps_bucket) gain_item(turn, kBucket);
}

PLAYPROBE_HD void catch_fish(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  report(turn, Verb::kUsedOnBlock, kFishingRod, Block::kWater);
  gain_item(turn, kRawFish);
  wear_tool(turn, kFishingRod);
}

PLAYPROBE_HD void cast_line(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  if (draw(state.luck, kCastChance, state.casts++) % turn.rules.bite_one_in == 0) catch_fish(turn);
}

PLAYPROBE_HD void ignite_tnt(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  set_block(turn, ahead_of(state), floor_of(state.realm));
  spawn_mob(turn, state.creatures[kTntLair], Mob::kLitTnt);
  state.creatures[kTntLair].put(ahead_of(state));
  light_fuse(turn, kTntLair);
  report(turn, Verb::kUsedOnBlock, kFlintAndSteel, Block::kTnt);
}

PLAYPROBE_HD void strike_spark(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  const auto block_of = [&](Square square) { return seen_at(state, square); };
  if (block_ahead(state) == Block::kTnt) {
    if (state.creatures[kTntLair].kind != Mob::kNone) return refuse(turn, kFuseBurning);
    ignite_tnt(turn);
  } else if (state.realm != kOverworld || !is_framed(ahead_of(state), block_of)) {
    return refuse(turn, kNoFrame);
  } else if (lair_at(state, ahead_of(state)) != kLairs) {
    return refuse(turn, kNoRoom);
  } else {
    light_portal(turn);
  }
  wear_tool(turn, kFlintAndSteel);
}

PLAYPROBE_HD void shear_sheep(auto& turn, int lair) {
  PLAYPROBE_SCOPE(turn.tracer);
  std::uint8_t& regrowth = turn.state.timers[lair];
  if (regrowth != 0 && !turn.bug(Bug::kEndlessWool)) return refuse(turn, kShorn);
  regrowth = turn.rules.regrow_turns;
  report(turn, Verb::kUsedOnMob, kShears, Mob::kSheep);
  gain_item(turn, kWool, 2);
  wear_tool(turn, kShears);
}

PLAYPROBE_HD void milk_cow(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  spend(turn.state, kBucket);
  report(turn, Verb::kUsedOnMob, kBucket, Mob::kCow);
  gain_item(turn, kMilkBucket);
}

PLAYPROBE_HD void use_item(auto& turn, Item item) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  const Rules& rules = turn.rules;
  if (rules.items[item].places != Block::kNone) return place_block(turn, item);
  if (item == kMilkBucket) return drink_milk(turn);
  if (rules.items[item].nourishment != 0) return eat_food(turn, item);
  if (item == kBow) return shoot_arrow(turn);
  if (item == kFlintAndSteel) return strike_spark(turn);

  const Block block = block_ahead(state);
  if (item == kBucket && block == Block::kWater) return fill_bucket(turn);
  if (item == kWaterBucket && block == Block::kLava) return quench_lava(turn);
  if (item == kFishingRod && block == Block::kWater) return cast_line(turn);
  if (item == kBone && rules.blocks[block].grows_to != Block::kNone) return fertilise_plant(turn);

  const int lair = lair_at(state, ahead_of(state));
  const Mob mob = lair == kLairs ? Mob::kNone : state.creatures[lair].kind;
  if (item == kShears && mob == Mob::kSheep) return shear_sheep(turn, lair);
  if (item == kBucket && mob == Mob::kCow && rules.items[kMilkBucket].exists) milk_cow(turn);
}

// Whether `use` goes to this block, whatever is in the hand.
PLAYPROBE_HD constexpr bool takes_use(Block block) {
  return block == Block::kCraftingTable || block == Block::kFurnace || block == Block::kBed;
}

PLAYPROBE_HD void interact(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Block block = block_ahead(turn.state);
  if (block == Block::kCraftingTable) return open_crafting(turn);
  if (block == Block::kFurnace) return use_furnace(turn);
  if (block == Block::kBed) return sleep_in_bed(turn);
  if (turn.state.held != kHand) use_item(turn, turn.state.held);
}

}  // namespace playprobe::blockworld
