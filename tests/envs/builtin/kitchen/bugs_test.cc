// Each planted bug really misbehaves, as the answer key says and only when it says so.
#include <gmock/gmock.h>

#include <bit>

#include "playprobe/envs/registry.h"
#include "tests/envs/builtin/kitchen/shift.h"

namespace playprobe::kitchen {
namespace {

using ::testing::HasSubstr;

TEST(KitchenBugs, EachOfTheFourteenComesWithOneUpdateBesideOneOfItsElements) {
  BugSet listed = kNoBugs;
  for (const auto& planted : kPlantedBugs) {
    listed |= bit_of(planted.bug);
    EXPECT_EQ(make_rules(planted.version - 1, bit_of(planted.bug)).bugs, kNoBugs);
    EXPECT_EQ(make_rules(planted.version, bit_of(planted.bug)).bugs, bit_of(planted.bug));
    EXPECT_TRUE(std::ranges::any_of(kUpdatedElements, [&](const UpdatedElement& element) {
      return element.name == planted.element && element.version == planted.version;
    })) << planted.description;
  }
  EXPECT_EQ(std::popcount(listed), 14);
  EXPECT_EQ(make_rules(kLastVersion, kAllBugs).bugs, listed);
}

TEST(KitchenBugs, EachAloneDepartsFromTheCleanVersionAtTheLastOfItsCommands) {
  for (const Seed seed : seed_for_each_layout()) {
    for (const auto& planted : kPlantedBugs) {
      for (int version = planted.version; version <= kLastVersion; ++version) {
        SCOPED_TRACE(::testing::Message() << planted.description << ", version " << version);
        Shift buggy(version, seed, bit_of(planted.bug));
        Shift clean(version, seed);
        for (const std::string& command : split(planted.commands)) {
          ASSERT_TRUE(buggy.looks_like(clean) && buggy.game->fired() == kNoBugs) << command;
          buggy.play(command);
          clean.play(command);
        }
        EXPECT_EQ(buggy.game->fired(), bit_of(planted.bug));
        EXPECT_TRUE(buggy.crash || buggy.outcome.facts != clean.outcome.facts);
        EXPECT_EQ(buggy.showing(), planted.symptom);
        EXPECT_TRUE(!clean.crash && clean.outcome.broken.empty());
      }
    }
  }
}

TEST(KitchenBugs, NoneHidesAnother) {
  for (const auto& planted : kPlantedBugs) {
    for (int version = planted.version; version <= kLastVersion; ++version) {
      EXPECT_TRUE(Shift(version, 0, kAllBugs).play(planted.commands).game->fired() &
                  bit_of(planted.bug))
          << planted.description << ", version " << version;
    }
  }
}

TEST(KitchenBugs, RandomPlayDepartsFromTheCleanVersionExactlyWhenOneFires) {
  std::mt19937 random(1);
  for (const auto& planted : kPlantedBugs) {
    Shift buggy(planted.version, 0, bit_of(planted.bug));
    Shift clean(planted.version);
    for (Seed i = 0; i < 20'000; ++i) {
      const ActionId action = clean.choose(random);
      buggy.step(action);
      clean.step(action);
      const bool fired = buggy.game->fired() != kNoBugs;
      ASSERT_NE(buggy.looks_like(clean), fired) << planted.description << "\n"
                                                << clean.outcome.text;
      if (fired || clean.over()) {
        buggy.reset(i);
        clean.reset(i);
      }
    }
  }
}

TEST(KitchenBugs, ACrashReadsLikeARealOneAndLeavesItsTrace) {
  Shift shift(3, 0, kAllBugs);
  const Fault fault = shift.play("take fish, use bin").crash.value_or(Fault{});
  EXPECT_THAT(fault.summary,
              ::testing::MatchesRegex("Index 4 is out of range for 4 entries in "
                                      "record_waste, envs/kitchen/serving.h:[0-9]+"));
  EXPECT_EQ(fault.signature, "index out of range in record_waste, envs/kitchen/serving.h");
  EXPECT_THAT(fault.detail, HasSubstr("use_bin\n  record_waste"));
  EXPECT_EQ(shift.vocabulary.code.stack(shift.outcome.trace.calls.back()).back(), "record_waste");
  shift.reset(0);
  EXPECT_EQ(shift.play("take fish").fact("holding"), Literal("raw fish"));
}

TEST(KitchenBugs, ACrashIsAFlagInTheBatchAndTheInstanceStartsAgain) {
  const auto batch = builtin_batch("kitchen:keys", "3", {.size = 1});
  const BatchBuffers& out = batch->buffers();
  batch->reset(0);
  const Routes routes(make_rules(3, kAllBugs));
  const auto& view = *static_cast<const View*>(out.observations);
  for (const Tile station : {crate_of(kFish), kBin}) {
    while (view.ahead != station) {
      out.actions[0] = routes.towards(station, view);
      batch->step();
    }
    out.actions[0] = kUse;
    batch->step();
  }
  EXPECT_TRUE(out.crashed[0] && out.terminated[0] && !out.truncated[0]);
  batch->step();
  EXPECT_FALSE(out.crashed[0] || out.terminated[0]);
  EXPECT_EQ(out.seeds[0], episode_seed(0, 0, 1));
}

}  // namespace
}  // namespace playprobe::kitchen
