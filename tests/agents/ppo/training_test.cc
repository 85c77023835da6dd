// Whole trainings: on small games with known answers, and on kitchen on each device.
#include <unistd.h>

#include "playprobe/agents/ppo/checkpoint.h"
#include "playprobe/agents/ppo/ppo.h"
#include "playprobe/envs/registry.h"
#include "tests/agents/small_game.h"
#include "tests/models/devices.h"

namespace playprobe::ppo {
namespace {

using ::testing::HasSubstr;
using testing::Screen;
using ::testing::ThrowsMessage;

// Twenty doors in a row. The wrong key throws the player out, and nothing pays.
struct Vault {
  static constexpr int kDoors = 20;
  static std::vector<std::string> actions() { return testing::numbered("key", 3); }
  void step(ActionId action, Screen screen) {
    out = action != static_cast<ActionId>(door * door / 2 % 3);
    if (!out && ++door == kDoors) Screen::crash("goal");
    screen.call("door" + std::to_string(door));
  }
  void show(Screen screen) const {
    screen.fact("done", out);
    screen.fact("door", door);
  }

  Seed seed;
  int door = 0;
  bool out = false;
};

// Pays for naming the card that the seed deals. The last action is never legal.
struct Cards {
  static std::vector<std::string> actions() { return testing::numbered("card", 4); }
  void step(ActionId action, Screen /*screen*/) {
    if (action == 3) throw Error("an illegal action was sent");
    reward = poisoned && ++plays > 3000 ? NAN : action == seed % 3 ? 1.0 : 0.0;
    over = true;
  }
  void show(Screen screen) const {
    screen.set("reward", Value::real(reward));
    screen.fact("done", over);
    screen.text("card", std::to_string(seed % 3));
    for (ActionId action = 0; action < 3; ++action) screen.allow(action);
  }

  static inline bool poisoned = false;
  static inline int plays = 0;
  Seed seed;
  double reward = 0;
  bool over = false;
};

template <class Rules>
TrainingGame training_game_of() {
  return {[](Vocabulary& names) { return std::make_unique<testing::SmallGame<Rules>>(names); }};
}

TrainingGame kitchen() {
  return {builtin_game("kitchen:keys", "4-clean"),
          std::bind_front(builtin_batch, "kitchen:keys", "4-clean"), true};
}

struct Course {
  explicit Course(AgentSettings settings, std::uint64_t steps) {
    static int courses = 0;
    options.setup = {
        std::move(settings),
        ::testing::TempDir() + std::to_string(getpid()) + "-" + std::to_string(++courses) + ".ppo",
        "game"};
    options.steps = steps;
  }
  ~Course() { std::filesystem::remove(options.setup.model); }

  TrainingProgress on(const TrainingGame& training_game) const {
    const auto trainer = new_trainer(training_game, options);
    TrainingProgress progress;
    while (progress.ending == TrainingProgress::Ending::kNotYet) progress = trainer->advance();
    return progress;
  }
  Checkpoint checkpoint() const { return load_checkpoint(options.setup); }

  TrainingOptions options;
};

TEST(Ppo, LearnsFromTextFactsWithinTheLegalActions) {
  const TrainingProgress progress =
      Course({{"curiosity", "none"}}, 30'000).on(training_game_of<Cards>());
  EXPECT_GT(progress.result.at("mean_return"), 0.9);
}

TEST(Ppo, OpensWithEachKindOfCuriosityAVaultThatItCannotWithout) {
  register_ppo();
  const auto opens = [](const char* curiosity) {
    testing::Search<Vault> search(
        "ppo", 1, {}, {{{"curiosity", curiosity}, {"rollout", "512"}, {"hidden", "32"}}});
    search.run(60'000);
    return search.goal.has_value();
  };
  EXPECT_FALSE(opens("none"));
  for (const char* kind : {"count", "rnd", "icm"}) EXPECT_TRUE(opens(kind)) << kind;
}

TEST(Ppo, StopsAfterSevenEvaluationsWithoutProgress) {
  const Course run(
      {{"learning_rate", "0"}, {"curiosity", "none"}, {"hidden", "8"}, {"patience", "7"}},
      20 * 4096);
  const TrainingProgress progress = run.on(training_game_of<Cards>());
  EXPECT_EQ(progress.ending, TrainingProgress::Ending::kNoProgress);
  EXPECT_NEAR(static_cast<double>(progress.steps), 8 * 4096, 8 * 2048);
}

TEST(Ppo, RepeatsExactlyFromTheSameSeedAndNotFromAnother) {
  for (const char* observe : {"state", "facts", "frames"}) {
    const auto weights = [&](std::uint64_t seed) {
      Course run({{"observe", observe},
                  {"curiosity", "count,rnd,icm"},
                  {"instances", "64"},
                  {"episodes", "2"}},
                 5000);
      run.options.seed = seed;
      run.options.threads = 2;
      run.options.max_episode_steps = 50;
      run.on(kitchen());
      return run.checkpoint().latest.policy.network.trunk;
    };
    const NetworkState first = weights(1);
    EXPECT_GT(first.steps, 0);
    EXPECT_TRUE(first == weights(1)) << observe;
    EXPECT_FALSE(first == weights(2)) << observe;
  }
}

TEST(Ppo, ResumesWithWhatItHadLearned) {
  Course run({{"hidden", "16"}}, 30'000);
  const double before = run.on(training_game_of<Cards>()).result.at("mean_return");
  const std::uint64_t updates = run.checkpoint().latest.policy.network.trunk.steps;
  run.options.setup.settings = {};
  run.options.steps = 2048;
  const TrainingProgress progress = run.on(training_game_of<Cards>());
  EXPECT_EQ(progress.steps, 32'048);
  EXPECT_GE(progress.result.at("mean_return"), before - 0.1);
  EXPECT_EQ(run.checkpoint().latest.policy.network.trunk.steps, updates + 32);
}

TEST(Ppo, StopsAtNaNAndKeepsTheLastGoodCheckpoint) {
  Cards::poisoned = true;
  const Course run({}, 30'000);
  EXPECT_THAT([&] { run.on(training_game_of<Cards>()); }, ThrowsMessage<Error>(HasSubstr("NaN")));
  Cards::poisoned = false;
  EXPECT_EQ(run.checkpoint().steps, 4096);
  EXPECT_GT(run.on(training_game_of<Cards>()).result.at("mean_return"), 0.8);
}

TEST(Ppo, RefusesAModelOfAnotherGameOrShape) {
  Course run({}, 100);
  run.on(training_game_of<Cards>());
  const auto refused = [&](const TrainingGame& training_game, const char* reason) {
    EXPECT_THAT([&] { run.on(training_game); }, ThrowsMessage<Error>(HasSubstr(reason)));
  };
  refused(training_game_of<Vault>(), "it has 'card0', and this version of the game has 'key0'");
  run.options.setup.settings = {{"hidden", "7"}};
  refused(training_game_of<Cards>(), "another shape than hidden=7");
  run.options.setup.game = "chess";
  refused(training_game_of<Cards>(), "trained on game, not on chess");
  std::filesystem::resize_file(run.options.setup.model, 900);
  refused(training_game_of<Cards>(), "cut short");
}

class Training : public testing::OnEachDevice {};
PLAYPROBE_ON_EACH_DEVICE(Training);

TEST_P(Training, BeatsRandomPlayInTheKitchen) {
  Course run({{"instances", "512"},
              {"minibatch", "1024"},
              {"hidden", "64"},
              {"curiosity", "count"},
              {"curiosity_weight", "0.2"},
              {"episodes", "32"},
              {"learning_rate", "0.003"}},
             1'500'000);
  run.options.device = GetParam();
  EXPECT_GT(run.on(kitchen()).result.at("mean_return"), 0);  // Random play gets about -95.
}

TEST_P(Training, RepeatsExactlyFromItsSeed) {
  const auto weights = [&](std::uint64_t seed) {
    Course run({{"curiosity", "count,rnd,icm"}, {"episodes", "2"}}, 40'000);
    run.options.seed = seed;
    run.options.device = GetParam();
    run.options.max_episode_steps = 50;
    run.on(kitchen());
    return run.checkpoint().latest.policy.network.trunk;
  };
  const NetworkState first = weights(1);
  EXPECT_GT(first.steps, 0);
  EXPECT_TRUE(first == weights(1));
  EXPECT_FALSE(first == weights(2));
}

TEST(Ppo, GrowsItsRolloutsOnAGpuOnlyAsFarAsTheBudgetBears) {
  const auto instances = [](Pace pace, std::optional<std::uint64_t> budget) {
    return read_options({}, pace, budget).instances;
  };
  EXPECT_EQ(instances(Pace::kGpu, 100'000), instances(Pace::kCheap, 100'000));
  EXPECT_GT(instances(Pace::kGpu, 30'000'000), instances(Pace::kCheap, 30'000'000));
  EXPECT_GT(instances(Pace::kGpu, {}), instances(Pace::kGpu, 30'000'000));
  EXPECT_EQ(instances(Pace::kGpu, {}), instances(Pace::kGpu, 1'000'000'000'000));
  EXPECT_EQ(read_options({{"instances", "9999"}}, Pace::kGpu, 100).instances, 9999);
}

// The first rollout is played by the same weights and random numbers on any device.
TEST_P(Training, MakesItsFirstUpdateAsTheCpuDoes) {
  for (const auto& [observe, memory] : {std::pair("state", "0"), {"frames", "0"}, {"state", "8"}}) {
    const AgentSettings settings{{"observe", observe},
                                 {"memory", memory},
                                 {"instances", "100"},
                                 {"minibatch", "800"},
                                 {"curiosity", "count,rnd,icm"}};
    const auto metrics = [&](Device device, std::uint32_t threads) {
      const Options options = read_options(settings, Pace::kCheap);
      const auto batch = kitchen().make_batch({.size = 100,
                                               .max_episode_steps = 20,
                                               .frames = options.sense() == Sense::kFrames,
                                               .device = device});
      Compute compute(device, threads);
      Learner learner(compute, options, batch->shape(), {new_policy(options, batch->shape(), 1)},
                      2);
      batch->reset(3);
      while (!learner.act(batch->buffers())) batch->step();
      return learner.take_metrics();
    };
    const Metrics expected = metrics(Device::kCpu, 1);
    const Metrics found = metrics(GetParam(), 2);
    EXPECT_EQ(found.at("episode/length"), 20);
    for (const auto& [name, value] : expected) {
      EXPECT_NEAR(found.at(name), value, 0.05 * std::abs(value) + 0.005) << name << " " << observe;
    }
  }
}

}  // namespace
}  // namespace playprobe::ppo
