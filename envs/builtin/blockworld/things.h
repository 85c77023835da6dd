// What there is in a blockworld: realms, items, blocks, mobs and keys.
#pragma once

#include <cstdint>

#include "playprobe/runtime/host_device.h"

namespace playprobe::blockworld {

enum Realm : std::uint8_t { kOverworld, kCaves, kNether, kRealms };

// clang-format off
enum Item : std::uint8_t {
  kHand,  // No item.
  // What wears out comes first, so that an item is also an index into the state's `wear`.
  kWoodenPickaxe, kStonePickaxe, kIronPickaxe, kDiamondPickaxe, kWoodenAxe, kStoneAxe,
  kWoodenSword, kStoneSword, kIronSword, kDiamondSword, kBow, kFishingRod, kShears,
  kFlintAndSteel, kShield, kLeatherArmor, kIronArmor,

  kLog, kPlanks, kStick, kSapling, kSeeds, kWheat, kSand, kGravel, kFlint, kCobblestone, kCoal,
  kCharcoal, kIronOre, kIronIngot, kGoldOre, kGoldIngot, kDiamond, kObsidian, kGlass, kNetherrack,
  kQuartz, kWool, kLeather, kBone, kString, kGunpowder, kBlazeRod,

  kApple, kBread, kRottenFlesh, kRawPorkchop, kCookedPorkchop, kRawBeef, kSteak, kRawFish,
  kCookedFish, kGoldenApple,

  kCraftingTable, kFurnace, kTorch, kBed, kTnt, kBucket, kWaterBucket, kMilkBucket, kArrow,
  kItems,
};
inline constexpr int kWearing = kLog;

enum class Block : std::uint8_t {
  kNone,
  kGrass, kCaveFloor, kAsh,  // The floor of each realm, in the order of Realm.
  kShaft, kPortal,           // Stepping on one leads to another realm.
  kWater, kLava, kBedrock,
  kTree, kBush, kSand, kGravel, kStone, kCoalOre, kIronOre, kGoldOre, kDiamondOre, kNetherrack,
  kQuartzOre, kPlanks, kGlass,
  // Fixtures are only there if the player made them, and are counted.
  kObsidian, kCraftingTable, kFurnace, kTorch, kBed, kSapling, kSprouts, kWheat, kTnt,
  kCount,
};

enum class Mob : std::uint8_t {
  kNone, kPig, kCow, kSheep, kZombie, kSkeleton, kSpider, kCreeper, kMagmaCube, kBlaze, kLitTnt,
  kCount,
};
// clang-format on

inline constexpr int kBlocks = static_cast<int>(Block::kCount);
inline constexpr int kFirstFixture = static_cast<int>(Block::kObsidian);
inline constexpr int kFixtures = kBlocks - kFirstFixture;
inline constexpr int kMobs = static_cast<int>(Mob::kCount);

PLAYPROBE_HD constexpr Block floor_of(Realm realm) { return static_cast<Block>(realm + 1); }
PLAYPROBE_HD constexpr bool is_floor(Block block) { return block <= Block::kAsh; }
PLAYPROBE_HD constexpr bool is_walkable(Block block) { return block <= Block::kWater; }
PLAYPROBE_HD constexpr bool is_liquid(Block block) {
  return block == Block::kWater || block == Block::kLava;
}
PLAYPROBE_HD constexpr bool is_fixture(Block block) { return block >= Block::kObsidian; }
PLAYPROBE_HD constexpr int fixture_index(Block block) {
  return static_cast<int>(block) - kFirstFixture;
}

// The first four are also the ways the player can face.
// clang-format off
enum Key : std::uint8_t {
  kUp, kDown, kLeft, kRight, kHit, kUse, kNext, kPrevious, kCraft, kWait, kKeyCount,
};
// clang-format on
inline constexpr int kWays = 4;

// A place on the map, or the way from one to another.
struct Square {
  int x = 0;
  int y = 0;

  PLAYPROBE_HD constexpr Square operator+(Square b) const { return {x + b.x, y + b.y}; }
  PLAYPROBE_HD constexpr Square operator-(Square b) const { return {x - b.x, y - b.y}; }
  PLAYPROBE_HD constexpr Square operator*(int times) const { return {x * times, y * times}; }
  PLAYPROBE_HD constexpr bool operator==(Square b) const { return x == b.x && y == b.y; }
};

PLAYPROBE_HD constexpr Square one_step(int way) {
  return {int{way == kRight} - int{way == kLeft}, int{way == kDown} - int{way == kUp}};
}
PLAYPROBE_HD constexpr Key opposite(int way) { return static_cast<Key>(way ^ 1); }
PLAYPROBE_HD constexpr int magnitude(int n) { return n < 0 ? -n : n; }
// In steps, and in squares where a diagonal counts as one.
PLAYPROBE_HD constexpr int steps_in(Square a) { return magnitude(a.x) + magnitude(a.y); }
PLAYPROBE_HD constexpr int reach_of(Square a) {
  return magnitude(a.x) > magnitude(a.y) ? magnitude(a.x) : magnitude(a.y);
}
// The way that covers the longer side of an offset.
PLAYPROBE_HD constexpr Key way_of(Square a) {
  if (magnitude(a.x) > magnitude(a.y)) return a.x < 0 ? kLeft : kRight;
  return a.y < 0 ? kUp : kDown;
}

// An array with one row for each value of a scoped enumeration.
template <class Index, class Row>
struct Table {
  PLAYPROBE_HD constexpr Row& operator[](Index index) { return rows[static_cast<int>(index)]; }
  PLAYPROBE_HD constexpr const Row& operator[](Index index) const {
    return rows[static_cast<int>(index)];
  }
  Row rows[static_cast<int>(Index::kCount)];
};

}  // namespace playprobe::blockworld
