// What the log does not show of blockworld: amounts, rewards, the map, and how hard it is.
#include <gmock/gmock.h>

#include <numeric>

#include "tests/envs/builtin/blockworld/adventure.h"

namespace playprobe::blockworld {
namespace {

using Play = Trial<Blockworld>;

// How a number differs after the last of some commands, on a seed where nothing interferes.
int change_in(int version, std::string_view needs, std::string_view before, const char* command,
              const std::function<int(const State&)>& number) {
  int change = 0;
  EXPECT_TRUE(on_some_seed(version, kNoBugs, [&](Adventure& play) {
    play.follow(needs, before, [] { return true; });
    const State earlier = play.state;
    play.act(command);
    if (play.state.appetite < earlier.appetite) throw Setback();
    change = number(play.state) - number(earlier);
  }));
  return change;
}

TEST(Blockworld, AKeyCostsATenthAndAKeyComponentPaysTenOnceAndATaskTwoHundredOnce) {
  Play play(4);
  EXPECT_DOUBLE_EQ(play.play("wait").reward(), -5);
  EXPECT_EQ(play.earnings("mine tree"), 200);
  EXPECT_EQ(play.earnings("mine tree"), 0);
  EXPECT_EQ(play.earnings("craft planks"), 10);
  EXPECT_EQ(play.earnings("craft planks"), 0);
  EXPECT_EQ(play.fact("inventory.planks"), Literal(8));
}

TEST(Blockworld, AnArrowKeyTurnsThePlayerAndThenTakesAStep) {
  Play play(4, 0, kNoBugs, Controls::kKeys);
  EXPECT_EQ(play.play("left").fact("player.x"), Literal(kMiddle));
  EXPECT_EQ(play.play("left").fact("player.x"), Literal(kMiddle - 1));
}

TEST(Blockworld, TheCraftingCursorWrapsAroundAndStartsAtTheFirstResult) {
  Play play(4, 0, kNoBugs, Controls::kKeys);
  EXPECT_EQ(play.play("craft").fact("screen.result"), Literal("planks"));
  EXPECT_EQ(play.play("down, left").fact("screen.result"), Literal("leather_armor"));
  EXPECT_EQ(play.play("craft, craft").fact("screen.result"), Literal("planks"));
}

TEST(Blockworld, TheHandGoesRoundWhatIsOwnedInBothDirections) {
  ItemSet owned{};
  for (const Item item : {kBow, kLog, kArrow}) owned.add(item);
  const Item ring[] = {kHand, kBow, kLog, kArrow, kHand};
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(item_after(owned, ring[i], kNext), ring[i + 1]);
    EXPECT_EQ(item_after(owned, ring[i + 1], kPrevious), ring[i]);
  }
}

TEST(Blockworld, TheViewAndTheCountsOfFixturesAlwaysMatchTheMap) {
  Adventure play(4, 3);
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    play.over() ? play.reset(i) : play.step(play.choose(random));
    State fresh = play.state;
    look_around(fresh, play.game->world());
    ASSERT_THAT(play.state.around, ::testing::ElementsAreArray(fresh.around));
    const Block* map = &play.game->world().changes[play.state.realm][0][0];
    ASSERT_EQ(std::count_if(map, map + kMapSize * kMapSize, is_fixture),
              std::accumulate(fresh.home.fixtures, fresh.home.fixtures + kFixtures, 0));
    ASSERT_FALSE(play.state.crafting && !play.over());
  }
}

TEST(Blockworld, EverySeedHasAllThatTheTasksNeed) {
  for (Seed seed = 0; seed < 300; ++seed) {
    Table<Block, int> counts[kRealms]{};
    for (int i = 0; i < kRealms * kMapSize * kMapSize; ++i) {
      const auto realm = static_cast<Realm>(i % kRealms);
      const Square at = {i / kRealms % kMapSize, i / kRealms / kMapSize};
      if (within_edge(at)) ++counts[realm][terrain(draw(seed, kWorldChance, 0), realm, at)];
    }
    using enum Block;
    for (const Block block : {kTree, kBush, kSand, kWater, kStone, kCoalOre, kIronOre, kGravel}) {
      EXPECT_GE(counts[kOverworld][block], 3) << name_of(block) << ", seed " << seed;
    }
    for (const Block block : {kShaft, kLava, kIronOre, kGoldOre, kDiamondOre}) {
      EXPECT_GE(counts[kCaves][block], 3) << name_of(block) << ", seed " << seed;
    }
  }
}

TEST(Blockworld, AScriptedPlayerFinishesMostSeedsOfEveryVersion) {
  for (int version = 1; version <= kLastVersion; ++version) {
    int finished = 0;
    for (Seed seed = 0; seed < 20; ++seed) {
      Adventure play(version, seed);
      try {
        play.finish_tasks();
        finished += int{play.fact("done") == Literal(1) && play.outcome.broken.empty()};
      } catch (const Setback&) {  // NOLINT(*-empty-catch)
      }
    }
    EXPECT_GE(finished, 15) << "version " << version;
  }
}

TEST(Blockworld, RandomPlayFallsWellShortOfFinishing) {
  for (const Controls controls : {Controls::kKeys, Controls::kCommands}) {
    Play play(kLastVersion, 0, kNoBugs, controls);
    std::mt19937 random(1);
    int most = 0;
    for (Seed seed = 0; seed < 300; ++seed) {
      for (play.reset(seed); !play.over();) play.step(play.choose(random));
      most = std::max<int>(most, play.game->state().tasks_done);
    }
    EXPECT_LE(most, controls == Controls::kKeys ? 2 : 6);
  }
}

TEST(BlockworldUpdates, CoalBurnsLongerFromVersionThree) {
  const auto fuel = [](const State& state) { return state.home.furnace.fuel; };
  EXPECT_EQ(change_in(2, "1 coal, 1 furnace", "place furnace", "burn coal", fuel), 60);
  EXPECT_EQ(change_in(3, "1 coal, 1 furnace", "place furnace", "burn coal", fuel), 80);
}

TEST(BlockworldUpdates, TheOtherNumbersInTheNotesAreThoseOfTheTables) {
  const Rules two = make_rules(2, kNoBugs);
  const Rules three = make_rules(3, kNoBugs);
  const Rules four = make_rules(4, kNoBugs);
  EXPECT_EQ(two.items[kCookedPorkchop].nourishment, 6);
  EXPECT_EQ(three.items[kCookedPorkchop].nourishment, 8);
  EXPECT_EQ(two.blocks[Block::kGravel].finds[0].one_in, 5);
  EXPECT_EQ(three.blocks[Block::kGravel].finds[0].one_in, 2);
  EXPECT_EQ(three.items[kGoldenApple].healing, 10);
  EXPECT_EQ(four.items[kMilkBucket].healing, 4);
  EXPECT_EQ(three.mobs[Mob::kBlaze].health, 20);
  EXPECT_EQ(four.mobs[Mob::kBlaze].health, 16);
  for (const BlockRules& block : two.blocks.rows) {
    EXPECT_LE(block.hardness, 2 * speed_on(two.items[kDiamondPickaxe], block));
  }
}

TEST(BlockworldUpdates, SleepHealsFromVersionThree) {
  for (const int version : {2, 3}) {
    EXPECT_TRUE(on_some_seed(version, kNoBugs, [&](Adventure& play) {
      play.follow("1 bed, 1 stone_sword", "place bed, wait",
                  [&] { return play.state.night && play.state.health < 15; });
      play.act("attack zombie");
      play.act("sleep");
      if (play.outcome.text.find("Slept") == std::string::npos) throw Setback();
      EXPECT_EQ(play.state.health == play.rules.full_health, version == 3);
    }));
  }
}

TEST(BlockworldUpdates, AnUpdateLeavesPlayThatDoesNotTouchItAsItWas) {
  for (Seed seed = 0; seed < 10; ++seed) {
    Play before(1, seed);
    Play after(2, seed);
    for (const std::string& command :
         split("mine tree, craft planks, attack pig, mine sand, wait")) {
      if (!before.outcome.allows(before.vocabulary.actions.intern(command))) continue;
      EXPECT_EQ(before.play(command).outcome.text, after.play(command).outcome.text);
      EXPECT_EQ(before.ticks(), after.ticks());
    }
  }
}

}  // namespace
}  // namespace playprobe::blockworld
