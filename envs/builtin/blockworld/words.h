// What the things in a blockworld are called, in commands, facts and the log alike.
#pragma once

#include <iterator>
#include <string>
#include <string_view>

#include "playprobe/envs/builtin/blockworld/state.h"

namespace playprobe::blockworld {

inline constexpr std::string_view kRealmNames[] = {"overworld", "caves", "nether"};
inline constexpr std::string_view kKeyNames[] = {"up",  "down", "left",     "right", "hit",
                                                 "use", "next", "previous", "craft", "wait"};

// clang-format off
inline constexpr std::string_view kItemNames[] = {
    "hand",
    "wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "diamond_pickaxe", "wooden_axe", "stone_axe",
    "wooden_sword", "stone_sword", "iron_sword", "diamond_sword", "bow", "fishing_rod", "shears",
    "flint_and_steel", "shield", "leather_armor", "iron_armor",

    "log", "planks", "stick", "sapling", "seeds", "wheat", "sand", "gravel", "flint", "cobblestone",
    "coal", "charcoal", "iron_ore", "iron_ingot", "gold_ore", "gold_ingot", "diamond", "obsidian",
    "glass", "netherrack", "quartz", "wool", "leather", "bone", "string", "gunpowder", "blaze_rod",

    "apple", "bread", "rotten_flesh", "raw_porkchop", "cooked_porkchop", "raw_beef", "steak",
    "raw_fish", "cooked_fish", "golden_apple",

    "crafting_table", "furnace", "torch", "bed", "tnt", "bucket", "water_bucket", "milk_bucket",
    "arrow"};

inline constexpr std::string_view kBlockNames[] = {
    "nothing", "grass", "cave_floor", "ash", "shaft", "portal", "water", "lava", "bedrock",
    "tree", "bush", "sand", "gravel", "stone", "coal_ore", "iron_ore", "gold_ore", "diamond_ore",
    "netherrack", "quartz_ore", "planks", "glass",
    "obsidian", "crafting_table", "furnace", "torch", "bed", "sapling", "sprouts", "wheat", "tnt"};

// The mobs, and then the other things that can hurt the player.
inline constexpr std::string_view kHarmNames[] = {
    "nothing", "pig", "cow", "sheep", "zombie", "skeleton", "spider", "creeper", "magma_cube",
    "blaze", "lit_tnt", "lava", "hunger"};
// clang-format on

static_assert(std::size(kRealmNames) == kRealms && std::size(kKeyNames) == kKeyCount &&
              std::size(kItemNames) == kItems && std::size(kBlockNames) == kBlocks &&
              std::size(kHarmNames) == kByHunger + 1);

constexpr std::string_view name_of(Item item) { return kItemNames[item]; }
constexpr std::string_view name_of(Block block) { return kBlockNames[static_cast<int>(block)]; }
constexpr std::string_view name_of(Mob mob) { return kHarmNames[static_cast<int>(mob)]; }

constexpr std::string_view object_of(const Task& task) {
  return task.deed == Deed::kFight ? kHarmNames[task.object] : kItemNames[task.object];
}

// "collect_log", "craft_bed" or "fight_zombie".
inline std::string name_of(const Task& task) {
  constexpr std::string_view kDeeds[] = {"collect_", "craft_", "fight_"};
  return std::string(kDeeds[static_cast<int>(task.deed)]).append(object_of(task));
}

}  // namespace playprobe::blockworld
