// Kitchen without its bugs: tasks, rewards, commands and what it shows.
#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <set>

#include "tests/envs/builtin/kitchen/shift.h"

namespace playprobe::kitchen {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// In version 1 the knife can lose an onion, and the chef must then try again.
void chop_onion(Shift& shift) {
  while (shift.play("take onion, chop onion").fact("holding") != Literal("chopped onion")) {
  }
}

void make(Shift& shift, const std::string& task) {
  static const std::map<std::string, std::string> kWays = {
      {"served.salad",
       "take tomato, chop tomato, plate tomato, take lettuce, chop lettuce, plate lettuce, "
       "serve salad"},
      {"served.salsa", "plate onion, take tomato, chop tomato, plate tomato, serve salsa"},
      {"served.tomato_soup",
       "take tomato, chop tomato, cook tomato, take plate, serve tomato soup"},
      {"served.onion_soup", "cook onion, plate onion, serve onion soup"},
      {"served.steak", "take meat, cook meat, plate meat, serve steak"},
      {"served.sashimi",
       "take fish, chop fish, plate fish, take lettuce, chop lettuce, plate lettuce, serve "
       "sashimi"},
      {"served.burger",
       "take bun, plate bun, take meat, cook meat, plate meat, take lettuce, chop lettuce, "
       "plate lettuce, serve burger"}};
  if (kWays.at(task).find("onion") != std::string::npos) chop_onion(shift);
  shift.play(kWays.at(task));
}

TEST(Kitchen, PlayReachesExactlyTheFunctionsListedForEachVersion) {
  for (int version = 1; version <= kLastVersion; ++version) {
    Shift shift(version);
    for (const std::string& task : shift.vocabulary.tasks.all()) make(shift, task);
    shift.wander(100'000);
    EXPECT_THAT(shift.functions(),
                ::testing::ContainerEq(reachable_in(version, kReachableFunctions)))
        << "version " << version;
  }
}

TEST(Kitchen, EveryTaskCanBeDoneInOneShiftInEveryVersionAndLayout) {
  for (int version = 1; version <= kLastVersion; ++version) {
    for (const Seed seed : seed_for_each_layout()) {
      Shift shift(version, seed);
      EXPECT_EQ(shift.vocabulary.tasks.size(), 3 + version);
      for (const std::string& task : shift.vocabulary.tasks.all()) {
        EXPECT_EQ(shift.fact(task), Literal(0));
        make(shift, task);
        EXPECT_EQ(shift.fact(task), Literal(1)) << "version " << version << ", seed " << seed;
      }
      EXPECT_EQ(shift.fact("done"), Literal(int{version == kLastVersion}));
      EXPECT_EQ(shift.fact("truncated"), Literal(0));
    }
  }
}

TEST(Kitchen, ThePlantedBugsLeaveAWayToEveryTask) {
  Shift shift(kLastVersion, 0, kAllBugs);
  for (const std::string& task : shift.vocabulary.tasks.all()) make(shift, task);
  EXPECT_EQ(shift.fact("done"), Literal(1));
}

TEST(Kitchen, PaysForProcessingAndDishesAndChargesForWrongOnes) {
  Shift shift(4);
  EXPECT_DOUBLE_EQ(shift.play("wait").reward(), -1);
  EXPECT_EQ(shift.earnings("take tomato"), 0);
  EXPECT_EQ(shift.earnings("chop tomato"), 10);
  EXPECT_EQ(shift.earnings("cook tomato"), 10);
  EXPECT_EQ(shift.play("plate tomato").earnings("serve tomato soup"), 200);
  EXPECT_EQ(shift.play("take bun, plate bun").earnings("serve leftovers"), -5);
  EXPECT_EQ(shift.fact("rack.plates"), Literal(3));
}

TEST(Kitchen, EachDishIsOrderedOnce) {
  Shift shift(4);
  make(shift, "served.steak");
  EXPECT_EQ(shift.play("take meat, cook meat, plate meat").fact("ready.steak"), Literal(1));
  EXPECT_EQ(shift.earnings("serve steak"), -5);
  EXPECT_THAT(shift.outcome.text, HasSubstr("already served"));
}

TEST(Kitchen, RefusesWorkThatAnIngredientIsNotFitFor) {
  EXPECT_THAT(Shift(4).play("take meat, chop meat").outcome.text, HasSubstr("cannot be chopped"));
  EXPECT_THAT(Shift(4).play("take onion, cook onion").outcome.text, HasSubstr("cannot be cooked"));
  Shift shift(4);
  EXPECT_THAT(shift.play("take fish, plate fish").outcome.text, HasSubstr("not prepared"));
  EXPECT_EQ(shift.fact("holding"), Literal("raw fish"));
}

TEST(Kitchen, TheShiftIsTruncatedAfterAThousandKeyPressesEvenInsideACommand) {
  Shift shift(1);
  shift.play("take tomato");
  while (!shift.over()) shift.play("wait");
  EXPECT_EQ(shift.ticks(), 1000);
  EXPECT_EQ(shift.fact("truncated"), Literal(1));
  EXPECT_EQ(shift.fact("done"), Literal(0));
}

TEST(Kitchen, EveryLayoutHasEachStationOnceAndNoFloorAtItsEdge) {
  for (const Layout& layout : make_rules(kLastVersion, kNoBugs).layouts) {
    std::multiset<Tile> tiles;
    for (int y = 0; y < kGridSize; ++y) {
      for (int x = 0; x < kGridSize; ++x) {
        const bool edge = x % (kGridSize - 1) == 0 || y % (kGridSize - 1) == 0;
        EXPECT_LE(layout.tiles[y][x], edge ? kWall : kFloor);
        tiles.insert(layout.tiles[y][x]);
      }
    }
    for (int tile = 0; tile < kStations; ++tile) EXPECT_EQ(tiles.count(static_cast<Tile>(tile)), 1);
  }
}

// Plays commands on a game that is played by keys.
struct Typist : Keyboard<State> {
  explicit Typist(Shift& by_keys) : shift(by_keys) {}
  const State& state() const override { return shift.game->state(); }
  const NoWorld& world() const override { return nowhere; }
  bool press(std::uint32_t key) override {
    if (shift.over()) return false;
    shift.step(key);
    reward += shift.reward();
    for (const std::string& line : split(shift.outcome.text, "\n")) log.push_back(line);
    for (const CallPathId path : shift.outcome.trace.calls) {
      stacks.push_back(shift.vocabulary.code.stack(path));
    }
    return !shift.over();
  }

  Shift& shift;
  double reward = 0;
  std::vector<std::string> log;
  std::vector<std::vector<std::string>> stacks;
};

TEST(Kitchen, ACommandIsItsKeyPressesTogether) {
  const Rules rules = make_rules(4, kNoBugs);
  const Commands commands(rules);
  std::mt19937 random(1);
  for (const Seed seed : seed_for_each_layout()) {
    Shift by_commands(4, seed);
    Shift by_keys(4, seed, kNoBugs, Controls::kKeys);
    while (!by_commands.over()) {
      const ActionId command = by_commands.choose(random);
      by_commands.step(command);
      Typist typist(by_keys);
      commands.perform(command, typist);

      ASSERT_EQ(by_commands.ticks(), by_keys.ticks());
      ASSERT_NEAR(by_commands.reward(), typist.reward, 1e-9);
      ASSERT_EQ(split(by_commands.outcome.text, "\n"), typist.log);
      ASSERT_EQ(by_commands.outcome.trace.calls.size(), typist.stacks.size());
      for (std::size_t i = 0; i < typist.stacks.size(); ++i) {
        ASSERT_EQ(by_commands.vocabulary.code.stack(by_commands.outcome.trace.calls[i]),
                  typist.stacks[i]);
      }
    }
  }
}

// The fewest presses that bring the chef to face a station, by trying every key in turn.
int fewest_presses(const Rules& rules, const State& start, Tile station) {
  std::vector<State> queue = {start};
  std::set<std::array<int, 3>> seen;
  for (std::size_t next = 0; queue.at(next).ahead != station; ++next) {
    for (const Key key : {kUp, kDown, kLeft, kRight}) {
      State state = queue[next];
      Turn<Kitchen, NoTracer, NoLog> turn(rules, state, nowhere, nullptr);
      Kitchen::step(turn, key);
      if (seen.insert({state.x, state.y, state.facing}).second) queue.push_back(state);
    }
  }
  return std::find_if(queue.begin(), queue.end(),
                      [&](const State& state) { return state.ahead == station; })
      ->ticks;
}

TEST(Kitchen, CommandsWalkTheShortestWay) {
  const Rules rules = make_rules(4, kNoBugs);
  const Routes routes(rules);
  for (Seed seed = 0; seed < 100; ++seed) {
    for (int number = 0; number < kStations; ++number) {
      const auto station = static_cast<Tile>(number);
      State state;
      Kitchen::reset(rules, state, nowhere, seed);
      const int fewest = fewest_presses(rules, state, station);
      while (state.ahead != station && state.ticks < 100) {
        Turn<Kitchen, NoTracer, NoLog> turn(rules, state, nowhere, nullptr);
        Kitchen::step(turn, routes.towards(station, state));
      }
      ASSERT_EQ(state.ticks, fewest) << "seed " << seed << ", " << kTileNames[station];
    }
  }
}

TEST(Kitchen, ATraceHasTheCallStacksOfAKeyPress) {
  Shift shift(1);
  const std::vector<CallPathId>& calls = shift.play("take tomato").outcome.trace.calls;
  EXPECT_THAT(shift.vocabulary.code.stack(calls.at(calls.size() - 2)),
              ElementsAre("press_key", "interact", "use_crate", "collect", "pick_up"));
}

TEST(Kitchen, EveryTracedFunctionCanBeReachedWithoutABug) {
  std::set<std::string> unreached;
  for (const Function& function : scoped_functions("envs/kitchen/"))
    unreached.insert(function.name);
  EXPECT_GE(unreached.size(), 30);
  std::mt19937 random(2);
  for (const int version : {1, 4}) {
    Shift shift(version);
    for (const std::string& task : shift.vocabulary.tasks.all()) make(shift, task);
    for (Seed i = 0; i < 20'000; ++i) {
      if (shift.over()) shift.reset(i);
      shift.step(shift.choose(random));
    }
    for (const Function& function : shift.vocabulary.code.functions())
      unreached.erase(function.name);
  }
  EXPECT_THAT(unreached, ::testing::IsEmpty());
}

TEST(Kitchen, EveryLogLineHasOneOfTheDocumentedForms) {
  const std::regex forms(
      "Took .+ from .+|Put .+ on .+|Swapped .+ for .+ at .+|Plated .+ at .+, making .+|"
      "Cut .+ with knife at .+|(Chopped|Cooked|Burnt) .+ into .+ at .+|Threw .+ in bin|"
      "Served .+ as .+ at serving window|(Lost|Rejected) .+ at .+: .+|Cannot use .+: .+");
  std::set<std::string> lines;
  std::mt19937 random(3);
  Shift shift(4);
  for (Seed i = 0; i < 20'000; ++i) {
    if (shift.over()) shift.reset(i);
    shift.step(shift.choose(random));
    for (const std::string& line : split(shift.outcome.text, "\n")) lines.insert(line);
  }
  EXPECT_GT(lines.size(), 100);
  for (const std::string& line : lines) EXPECT_TRUE(std::regex_match(line, forms)) << line;
}

}  // namespace
}  // namespace playprobe::kitchen
