// Blockworld's rules and patch notes, as short stories of real play. Together they reach every
// function and every updated element.
#include <gmock/gmock.h>

#include <regex>

#include "playprobe/instrumentation/scopes/scope_decoder.h"
#include "tests/envs/builtin/blockworld/adventure.h"

namespace playprobe::blockworld {
namespace {

struct Story {
  int first_version;
  int last_version;
  std::string_view needs;
  std::string_view commands;
  std::string_view log;  // What the commands print, the last being repeated if need be.
};

constexpr std::string_view kPortalKit = "1 flint_and_steel, 1 iron_sword, 3 obsidian";

// clang-format off
constexpr Story kStories[] = {
    {1, 4, "", "mine tree", "Mined tree with hand\nAcquired 1 log\nCompleted task collect_log with log"},
    {1, 4, "", "mine stone", "Cannot mine stone with hand\nHint: Nothing less than the wooden pickaxe"},
    {1, 4, "1 planks", "craft stick, craft crafting_table", "Cannot craft crafting_table without 4 planks"},
    {1, 4, "2 planks, 1 stick", "craft wooden_sword", "Refused: no crafting_table is near"},
    {1, 4, "2 cobblestone, 1 stick, 1 crafting_table", "craft stone_sword",
     "Opened crafting screen\nClicked crafting result stone_sword\n"
     "Crafted stone_sword from 2 cobblestone \\+ 1 stick at crafting_table\nAcquired 1 stone_sword"},
    {1, 4, "1 wooden_pickaxe", "mine stone", "Wore out wooden_pickaxe"},
    {1, 4, "1 wooden_axe", "mine tree", "Mined tree with wooden_axe"},
    {1, 4, "1 raw_porkchop, 1 coal, 1 furnace", "smelt raw_porkchop",
     "Smelted raw_porkchop into cooked_porkchop in furnace\nAcquired 1 cooked_porkchop"},
    {1, 4, "1 sand, 1 log, 1 furnace", "load sand, load log", "the furnace holds something else"},
    {1, 4, "1 sand, 1 furnace, 1 stone_pickaxe", "load sand, mine furnace", "Acquired 1 furnace\nAcquired 1 sand"},
    {1, 4, "2 furnace", "place furnace, place furnace", "this realm already has a furnace"},
    {1, 4, "1 sapling", "place sapling, wait", "Turned sapling into tree"},
    {1, 4, "1 bone, 1 seeds", "enter overworld, place seeds, fertilise plant", "Used bone on sprouts\nTurned sprouts into wheat"},
    {1, 4, "1 apple", "wait, wait, eat apple", "Ate apple"},
    {1, 4, "1 bed", "sleep", "it is not night"},
    {1, 4, "1 bed", "sleep", "Slept in bed\nDay broke"},
    {1, 4, "", "wait", "Night fell[^]*Hurt by zombie for 2[^]*Died of"},
    {1, 4, "1 leather_armor", "enter caves, wait", "Hurt by (zombie|skeleton) for 1"},
    {1, 4, "4 torch", "enter overworld, place torch, wait", "Hurt by hunger for 1"},
    {1, 4, "1 stone_sword", "enter caves, attack skeleton", "Killed skeleton with stone_sword\nAcquired 2 bone"},
    {1, 4, "", "enter caves, enter overworld", "Entered caves from overworld through shaft[^]*Entered overworld from caves"},
    {1, 4, kPortalKit, "enter overworld, build portal, light portal, enter nether, mine quartz_ore, enter overworld",
     "Entered nether from overworld through portal[^]*Acquired 1 quartz[^]*Entered overworld from nether"},
    {1, 4, "1 flint_and_steel, 6 obsidian", "enter overworld, build portal, light portal, mine tree, build portal, light portal",
     "Closed portal\nLit portal"},

    // The notes of version 2.
    {2, 4, "1 diamond_pickaxe", "mine stone", "Mined stone with diamond_pickaxe"},
    {2, 4, "1 wooden_sword", "enter caves, attack spider", "Killed spider with wooden_sword\nAcquired 2 string"},
    {2, 4, "", "enter caves, attack spider", "Cannot hurt spider with hand\nHint: Any sword"},
    {1, 1, "1 wooden_pickaxe", "mine iron_ore", "Cannot mine iron_ore with wooden_pickaxe"},
    {2, 4, "1 wooden_pickaxe", "mine iron_ore", "Mined iron_ore with wooden_pickaxe"},
    {1, 4, "1 sand, 1 coal, 1 furnace", "smelt sand", "Smelted sand into glass"},

    // Of version 3.
    {3, 4, "1 bow, 1 arrow", "enter overworld, shoot pig", "Struck pig with bow for 5"},
    {3, 4, "1 bow", "shoot pig", "no arrow is left"},
    {3, 4, "1 fishing_rod", "catch fish", "Used fishing_rod on water\nAcquired 1 raw_fish"},
    {3, 4, "1 raw_fish, 1 coal, 1 furnace", "smelt raw_fish", "Acquired 1 cooked_fish"},
    {3, 4, "1 golden_apple", "eat golden_apple", "Ate golden_apple"},
    {3, 4, "1 stone_axe", "mine tree", "Mined tree with stone_axe"},
    {1, 2, "1 log", "craft planks", "Acquired 3 planks"},
    {3, 4, "1 log", "craft planks", "Acquired 4 planks"},
    {1, 4, "", "mine gravel", "Acquired 1 flint"},
    {1, 4, "1 coal, 1 furnace", "burn coal", "Fuelled furnace with coal"},

    // Of version 4.
    {4, 4, "1 shield", "enter caves, wait", "Blocked \\w+ with shield\nWore out shield"},
    {4, 4, "", "wait", "Exploded creeper"},
    {4, 4, "1 stone_sword", "attack creeper", "Acquired 2 gunpowder"},
    {4, 4, "1 flint_and_steel, 1 tnt", "ignite tnt", "Used flint_and_steel on tnt[^]*Exploded lit_tnt"},
    {4, 4, "1 shears", "shear sheep", "Used shears on sheep\nAcquired 2 wool[^]*the sheep is shorn"},
    {4, 4, "1 bucket", "enter overworld, milk cow, eat milk_bucket", "Ate milk_bucket\nAcquired 1 bucket"},
    {1, 3, "1 iron_sword", "enter overworld, attack cow", "Struck cow with iron_sword for 5"},
    {4, 4, "1 iron_sword", "enter overworld, attack cow", "Struck cow with iron_sword for 6"},
    {1, 3, "2 wheat, 1 crafting_table", "craft bread", "Cannot craft bread without 3 wheat"},
    {4, 4, "2 wheat, 1 crafting_table", "craft bread", "Acquired 1 bread"},
    {1, 4, kPortalKit, "enter overworld, build portal, light portal, enter nether, attack blaze", "Killed blaze"},
    {1, 3, "1 water_bucket", "enter caves, quench lava", "Turned lava into obsidian\n(?!Acquired)"},
    {4, 4, "1 water_bucket", "enter caves, quench lava", "Turned lava into obsidian\nAcquired 1 bucket"},
    {1, 3, kPortalKit, "enter overworld, build portal, light portal, mine obsidian, enter nether", "Mined obsidian[^]*Entered nether"},
    {4, 4, kPortalKit, "enter overworld, build portal, light portal, mine obsidian", "Acquired 1 obsidian\nClosed portal"},
};
// clang-format on

class BlockworldStories : public ::testing::TestWithParam<int> {};

TEST_P(BlockworldStories, ComeTrueAndReachEveryFunctionAndUpdatedElement) {
  const int version = GetParam();
  std::set<std::string> reached;
  std::string logs;
  for (const Story& story : kStories) {
    if (version < story.first_version || version > story.last_version) continue;
    const std::regex expected{std::string(story.log)};
    EXPECT_TRUE(on_some_seed(version, kNoBugs, [&](Adventure& play) {
      play.follow(story.needs, story.commands,
                  [&] { return std::regex_search(play.log, expected); });
      EXPECT_THAT(play.outcome.broken, ::testing::IsEmpty());
      reached.merge(play.functions());
      logs += play.log;
    })) << story.log;
  }
  // No command walks into lava.
  Trial<Blockworld> keys(version, 0, kNoBugs, Controls::kKeys);
  for (int i = 0; i < 100 && !keys.functions().contains("touch_lava"); ++i) keys.wander(50'000, i);
  reached.merge(keys.functions());

  EXPECT_THAT(reached, ::testing::ContainerEq(reachable_in(version, kReachableFunctions)));
  EXPECT_GE(reached.size(), 60);
  for (const UpdatedElement& element : kUpdatedElements) {
    if (element.version != version) continue;
    EXPECT_TRUE(std::regex_search(logs, std::regex(std::string(element.log_pattern))))
        << element.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Version, BlockworldStories, ::testing::Range(1, kLastVersion + 1),
                         ::testing::PrintToStringParamName());

TEST(BlockworldFunctions, TheLastVersionCanReachAllThatAreTraced) {
  std::set<std::string> traced;
  for (const Function& function : scoped_functions("envs/blockworld/"))
    traced.insert(function.name);
  EXPECT_THAT(traced, ::testing::ContainerEq(reachable_in(kLastVersion, kReachableFunctions)));
}

}  // namespace
}  // namespace playprobe::blockworld
