// The conformance suite, and its run on every version of every built-in game.
#include "tests/envs/conformance.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>

#include "playprobe/envs/registry.h"

namespace playprobe {
namespace {

constexpr int kSteps = 1200;  // Long enough for a built-in game's episode to end.

// An outcome by names, so that instances with different vocabularies can be compared.
struct Shown {
  std::map<std::string, Literal> facts;
  std::string text;
  std::vector<Call> calls;
  std::vector<ActionId> legal;
  std::vector<std::string> broken;
  std::string crash;

  bool operator==(const Shown&) const = default;
  friend void PrintTo(const Shown& shown, std::ostream* out) {
    for (const auto& [name, value] : shown.facts) *out << name << '=' << to_string(value) << ' ';
    *out << shown.text << ' ' << shown.crash;
  }
};

class Instance {
 public:
  explicit Instance(const Subject& subject) : game(subject.game(vocabulary)) {}

  void reset(Seed seed) {
    crash.clear();
    game->reset(seed, outcome);
  }
  void step(ActionId action) {
    try {
      game->step(action, outcome);
    } catch (const GameCrash& failure) {
      crash = failure.fault().signature;
    }
  }
  void restore(const std::string& snapshot) {
    crash.clear();
    game->restore(snapshot, outcome);
  }
  bool over() const { return !crash.empty() || outcome.over(); }

  ActionId choose(std::mt19937& random) const {
    return outcome.all_legal ? random() % vocabulary.listed_actions
                             : outcome.legal.at(random() % outcome.legal.size());
  }

  std::vector<Call> calls() const {
    std::vector<Call> calls;
    const CodeMap& code = vocabulary.code;
    for (const CallPathId id : outcome.trace.calls) {
      const Function& function = code.functions().at(code.call_paths().at(id).function);
      calls.push_back(make_call(function_key(function.name, function.file),
                                static_cast<std::uint32_t>(code.stack(id).size() - 1)));
    }
    return calls;
  }

  Shown shown() const {
    if (!crash.empty()) return {{}, {}, calls(), {}, {}, crash};
    Shown shown{{}, outcome.text, calls(), outcome.legal, outcome.broken, {}};
    for (const Fact& fact : outcome.facts.all()) {
      shown.facts[vocabulary.facts.all().at(fact.id)] = outcome.facts.literal(fact.id);
    }
    return shown;
  }

  // Plays on at random, in a way that `choices` fixes, and returns all that was shown.
  std::vector<Shown> play(std::uint32_t choices, int steps) {
    std::mt19937 random(choices);
    std::vector<Shown> history;
    for (int i = 0; i < steps && !over(); ++i) {
      step(choose(random));
      history.push_back(shown());
    }
    return history;
  }

  Vocabulary vocabulary;
  std::unique_ptr<Game> game;
  Outcome outcome;
  std::string crash;
};

std::unique_ptr<Batch> make_batch(const Subject& subject, const BatchOptions& options) {
  return subject.batch ? subject.batch(options) : wrap_in_batch(subject.game, options);
}

std::string observation(const Batch& batch, std::size_t row) {
  const std::uint16_t* counts = batch.buffers().reading_counts;
  const std::size_t size = batch.shape().observation_bytes();
  return {static_cast<const char*>(batch.buffers().observations) + row * size,
          counts == nullptr ? size : counts[row] * sizeof(Reading)};
}

std::vector<Call> calls(const Batch& batch, std::size_t row) {
  const Call* first = batch.buffers().calls + row * batch.shape().max_calls;
  return {first, first + batch.buffers().call_counts[row]};
}

// Fills in the batch's actions with legal ones.
void choose_actions(const Batch& batch, std::mt19937& random) {
  const BatchBuffers& buffers = batch.buffers();
  const std::uint32_t actions = batch.shape().actions;
  for (std::size_t row = 0; row < batch.shape().size; ++row) {
    do {
      buffers.actions[row] = random() % actions;
    } while (buffers.legal != nullptr && buffers.legal[row * actions + buffers.actions[row]] == 0);
  }
}

TEST_P(Conformance, TheSeedAndTheActionsFixEverythingWhateverWasPlayedBefore) {
  Instance used(GetParam());
  for (Seed seed = 0; seed < 3; ++seed) {
    used.reset(seed + 100);
    used.play(seed + 100, 50);
    Instance fresh(GetParam());
    used.reset(seed);
    fresh.reset(seed);
    ASSERT_EQ(used.shown(), fresh.shown());
    ASSERT_TRUE(used.play(seed, kSteps) == fresh.play(seed, kSteps)) << "seed " << seed;
  }
}

TEST_P(Conformance, ASnapshotPlaysOnTheSameInAnotherInstance) {
  Instance original(GetParam());
  Instance copy(GetParam());
  for (Seed seed = 0; seed < 10; ++seed) {
    original.reset(seed);
    original.play(seed, static_cast<int>(seed * seed * seed * 2));
    if (!original.crash.empty()) continue;
    const std::optional<std::string> snapshot = original.game->snapshot();
    if (!snapshot) continue;
    copy.reset(seed + 1);
    copy.play(seed, 5);
    copy.restore(*snapshot);

    Shown expected = original.shown();
    expected.text.clear();
    expected.calls.clear();
    ASSERT_EQ(copy.shown(), expected);
    const std::vector<Shown> future = original.play(seed, 100);
    ASSERT_TRUE(copy.play(seed, 100) == future) << "seed " << seed;
    original.restore(*snapshot);
    ASSERT_TRUE(original.play(seed, 100) == future) << "seed " << seed;
  }
}

TEST_P(Conformance, LongRandomPlayIsSoundUnlessBugsWerePlanted) {
  Instance instance(GetParam());
  std::mt19937 random(1);
  Seed seed = 0;
  instance.reset(seed);
  for (int i = 0; i < (GetParam().has_bugs ? 10'000 : 100'000); ++i) {
    if (instance.over()) instance.reset(++seed);
    instance.step(instance.choose(random));
    ASSERT_FALSE(instance.outcome.trace.overflow);
    if (GetParam().has_bugs) continue;
    ASSERT_EQ(instance.crash, "") << "seed " << seed;
    ASSERT_THAT(instance.outcome.broken, ::testing::IsEmpty()) << "seed " << seed;
  }
}

TEST_P(Conformance, LegalActionsAreListedRisingAndNeverRunOut) {
  Instance instance(GetParam());
  ASSERT_GT(instance.vocabulary.listed_actions, 0);
  ASSERT_LE(instance.vocabulary.listed_actions, instance.vocabulary.actions.size());
  std::mt19937 random(2);
  instance.reset(0);
  for (Seed i = 0; i < 5000; ++i) {
    if (instance.over()) instance.reset(i);
    if (const std::vector<ActionId>& legal = instance.outcome.legal; !instance.outcome.all_legal) {
      ASSERT_FALSE(legal.empty());
      ASSERT_EQ(std::adjacent_find(legal.begin(), legal.end(), std::greater_equal()), legal.end());
      ASSERT_LT(legal.back(), instance.vocabulary.listed_actions);
    }
    instance.step(instance.choose(random));
  }
}

TEST_P(Conformance, TasksAreFactsThatStartUndone) {
  Instance instance(GetParam());
  instance.reset(0);
  for (const std::string& task : instance.vocabulary.tasks.all()) {
    const std::optional<FactId> fact = instance.vocabulary.facts.find(task);
    EXPECT_TRUE(fact && !instance.outcome.facts[*fact]) << task;
  }
}

TEST_P(Conformance, EachInstanceOfABatchEqualsASingleGame) {
  constexpr Seed kSeed = 5;
  constexpr std::uint32_t kSize = 3;
  const std::unique_ptr<Batch> batch = make_batch(GetParam(), {.size = kSize});
  const BatchBuffers& out = batch->buffers();
  std::vector<std::unique_ptr<Instance>> singles;
  std::vector<std::uint32_t> episodes(kSize);
  batch->reset(kSeed);
  for (std::uint32_t row = 0; row < kSize; ++row) {
    singles.push_back(std::make_unique<Instance>(GetParam()));
    singles[row]->reset(episode_seed(kSeed, row, 0));
  }

  // The observation may say more than the facts, but never less.
  std::map<std::string, std::map<std::string, Literal>> facts_by_observation;
  std::mt19937 random(3);
  for (int i = 0; i < kSteps; ++i) {
    choose_actions(*batch, random);
    batch->step();
    for (std::uint32_t row = 0; row < kSize; ++row) {
      Instance& single = *singles[row];
      if (single.over()) {
        single.reset(episode_seed(kSeed, row, ++episodes[row]));
        single.outcome.trace.clear();
      } else {
        ASSERT_TRUE(single.outcome.allows(out.actions[row]));
        single.step(out.actions[row]);
      }
      ASSERT_EQ(out.seeds[row], episode_seed(kSeed, row, episodes[row]));
      ASSERT_EQ(calls(*batch, row), single.calls());
      ASSERT_EQ(out.crashed[row], !single.crash.empty());
      const Facts& facts = single.outcome.facts;
      ASSERT_EQ(out.terminated[row], out.crashed[row] || facts[kDone]);
      if (out.crashed[row] != 0) continue;
      ASSERT_EQ(out.truncated[row], facts[kTruncated] && !facts[kDone]);
      ASSERT_FLOAT_EQ(out.rewards[row], static_cast<float>(facts[kReward].number()));

      if (batch->shape().observation_type == ObservationType::kReading) {
        std::vector<Reading> expected;
        read_facts(facts, single.vocabulary.facts, expected);
        ASSERT_EQ(observation(*batch, row), std::string(reinterpret_cast<char*>(expected.data()),
                                                        expected.size() * sizeof(Reading)));
      } else {
        auto named = single.shown().facts;
        for (const char* name : {"reward", "done", "truncated"}) named.erase(name);
        ASSERT_EQ(facts_by_observation.emplace(observation(*batch, row), named).first->second,
                  named);
      }
    }
  }
}

TEST_P(Conformance, ABatchIsTheSameOnAnyNumberOfThreads) {
  constexpr std::uint32_t kSize = 130;
  const std::unique_ptr<Batch> one = make_batch(GetParam(), {.size = kSize, .threads = 1});
  const std::unique_ptr<Batch> three = make_batch(GetParam(), {.size = kSize, .threads = 3});
  const BatchBuffers& a = one->buffers();
  const BatchBuffers& b = three->buffers();
  one->reset(7);
  three->reset(7);
  std::mt19937 random(4);
  const int steps = a.legal == nullptr ? kSteps : kSteps / 4;  // Commands cover more ground.
  for (int i = 0; i < steps; ++i) {
    choose_actions(*one, random);
    std::copy_n(a.actions, kSize, b.actions);
    one->step();
    three->step();
    for (std::uint32_t row = 0; row < kSize; ++row) {
      ASSERT_TRUE(a.rewards[row] == b.rewards[row] && a.seeds[row] == b.seeds[row] &&
                  a.terminated[row] == b.terminated[row] && a.truncated[row] == b.truncated[row] &&
                  calls(*one, row) == calls(*three, row) &&
                  observation(*one, row) == observation(*three, row))
          << "step " << i << ", instance " << row;
    }
  }
}

std::vector<Subject> builtin_subjects() {
  std::vector<Subject> subjects;
  for (const std::string& game : builtin_names()) {
    for (const std::string& number : builtin_versions(game)) {
      for (const std::string& version : {number, number + "-clean"}) {
        std::string name = game;
        name.append("_").append(version);
        std::replace_if(
            name.begin(), name.end(), [](char c) { return c == ':' || c == '-'; }, '_');
        subjects.push_back(
            {name, builtin_game(game, version), version == number,
             [=](const BatchOptions& options) { return builtin_batch(game, version, options); }});
      }
    }
  }
  return subjects;
}

INSTANTIATE_TEST_SUITE_P(Builtin, Conformance, ::testing::ValuesIn(builtin_subjects()),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace playprobe
