#include "playprobe/agents/baselines/genetic.h"

#include <gmock/gmock.h>

#include "tests/agents/small_game.h"

namespace playprobe::testing {
namespace {

// Pays for each step up a slope, and any other of six actions slides back one.
struct Slope {
  static std::vector<std::string> actions() { return numbered("move", 6); }
  void step(ActionId action, Screen /*screen*/) {
    gain = action == 4 ? 1 : -1;
    if ((height += gain) == 30) Screen::crash("goal");
  }
  void show(Screen screen) const { screen.fact("reward", gain); }

  Seed seed;
  int height = 0;
  int gain = 0;
};

TEST(Genetic, HasThePapersSettingsAsItsDefaults) {
  const GeneticOptions options = read_genetic_options({});
  EXPECT_EQ(std::tuple(options.population, options.length, options.generations),
            std::tuple(50, 100, 150));
}

TEST(Genetic, BreedsASequenceThatRandomPlayNeverMeets) {
  EXPECT_EQ(successes<Slope>("ga", 750'000), 5);
  EXPECT_EQ(successes<Slope>("random", 750'000), 0);
}

TEST(Genetic, StartsAgainOnANewSeedAfterItsLastGeneration) {
  Search<Slope> search(
      "ga", 0, {}, {{{"population", "4"}, {"length", "5"}, {"generations", "3"}, {"elite", "0"}}});
  search.run(2 * 4 * 5 * 3);
  EXPECT_EQ(search.seeds.size(), 2);
}

TEST(Bookmark, LetsAnEpisodeOutlastManyLimits) {
  for (const char* agent : {"random", "ga"}) {
    for (const bool snapshots : {true, false}) {
      Search<Slope> search(agent, 0, {.snapshots = snapshots});
      for (std::uint64_t round = 1; round <= 5; ++round) {
        search.run(search.driver.steps() + (snapshots ? 10 : 10 * round));
        search.driver.go_to(Route(7));  // Others use the game between rounds.
      }
      search.run(search.driver.steps() + (snapshots ? 10 : 60));
      EXPECT_EQ(search.driver.route().actions.size(), 60) << agent;
    }
  }
}

TEST(Genetic, NamesASettingThatIsUnknownOrUnfit) {
  using ::testing::HasSubstr;
  using ::testing::ThrowsMessage;
  EXPECT_THAT(
      [] {
        read_genetic_options({{"size", "4"}});
      },
      ThrowsMessage<Error>(HasSubstr("no setting 'size'; it has population")));
  EXPECT_THAT(
      [] {
        read_genetic_options({{"length", "2.5"}});
      },
      ThrowsMessage<Error>(HasSubstr("length must be a whole number")));
}

}  // namespace
}  // namespace playprobe::testing
