// The generated map. Each square is a function of the seed, worked out when it is looked at, so a
// reset costs little more than the player's first view.
#pragma once

#include "playprobe/envs/builtin/blockworld/state.h"

namespace playprobe::blockworld {

inline constexpr int kMiddle = kMapSize / 2;  // Where the player starts.

namespace terrain_detail {

// Cheaper than `draw`, because a square needs five.
PLAYPROBE_HD constexpr std::uint32_t scramble(std::uint32_t luck, int x, int y) {
  std::uint32_t h = luck + static_cast<std::uint32_t>(x) * 0x9e3779b1U +
                    static_cast<std::uint32_t>(y) * 0x85ebca77U;
  h = (h ^ (h >> 16U)) * 0x21f0aaadU;
  h = (h ^ (h >> 15U)) * 0x735a2d97U;
  return h ^ (h >> 15U);
}

// Each is from 0 to 255. The first two vary smoothly from square to square.
struct Sample {
  int height;
  int damp;
  int grain;
};

// Interpolates between random values 2^`scale` squares apart, for both fields in one word.
PLAYPROBE_HD constexpr Sample sample(std::uint32_t luck, Square at, int scale) {
  const int cell = 1 << scale;
  const Square corner = {at.x >> scale, at.y >> scale};
  const Square within = at - corner * cell;
  std::uint32_t sum = 0;
  for (int i = 0; i < 4; ++i) {
    const int right = i % 2;
    const int below = i / 2;
    const int share =
        (right != 0 ? within.x : cell - within.x) * (below != 0 ? within.y : cell - within.y);
    sum += (scramble(luck, corner.x + right, corner.y + below) & 0x00ff00ffU) * share;
  }
  sum >>= 2 * scale;
  return {static_cast<int>(sum & 0xffU), static_cast<int>((sum >> 16U) & 0xffU),
          static_cast<int>(scramble(~luck, at.x, at.y) & 0xffU)};
}

// The map is nine regions. The middle one and the corners each have a shaft, at the same square of
// the overworld and the caves. This is how far off that of this region is.
PLAYPROBE_HD constexpr int reach_to_shaft(std::uint32_t luck, Square at) {
  constexpr int kRegion = kMapSize / 3;
  const int region = at.y / kRegion * 3 + at.x / kRegion;
  if (region % 2 != 0) return kRegion;
  const std::uint32_t bits = luck >> (2 * region);
  const Square shaft = {(bits & 1U) != 0 ? 4 : 12, (bits & 2U) != 0 ? 4 : 12};
  return reach_of(Square{at.x % kRegion, at.y % kRegion} - shaft);
}

// A meadow in the middle, with land that rises to mountains on one side and falls to the sea on
// the other, so that every seed has both.
PLAYPROBE_HD constexpr Block overworld(std::uint32_t luck, const Sample& here, Square out) {
  const int far = reach_of(out);
  if (far <= 1) return Block::kGrass;
  const int along = (luck & (1U << 30U)) != 0 ? out.x : out.y;
  const int slope = 5 * ((luck & (1U << 31U)) != 0 ? along : -along);
  const int height = (here.height - 128 + slope) * (far < 8 ? far : 8) / 8;
  if (height < -64) return Block::kWater;
  if (height < -50) return here.grain < 100 ? Block::kSand : Block::kGrass;
  if (height > 45) {
    if (here.grain < 22) return Block::kCoalOre;
    if (here.grain < 30) return Block::kIronOre;
    return here.grain < 44 ? Block::kGravel : Block::kStone;
  }
  if (here.grain < (here.damp > 140 ? 56 : 10)) return Block::kTree;
  return here.grain > 247 ? Block::kBush : Block::kGrass;
}

// What is precious or dangerous lies far from the middle.
PLAYPROBE_HD constexpr Block caves(const Sample& here, int far) {
  if (here.height > 200) return here.damp > 120 && far > 6 ? Block::kLava : Block::kWater;
  if (here.height > 120) return Block::kCaveFloor;
  if (here.grain < 18) return Block::kCoalOre;
  if (here.grain < 36) return Block::kIronOre;
  if (here.grain < 46) return Block::kGravel;
  if (here.grain < 53 && far > 8) return Block::kGoldOre;
  if (here.grain < 58 && here.grain >= 53 && far > 12) return Block::kDiamondOre;
  return Block::kStone;
}

PLAYPROBE_HD constexpr Block nether(const Sample& here) {
  if (here.height > 195) return Block::kLava;
  if (here.height > 100) return Block::kAsh;
  return here.grain < 24 ? Block::kQuartzOre : Block::kNetherrack;
}

}  // namespace terrain_detail

PLAYPROBE_HD constexpr bool within_edge(Square at) {
  return at.x > 0 && at.y > 0 && at.x < kMapSize - 1 && at.y < kMapSize - 1;
}

// The block that a square within the edge starts with.
PLAYPROBE_HD constexpr Block terrain(std::uint32_t luck, Realm realm, Square at) {
  using namespace terrain_detail;
  if (const int reach = reach_to_shaft(luck, at); reach <= 1 && realm != kNether) {
    return reach == 0 ? Block::kShaft : floor_of(realm);
  }
  const Sample here = sample(luck + realm * 0x632be5abU, at, realm == kOverworld ? 3 : 2);
  const Square out = at - Square{kMiddle, kMiddle};
  if (realm == kOverworld) return overworld(luck, here, out);
  return realm == kCaves ? caves(here, reach_of(out)) : nether(here);
}

// In `changed_plots`. All realms share the bits, and so do a few plots that lie far apart.
PLAYPROBE_HD constexpr std::uint32_t plot_bit(Square at) {
  return 1U << (((at.x >> 3) + 6 * (at.y >> 3)) & 31);
}

// The block that a square of the player's realm has now. Beyond the edge it is all bedrock.
PLAYPROBE_HD constexpr Block map_block(const State& state, const World& world, Square at) {
  if (!within_edge(at)) return Block::kBedrock;
  const bool untouched = (state.changed_plots & plot_bit(at)) == 0;
  const Block changed = untouched ? Block::kNone : world.changes[state.realm][at.y][at.x];
  return changed != Block::kNone ? changed : terrain(state.luck, state.realm, at);
}

// Where to write a square's new block.
PLAYPROBE_HD Block& change_at(auto& turn, Realm realm, Square at) {
  turn.state.changed_plots |= plot_bit(at);
  return turn.world.changes[realm][at.y][at.x];
}

}  // namespace playprobe::blockworld
