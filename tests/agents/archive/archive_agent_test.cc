// What archive search promises its caller, whatever the game.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tests/agents/archive/puzzles.h"

namespace playprobe::testing {
namespace {

// Every step shows a new float, a new string, a new message and a fact with a new name.
struct Endless {
  Seed seed;
  Hash noise = 0;

  static auto actions() { return numbered("stir ", 4); }
  void step(ActionId action, Screen screen) {
    if (action == 0) return;
    noise = mix(noise + seed, action);
    screen.say(Cave::word(noise % 600) + " " + Cave::word((noise >> 20U) % 600));
  }
  void show(Screen screen) const {
    constexpr std::array kOdd{std::numeric_limits<double>::infinity(), -1e300,
                              std::numeric_limits<double>::quiet_NaN()};
    screen.set("float", Value::real(static_cast<double>(noise % 100'000) / 7));
    screen.set("odd", Value::real(kOdd[noise % 3]));
    screen.fact("hash", static_cast<std::int64_t>(noise));
    screen.text("board", std::to_string(noise));
    screen.fact("enemy." + std::to_string(noise % 90'000), 1);
  }
};

// Three of fifty actions are legal at a time, and one of them leads on.
struct Menus {
  Seed seed;
  ActionId page = 0;

  static auto actions() { return numbered("choose ", 50); }
  void step(ActionId action, Screen /*screen*/) {
    if (action < page || action > page + 2) ADD_FAILURE() << "illegal action " << action;
    page = action == page + mix(4, page) % 3 ? page + 1 : 0;
    if (page == 40) Screen::crash("goal");
  }
  void show(Screen screen) const {
    screen.fact("page", page);
    for (ActionId action = page; action < page + 3; ++action) screen.allow(action);
  }
};

// A walk in which one action always crashes.
template <bool Fatal>
struct Brittle {
  Seed seed;
  std::array<int, 2> place{};

  static auto actions() { return numbered("move ", 5); }
  void step(ActionId action, Screen /*screen*/) {
    if (action == 4) Screen::crash("known", Fatal);
    place[action / 2] += action % 2 == 0 ? 1 : -1;
  }
  void show(Screen screen) const {
    screen.fact("x", place[0]);
    screen.fact("y", place[1]);
  }
};

TEST(ArchiveAgent, PlaysTheSameForTheSameSeed) {
  const auto played = [](std::uint64_t seed) {
    Search<Mine> search("archive", seed);
    search.run(5'000);
    return search.played;
  };
  EXPECT_EQ(played(1), played(1));
  EXPECT_NE(played(1), played(2));
}

TEST(ArchiveAgent, PlaysOnAndKeepsNothingIfItIsShownNothing) {
  Search<Mine> search("archive", 0);
  search.observing = false;
  for (int i = 0; i < 100; ++i) {
    const std::uint64_t before = search.driver.steps();
    search.agent->play(search.driver);
    ASSERT_GT(search.driver.steps(), before);
  }
  EXPECT_TRUE(search.held.empty());
  EXPECT_EQ(search.game.snapshots, 0);
}

TEST(ArchiveAgent, GoesOnFromAStateThatAnotherSearchFound) {
  Search<Menus> finder("archive", 0);
  finder.run(100'000);
  ASSERT_TRUE(finder.goal);
  const Route& found = finder.goal.value_or(Route());
  Route almost(found.seed);
  for (std::size_t i = 0; i + 1 < found.actions.size(); ++i) {
    almost.append(found.actions[i], finder.vocabulary.actions);
  }

  Search<Menus> adopter("archive", 1);
  ASSERT_TRUE(adopter.driver.go_to(almost));
  EXPECT_TRUE(adopter.held.contains(almost.key));
  adopter.run(adopter.driver.steps() + 400);
  EXPECT_TRUE(adopter.goal);
}

TEST(ArchiveAgent, KeepsToTheLegalActions) { EXPECT_EQ(successes<Menus>("archive", 30'000), 5); }

TEST(ArchiveAgent, HoldsNoMoreStatesLateThanEarlyThoughFactsNeverRepeat) {
  Search<Endless> search("archive", 0);
  search.run(100'000);
  const std::size_t early = search.held.size();
  search.run(400'000);
  EXPECT_LT(search.held.size(), 3 * early / 2);
  EXPECT_LT(search.held.size(), 16'000);
}

TEST(ArchiveAgent, SeldomRepeatsACrash) {
  Search<Brittle<false>> search("archive", 0);
  search.run(50'000);
  EXPECT_GT(search.crashes, 0);
  EXPECT_LT(search.crashes, 50'000 / 25);  // Blind play would crash on one step in five.
}

TEST(ArchiveAgent, SeldomPlaysAnActionThatKillsTheProcess) {
  Search<Brittle<true>> search("archive", 0);
  search.run(50'000);
  EXPECT_GT(search.crashes, 0);
  EXPECT_LE(search.crashes, 100);
}

TEST(ArchiveAgent, SparesResetsAndSnapshotsWhileItIsFindingThings) {
  Search<Mine> search("archive", 0);
  search.run(3'000);
  EXPECT_EQ(search.game.resets, 1);
  EXPECT_LT(search.game.snapshots, 3'000 / 5);
}

TEST(ArchiveAgent, KeepsSeedsSmall) {
  Search<Mazes> search("archive", 0);
  search.run(20'000);
  EXPECT_GT(search.seeds.size(), 10);
  EXPECT_LT(*std::max_element(search.seeds.begin(), search.seeds.end()), 2'000);
}

}  // namespace
}  // namespace playprobe::testing
