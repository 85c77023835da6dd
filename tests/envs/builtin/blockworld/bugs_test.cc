// Each planted bug really misbehaves, as the answer key says and only when it says so.
#include <gmock/gmock.h>

#include <bit>

#include "tests/envs/builtin/blockworld/adventure.h"

namespace playprobe::blockworld {
namespace {

void set_off(Adventure& play, const PlantedBug<Bug>& planted) {
  const auto struck = [&] { return (play.fired & bit_of(planted.bug)) != 0; };
  try {
    play.follow(planted.needs, planted.commands, struck);
  } catch (const Setback&) {
    if (!struck()) throw;
  }
}

TEST(BlockworldBugs, EachOfTheFifteenComesWithOneUpdateBesideOneOfItsThirtyElements) {
  BugSet listed = kNoBugs;
  for (const auto& planted : kPlantedBugs) {
    listed |= bit_of(planted.bug);
    EXPECT_EQ(make_rules(planted.version - 1, bit_of(planted.bug)).bugs, kNoBugs);
    EXPECT_EQ(make_rules(planted.version, bit_of(planted.bug)).bugs, bit_of(planted.bug));
    EXPECT_TRUE(std::ranges::any_of(kUpdatedElements, [&](const UpdatedElement& element) {
      return element.name == planted.element && element.version == planted.version;
    })) << planted.description;
  }
  EXPECT_EQ(std::popcount(listed), 15);
  EXPECT_EQ(std::size(kUpdatedElements), 30);
  EXPECT_EQ(make_rules(kLastVersion, kAllBugs).bugs, listed);
}

TEST(BlockworldBugs, EachAloneDepartsFromTheCleanVersionOnTheStepWhereItFires) {
  for (const auto& planted : kPlantedBugs) {
    for (int version = planted.version; version <= kLastVersion; ++version) {
      SCOPED_TRACE(::testing::Message() << planted.description << ", version " << version);
      EXPECT_TRUE(on_some_seed(version, bit_of(planted.bug), [&](Adventure& found) {
        set_off(found, planted);
        Trial<Blockworld> buggy(version, found.seed, bit_of(planted.bug));
        Trial<Blockworld> clean(version, found.seed);
        for (const std::string& command : found.commands) {
          ASSERT_TRUE(buggy.looks_like(clean)) << command;
          clean.play(command);
          if (buggy.play(command).game->fired() != kNoBugs) break;
        }
        EXPECT_TRUE(buggy.crash || buggy.outcome.facts != clean.outcome.facts);
        EXPECT_EQ(buggy.showing(), planted.symptom);
        EXPECT_TRUE(!clean.crash && clean.outcome.broken.empty());
      }));
    }
  }
}

TEST(BlockworldBugs, NoneHidesAnother) {
  for (const auto& planted : kPlantedBugs) {
    EXPECT_TRUE(on_some_seed(kLastVersion, kAllBugs, [&](Adventure& play) {
      set_off(play, planted);
    })) << planted.description;
  }
}

TEST(BlockworldBugs, SmeltingSandCrashesVersionOneAlone) {
  for (const int version : {1, 2}) {
    EXPECT_TRUE(on_some_seed(version, kAllBugs, [&](Adventure& play) {
      play.follow("1 sand, 1 coal, 1 furnace", "smelt sand", [] { return true; });
      EXPECT_EQ(
          play.crash.value_or(Fault{}).signature,
          version == 1 ? "index out of range in finish_smelting, envs/blockworld/furnace.h" : "");
    }));
  }
}

}  // namespace
}  // namespace playprobe::blockworld
