// What the conformance suite leaves to be said of batches: wrapping, bad input and the threads.
#include "playprobe/envs/batch/batch.h"

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <numeric>
#include <set>
#include <thread>

#include "playprobe/envs/batch/thread_pool.h"
#include "playprobe/envs/registry.h"
#include "tests/envs/conformance.h"

namespace playprobe {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

enum : std::uint8_t { kClimb, kDescend, kRest, kJump };

// Climb three rungs to win. Jumping off crashes, and there is no going down from the ground.
class Ladder final : public Game {
 public:
  explicit Ladder(Vocabulary& vocabulary) : vocabulary_(vocabulary) {
    for (const char* name : {"climb", "descend", "rest", "jump"}) vocabulary.actions.intern(name);
    vocabulary.listed_actions = 4;
  }
  void reset(Seed /*seed*/, Outcome& outcome) override { restore("0", outcome); }
  void step(ActionId action, Outcome& outcome) override {
    restore(std::to_string(rung_ + int{action == kClimb} - int{action == kDescend}), outcome);
    CodeMap& code = vocabulary_.code;
    const CallPathId outer = code.intern_call_path(kNoCaller, code.intern_function("step", "l.cc"));
    outcome.trace.add_call(outer);
    outcome.trace.add_call(
        code.intern_call_path(outer, code.intern_function(vocabulary_.actions[action], "l.cc")));
    if (action == kJump) throw GameCrash({FaultKind::kCrash, "fell", "fell", "", false});
  }
  std::optional<std::string> snapshot() override { return std::to_string(rung_); }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    rung_ = snapshot[0] - '0';
    outcome = {};
    outcome.facts.set(kReward, Value::integer(rung_ == 3 ? 5 : 0));
    outcome.facts.set(kDone, Value::integer(rung_ == 3));
    outcome.facts.set(vocabulary_.facts.intern("rung"), Value::integer(rung_));
    outcome.all_legal = rung_ > 0;
    if (rung_ == 0) outcome.legal = {kClimb, kRest};
  }

 private:
  Vocabulary& vocabulary_;
  int rung_ = 0;
};

std::unique_ptr<Game> make_ladder(Vocabulary& vocabulary) {
  return std::make_unique<Ladder>(vocabulary);
}

INSTANTIATE_TEST_SUITE_P(Ladder, Conformance,
                         ::testing::Values(Subject{"ladder", make_ladder, /*has_bugs=*/true}),
                         ::testing::PrintToStringParamName());

std::unique_ptr<Batch> one_ladder(BatchOptions options = {}) {
  options.size = 1;
  auto batch = wrap_in_batch(make_ladder, options);
  batch->reset(0);
  return batch;
}

void play(Batch& batch, std::initializer_list<ActionId> actions) {
  for (const ActionId action : actions) {
    std::fill_n(batch.buffers().actions, batch.shape().size, action);
    batch.step();
  }
}

std::uint32_t rung(const Batch& batch) {
  const auto* readings = static_cast<const Reading*>(batch.buffers().observations);
  return batch.buffers().reading_counts[0] == 0 ? 0 : readings[0].code;
}

TEST(Batch, ShowsTheLastObservationAndResetsOnTheNextStep) {
  const auto batch = one_ladder();
  const BatchBuffers& out = batch->buffers();
  play(*batch, {kClimb, kClimb, kClimb});
  EXPECT_TRUE(out.terminated[0] && !out.truncated[0]);
  EXPECT_EQ(out.rewards[0], 5);
  EXPECT_EQ(rung(*batch), 3);
  play(*batch, {kJump});
  EXPECT_FALSE(out.terminated[0] || out.crashed[0]);
  EXPECT_EQ(out.rewards[0], 0);
  EXPECT_EQ(rung(*batch), 0);
}

TEST(Batch, TruncatesAnEpisodeThatGoesOnTooLong) {
  const auto batch = one_ladder({.max_episode_steps = 2});
  play(*batch, {kRest});
  EXPECT_FALSE(batch->buffers().truncated[0]);
  play(*batch, {kRest});
  EXPECT_TRUE(batch->buffers().truncated[0] && !batch->buffers().terminated[0]);
}

TEST(Batch, StaggersItsFirstEpisodesAndNoLaterOnes) {
  for (const char* game : {"kitchen:keys", "kitchen"}) {
    const auto batch =
        builtin_batch(game, "1-clean", {.size = 64, .max_episode_steps = 8, .stagger = true});
    batch->reset(0);
    std::vector<int> ends;
    for (Seed step = 0; step < 54; ++step) {
      batch->draw_actions(step);
      batch->step();
      ends.push_back(std::reduce(batch->buffers().truncated, batch->buffers().truncated + 64, 0));
    }
    EXPECT_LT(std::ranges::max(ends), 32);
    EXPECT_GT(std::reduce(ends.begin(), ends.begin() + 18), 64 * 5 / 2);  // Not just the first.
    EXPECT_EQ(std::reduce(ends.end() - 9, ends.end()), 64);
  }
}

TEST(Batch, FlagsACrashAndNamesTheFunctionsThatLedToIt) {
  const auto batch = one_ladder();
  const BatchBuffers& out = batch->buffers();
  play(*batch, {kClimb, kJump});
  EXPECT_TRUE(out.crashed[0] && out.terminated[0]);
  ASSERT_EQ(out.call_counts[0], 2);
  EXPECT_EQ(batch->function(key_of(out.calls[1])), (Function{"jump", "l.cc"}));
  EXPECT_EQ(depth_of(out.calls[1]), 1);
}

TEST(Batch, RefusesABadActionBeforeAnyInstanceMoves) {
  const auto batch = wrap_in_batch(make_ladder, {.size = 2});
  batch->reset(0);
  batch->buffers().actions[0] = kClimb;
  batch->buffers().actions[1] = kDescend;
  EXPECT_THAT([&] { batch->step(); }, ThrowsMessage<Error>(HasSubstr("instance 1")));
  batch->buffers().actions[1] = 4;
  EXPECT_THAT([&] { batch->step(); }, ThrowsMessage<Error>(HasSubstr("from 0 to 3")));
  play(*batch, {kClimb});
  EXPECT_EQ(rung(*batch), 1);
}

TEST(Batch, RefusesImpossibleOptionsAndAStepBeforeAReset) {
  EXPECT_THROW(builtin_batch("kitchen:keys", "1", {.size = 0}), Error);
  EXPECT_THROW(builtin_batch("kitchen:keys", "1", {.size = 1U << 30U}), Error);
  EXPECT_THROW(builtin_batch("kitchen:keys", "1", {.threads = 0}), Error);
  EXPECT_THROW(wrap_in_batch(make_ladder, {.frames = true}), Error);
  EXPECT_THAT([] { builtin_batch("kitchen:keys", "1")->step(); },
              ThrowsMessage<Error>(HasSubstr("reset it first")));
}

TEST(Batch, PlaysTheSameWithoutTracing) {
  for (const char* game : {"kitchen:keys", "kitchen"}) {
    const auto traced = builtin_batch(game, "1", {.size = 1});
    const auto untraced = builtin_batch(game, "1", {.size = 1, .tracing = false});
    for (Batch* batch : {traced.get(), untraced.get()}) {
      batch->reset(3);
      play(*batch, {0});
    }
    EXPECT_GT(traced->buffers().call_counts[0], 0);
    EXPECT_EQ(untraced->buffers().call_counts[0], 0);
    EXPECT_EQ(traced->buffers().rewards[0], untraced->buffers().rewards[0]);
  }
}

TEST(Batch, GivesEveryEpisodeOfEveryInstanceItsOwnSeed) {
  std::set<Seed> seeds;
  for (std::uint32_t i = 0; i < 1000; ++i)
    seeds.insert(episode_seed(i / 100 * 10, i / 10 % 10, i % 10));
  EXPECT_EQ(seeds.size(), 1000);
}

TEST(BatchPool, DoesEveryPartOnceInEveryRound) {
  BatchPool pool(/*threads=*/4, /*parts=*/11);
  std::vector<int> done(11);
  for (int round = 1; round <= 5000; ++round) {
    pool.run([&](std::uint32_t part) { ++done[part]; });
    ASSERT_EQ(done, std::vector<int>(11, round));
  }
}

TEST(BatchPool, WakesItsThreadsToWorkSideBySide) {
  BatchPool pool(/*threads=*/3, /*parts=*/3);
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  std::atomic<int> begun = 0;
  std::atomic<int> met = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  pool.run([&](std::uint32_t /*part*/) {
    ++begun;
    while (begun < 3 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    if (begun == 3) ++met;
  });
  EXPECT_EQ(met, 3);
}

TEST(BatchPool, HandsTheFirstFailureToTheCallerAndCarriesOn) {
  BatchPool pool(/*threads=*/3, /*parts=*/3);
  const auto fail = [](std::uint32_t part) {
    if (part > 0) throw Error("part " + std::to_string(part));
  };
  EXPECT_THAT([&] { pool.run(fail); }, ThrowsMessage<Error>(HasSubstr("part 1")));
  EXPECT_NO_THROW(pool.run([](std::uint32_t /*part*/) {}));
}

}  // namespace
}  // namespace playprobe
