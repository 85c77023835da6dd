// A version of blockworld, as tables. Their values are in rules.cc.
#pragma once

#include <cstdint>

#include "playprobe/envs/batch/flat_step.h"
#include "playprobe/envs/builtin/blockworld/things.h"

namespace playprobe::blockworld {

// The mistakes planted in each update. answer_key.h says what they do.
enum class Bug : std::uint8_t {
  kWoodMinesGold,
  kLastOreLost,
  kSandStays,
  kSpiderUnarmed,
  kDiamondOnObsidian,

  kFiveSticks,
  kColdCharcoal,
  kBorrowedArrow,
  kFishInFurnace,
  kGoldenOverdose,

  kMilkTakesBucket,
  kEndlessWool,
  kEverlastingShield,
  kBlastInCaves,
  kBlazeUncounted,

  kSandInFurnace,  // Not planted in an update, but the crash of version 1 that version 2 fixes.
};

enum class Tool : std::uint8_t { kNone, kPickaxe, kAxe, kSword };

struct Stack {
  Item item;
  std::uint8_t count;
};

struct ItemRules {
  bool exists;         // In this version.
  bool key_component;  // The first one is rewarded.
  Tool tool;
  std::uint8_t tier;
  std::uint8_t speed;  // The hardness that one hit takes off a block that it is the tool for.
  bool fast_on_all;    // It has that speed on every block.
  std::uint8_t damage;
  std::uint8_t armor;
  std::uint8_t uses;  // Before it breaks.
  std::uint8_t nourishment;
  std::uint8_t healing;
  std::uint8_t fuel_ticks;
  Item smelts_to;
  Block places;
};

struct Find {
  Item item;
  std::uint8_t one_in;
};

struct BlockRules {
  std::uint8_t hardness;  // Zero if it cannot be broken.
  Tool tool;
  std::uint8_t tier;  // That the tool must have. Zero if anything will do.
  Item drop;
  Find finds[2];  // Besides the drop.
  Block grows_to;
};

enum class Temper : std::uint8_t { kGrazes, kBites, kShoots, kExplodes };

struct MobRules {
  bool exists;
  Temper temper;
  std::uint8_t health;
  std::uint8_t damage;
  std::uint8_t pause;  // Its turns between two attacks, or the length of its fuse.
  Stack drops[2];
  bool needs_sword;
};

// Each realm has room for a few mobs near the player, each of a fixed kind. The first half take a
// turn every fourth tick, and the others every second.
inline constexpr int kLairs = 8;
inline constexpr int kTntLair = kLairs - 1;

struct Lair {
  Mob kind;
  bool by_night;
};

struct Recipe {
  Stack result;
  bool needs_table;
  Stack needs[3];
};

// The crafting screen is a grid of results.
inline constexpr int kScreenColumns = 7;
inline constexpr int kScreenRows = 4;
inline constexpr int kRecipes = kScreenColumns * kScreenRows;

enum class Deed : std::uint8_t { kCollect, kCraft, kFight };

struct Task {
  Deed deed;
  std::uint8_t object;  // An Item, or for a fight a Mob.
};
inline constexpr int kTasks = 9;

struct Rules {
  BugSet bugs;

  // Rewards, in tenths.
  std::int16_t key_reward;
  std::int16_t component_reward;
  std::int16_t task_reward;

  // A tick is one key press.
  std::uint16_t episode_ticks;
  std::uint16_t day_ticks;
  std::uint16_t dusk;  // The tick of the day at which night falls.
  std::uint8_t hunger_ticks;
  std::uint8_t pulse_ticks;  // Between two points of healing, or of starving.
  std::uint8_t smelt_ticks;
  std::uint8_t respawn_turns;
  std::uint8_t regrow_turns;  // For a sheep's wool.

  std::uint8_t full_health;
  std::uint8_t full_hunger;
  std::uint8_t heals_from_hunger;
  std::uint8_t stack_limit;
  std::uint8_t lava_damage;
  std::uint8_t blast_strength;  // The hardest block that a blast breaks.
  std::uint8_t bite_one_in;     // For a fishing rod.
  std::uint8_t recipe_count;    // Updates only add to the list.
  bool sleep_heals;
  bool pouring_keeps_bucket;
  bool portal_needs_frame;

  ItemRules items[kItems];
  Table<Block, BlockRules> blocks;
  Table<Mob, MobRules> mobs;
  Lair lairs[kRealms][kLairs];
  Recipe recipes[kRecipes];
  Task tasks[kTasks];
  std::uint8_t unused;  // In place of padding, which FlatGame does not allow.
};

inline constexpr int kLastVersion = 4;

Rules make_rules(int version, BugSet bugs);

// Whether a tool is of the kind and tier that a block asks for.
PLAYPROBE_HD constexpr bool can_break(const ItemRules& tool, const BlockRules& block) {
  return block.hardness != 0 &&
         (block.tier == 0 || (tool.tool == block.tool && tool.tier >= block.tier));
}

PLAYPROBE_HD constexpr int speed_on(const ItemRules& tool, const BlockRules& block) {
  const bool suits = block.tool != Tool::kNone && tool.tool == block.tool;
  return suits || tool.fast_on_all ? tool.speed : 1;
}

}  // namespace playprobe::blockworld
