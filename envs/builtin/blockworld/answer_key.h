// Blockworld's answer key. See envs/builtin/answer_key.h.
#pragma once

#include "playprobe/envs/builtin/answer_key.h"
#include "playprobe/envs/builtin/blockworld/blockworld.h"
#include "playprobe/envs/builtin/blockworld/commands.h"
#include "playprobe/envs/builtin/blockworld/display.h"

namespace playprobe::blockworld {

inline constexpr UpdatedElement kUpdatedElements[] = {
    {"diamond pickaxe", 2, "diamond_pickaxe"},
    {"spider", 2, "spider"},
    {"string", 2, "string"},
    {"wooden pickaxe", 2, "wooden_pickaxe"},
    {"iron ore", 2, "iron_ore"},
    {"sand", 2, "sand"},
    {"glass", 2, "glass"},
    {"furnace", 2, "furnace"},

    {"bow", 3, "\\bbow\\b"},
    {"arrow", 3, "arrow"},
    {"fishing rod", 3, "fishing_rod"},
    {"fish", 3, "_fish"},
    {"golden apple", 3, "golden_apple"},
    {"stone axe", 3, "stone_axe"},
    {"coal", 3, "\\bcoal\\b"},
    {"cooked porkchop", 3, "cooked_porkchop"},
    {"gravel", 3, "gravel"},
    {"planks", 3, "planks"},
    {"bed", 3, "\\bbed\\b"},

    {"shield", 4, "shield"},
    {"creeper", 4, "creeper"},
    {"gunpowder", 4, "gunpowder"},
    {"tnt", 4, "tnt"},
    {"shears", 4, "shears"},
    {"milk bucket", 4, "milk_bucket"},
    {"iron sword", 4, "iron_sword"},
    {"bread", 4, "bread"},
    {"blaze", 4, "\\bblaze\\b"},
    {"bucket", 4, "\\b(water_)?bucket"},
    {"portal", 4, "portal"},
};

inline constexpr ReachableFunctions kReachableFunctions[] = {
    {1, 4,
     "absorb_blow add_fuel attack_mob bite_player break_block break_day break_tool burn_fuel "
     "burn_in_daylight chase click_result climb_shaft close_crafting close_portal collect_drops "
     "complete_task craft_item cross_portal die discover_item dismantle_furnace drop_loot eat_food "
     "enter_realm fall_night fertilise_plant fill_bucket find_extra finish_smelting flee "
     "forget_mob gain_item grow_hungry grow_plant heal_player hurt_player interact kill_mob "
     "light_portal load_furnace move_cursor open_crafting pass_time place_block press_key "
     "quench_lava select_item shoot_player sleep_in_bed spawn_mob starve strike_block strike_spark "
     "swing take_blow take_from_furnace take_step tend_plants touch_lava update_mob "
     "use_crafting_screen use_furnace use_item walk wander wear_tool wound_mob"},
    {3, 4, "cast_line catch_fish shoot_arrow"},
    {4, 4,
     "blast_blocks drink_milk explode ignite_tnt light_fuse milk_cow raise_shield shear_sheep"},
};

// A command may have to wait for its mob to appear, and the last one may have to be repeated.
inline constexpr PlantedBug<Bug> kPlantedBugs[] = {
    {Bug::kSpiderUnarmed, 2, "spider", Showing::kCrash,
     "Hitting a spider with anything but a sword crashes", "enter caves, attack spider"},
    {Bug::kWoodMinesGold, 2, "wooden pickaxe", Showing::kChange,
     "A wooden pickaxe mines gold ore too", "enter caves, mine gold_ore", "1 wooden_pickaxe"},
    {Bug::kLastOreLost, 2, "iron ore", Showing::kInvariant,
     "The iron ore that wears out a wooden pickaxe is lost", "mine iron_ore", "1 wooden_pickaxe"},
    {Bug::kSandStays, 2, "sand", Showing::kInvariant,
     "With more than one sand in the furnace, smelting uses up none",
     "load sand, load sand, burn coal, wait", "1 coal, 2 sand, 1 furnace"},
    {Bug::kDiamondOnObsidian, 2, "diamond pickaxe", Showing::kCrash,
     "Mining obsidian with a diamond pickaxe crashes", "enter caves, quench lava, mine obsidian",
     "1 water_bucket, 1 diamond_pickaxe"},

    {Bug::kFiveSticks, 3, "planks", Showing::kChange, "Two planks make 5 sticks, not 4",
     "craft stick", "2 planks"},
    {Bug::kColdCharcoal, 3, "coal", Showing::kChange, "Charcoal is used up but gives no heat",
     "burn charcoal", "1 charcoal"},
    {Bug::kBorrowedArrow, 3, "bow", Showing::kInvariant,
     "A bow shoots one arrow more than there is", "shoot pig", "1 bow"},
    {Bug::kFishInFurnace, 3, "fish", Showing::kCrash, "Cooking a fish crashes", "smelt raw_fish",
     "1 raw_fish, 1 coal, 1 furnace"},
    {Bug::kGoldenOverdose, 3, "golden apple", Showing::kInvariant,
     "A golden apple heals beyond full health", "eat golden_apple", "1 golden_apple"},

    {Bug::kEndlessWool, 4, "shears", Showing::kChange, "A shorn sheep can be shorn again at once",
     "shear sheep", "1 shears"},
    {Bug::kMilkTakesBucket, 4, "milk bucket", Showing::kInvariant, "Drinking milk loses the bucket",
     "eat milk_bucket", "1 milk_bucket"},
    {Bug::kEverlastingShield, 4, "shield", Showing::kInvariant, "A shield never breaks",
     "enter caves, wait", "1 shield"},
    {Bug::kBlastInCaves, 4, "tnt", Showing::kCrash, "Setting off TNT in the caves crashes",
     "enter caves, ignite tnt", "1 flint_and_steel, 1 tnt"},
    {Bug::kBlazeUncounted, 4, "blaze", Showing::kChange,
     "A blaze killed with an iron sword does not complete its task",
     "enter overworld, build portal, light portal, enter nether, attack blaze",
     "1 flint_and_steel, 1 iron_sword, 3 obsidian"},
};

}  // namespace playprobe::blockworld
