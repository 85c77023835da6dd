// How well archive search finds what is hidden, against random play on the same budget.
#include <gtest/gtest.h>

#include "tests/agents/archive/puzzles.h"

namespace playprobe::testing {
namespace {

template <class Rules>
void expect_only_search_succeeds(std::uint64_t steps, const DriverOptions& options = {}) {
  EXPECT_GE(successes<Rules>("archive", steps, options), 4);
  EXPECT_LE(successes<Rules>("random", steps, options), 1);
}

TEST(SearchQuality, OpensALockThatShowsOnlyInLines) { expect_only_search_succeeds<Lock>(6'000); }

TEST(SearchQuality, OpensTheLockWithoutSnapshots) {
  expect_only_search_succeeds<Lock>(20'000, {.snapshots = false});
}

TEST(SearchQuality, PushesACounterPast255) { expect_only_search_succeeds<Overflow>(120'000); }

TEST(SearchQuality, FillsABoardWithOneMark) { expect_only_search_succeeds<Board>(30'000); }

TEST(SearchQuality, PlaysOneActionFiftyTimesRunning) {
  expect_only_search_succeeds<Mashing>(200'000);
}

TEST(SearchQuality, FindsTwoValuesThatMatterOnlyTogether) {
  expect_only_search_succeeds<Dials>(150'000);
}

TEST(SearchQuality, DoesNotLetRichStatesStarvePoorOnes) {
  expect_only_search_succeeds<Pauper>(60'000);
}

TEST(SearchQuality, SearchesManySeedsInDepthThoughTheirFactsAreAlike) {
  expect_only_search_succeeds<Mazes>(200'000);
}

TEST(SearchQuality, GetsThroughThousandsOfSeedsWhenEpisodesAreShort) {
  EXPECT_GE(successes<Deal>("archive", 30'000), 4);
}

TEST(SearchQuality, FindsOneCommandInNinetyThousandSixRoomsIn) {
  expect_only_search_succeeds<Cave>(30'000);
}

TEST(SearchQuality, TriesAFavouriteActionWhereverItComes) {
  EXPECT_LE(successes<Spell>("archive", 30'000), 1);
  EXPECT_GE(successes<Spell>("archive", 30'000, {}, {.facts = {}, .actions = {Spell::kSpell}}), 4);
}

TEST(SearchQuality, ClimbsATechTreeWithoutStarving) { expect_only_search_succeeds<Mine>(250'000); }

}  // namespace
}  // namespace playprobe::testing
