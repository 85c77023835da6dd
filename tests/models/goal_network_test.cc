#include "playprobe/models/goals/goal_network.h"

#include <algorithm>
#include <random>

#include "playprobe/models/compute/compute.h"
#include "tests/models/devices.h"

namespace playprobe {
namespace {

using ::testing::FloatNear;
using ::testing::Not;
using ::testing::Pointwise;

constexpr std::uint32_t kRows = 8;  // Of every table.
constexpr std::uint32_t kSide = 12;

GoalShape shape_of(GoalMethod method = GoalMethod::kTransformer, std::uint32_t side = 0) {
  return {method, true, 32, 2, 3, side, side, kRows, kRows, kRows};
}

struct Beat {
  std::int64_t state = 0;
  std::int64_t action = 0;
  std::vector<std::pair<std::int64_t, std::int64_t>> calls;  // Each a function and its depth.
};

void add(const Beat& beat, Moments& moments) {
  moments.goals.push_back(1);
  moments.last_actions.push_back(0);
  moments.feature_starts.push_back(std::ssize(moments.features));
  moments.features.push_back(beat.state);
  moments.amounts.push_back(1);
  for (std::uint32_t i = 0; i < kSide * kSide * 3; ++i) {
    moments.frames.push_back(i / (kSide * 3) == beat.state ? 255 : 0);
  }
  std::int64_t place = 0;
  for (const auto& [function, depth] : beat.calls) {
    moments.calls.stacks.push_back(moments.stack_count);
    moments.calls.functions.push_back(function);
    moments.calls.callers.push_back(0);
    moments.calls.depths.push_back(depth);
    moments.calls.places.push_back(place++);
  }
  moments.stacks.push_back(moments.stack_count++);
}

// The episodes fill one row.
GoalBatch batch_of(const std::vector<std::vector<Beat>>& episodes) {
  GoalBatch batch;
  std::int64_t stretch = 0;
  for (const auto& episode : episodes) {
    std::int64_t to_go = std::ssize(episode);
    for (const Beat& beat : episode) {
      add(beat, batch.moments);
      batch.stretches.push_back(stretch);
      batch.actions.push_back(beat.action);
      batch.steps_to_go.push_back(to_go--);
      batch.told.push_back(0);
    }
    ++stretch;
  }
  batch.row_length = batch.actions.size();
  return batch;
}

std::vector<Beat> any_episode(std::size_t steps, unsigned seed) {
  std::mt19937 random(seed);
  const auto any = [&] { return static_cast<std::int64_t>(random() % kRows); };
  std::vector<Beat> episode(steps);
  for (Beat& beat : episode) beat = {any(), any(), {{any(), 0}, {any(), 1}}};
  return episode;
}

std::vector<float> row(const std::vector<float>& logits, std::ptrdiff_t step) {
  return {logits.begin() + step * kRows, logits.begin() + (step + 1) * kRows};
}

class GoalNetwork : public testing::OnEachDevice {
 protected:
  GoalNetwork() { use_torch_threads(1); }

  static double accuracy_on(const GoalBatch& batch, const GoalShape& shape) {
    GoalLearner learner(shape, {}, GetParam(), 1);
    GoalLosses losses;
    for (int update = 0; update < 120; ++update) losses = learner.update(batch, 3e-3F);
    return losses.accuracy;
  }
};

TEST_P(GoalNetwork, NothingFromAStepOrAfterItReachesItsChoice) {
  GoalLearner learner(shape_of(), {}, GetParam(), 1);
  const std::vector<Beat> episode = any_episode(6, 1);
  std::vector<Beat> other = any_episode(6, 2);
  std::copy_n(episode.begin(), 4, other.begin());
  other[3].action = (episode[3].action + 1) % kRows;
  const auto ours = learner.logits(batch_of({episode}));
  const auto theirs = learner.logits(batch_of({other}));
  for (int step = 0; step < 4; ++step) EXPECT_EQ(row(ours, step), row(theirs, step));
  EXPECT_NE(row(ours, 4), row(theirs, 4));
}

TEST_P(GoalNetwork, StretchesInOneRowDoNotSeeEachOther) {
  GoalLearner learner(shape_of(), {}, GetParam(), 1);
  const auto one = learner.logits(batch_of({any_episode(3, 1), any_episode(1, 3)}));
  const auto other = learner.logits(batch_of({any_episode(3, 2), any_episode(1, 3)}));
  EXPECT_EQ(row(one, 3), row(other, 3));
}

TEST_P(GoalNetwork, PlayingWithTheCacheGivesWhatLearningComputes) {
  for (const GoalShape& shape :
       {shape_of(), shape_of(GoalMethod::kTransformer, kSide), shape_of(GoalMethod::kCloning)}) {
    GoalLearner learner(shape, {}, GetParam(), 1);
    const std::vector<std::vector<Beat>> episodes{any_episode(9, 1), any_episode(9, 2)};
    const auto whole = learner.logits(batch_of(episodes));
    GoalActor actor(shape, learner.state().weights, 3, GetParam());
    const Moments::Rows seats{2, 0};
    for (int pass = 0; pass < 2; ++pass) {
      for (const std::int64_t seat : seats) actor.forget(seat);
      for (int step = 0; step < 9; ++step) {
        Moments moments;
        for (const auto& episode : episodes) add(episode[step], moments);
        const auto logits = actor.logits(moments, seats, 0);
        const float tolerance = on_gpu() ? 5e-3F : 1e-5F;
        EXPECT_THAT(row(logits, 0), Pointwise(FloatNear(tolerance), row(whole, step)));
        EXPECT_THAT(row(logits, 1), Pointwise(FloatNear(tolerance), row(whole, 9 + step)));
      }
    }
  }
}

TEST_P(GoalNetwork, OnlyTheTransformerRemembers) {
  const GoalBatch batch = batch_of({{{1, 0}, {0, 1}}, {{2, 0}, {0, 2}}});
  EXPECT_EQ(accuracy_on(batch, shape_of()), 1);
  EXPECT_EQ(accuracy_on(batch, shape_of(GoalMethod::kCloning)), 0.75);
}

TEST_P(GoalNetwork, StacksOfTheSameFunctionsDifferByOrderAndDepth) {
  const GoalBatch batch = batch_of({{{0, 1, {{1, 0}, {2, 0}}}},
                                    {{0, 2, {{2, 0}, {1, 0}}}},
                                    {{0, 3, {{1, 0}, {2, 1}}}},
                                    {{0, 4, {}}}});
  GoalShape shape = shape_of();
  EXPECT_EQ(accuracy_on(batch, shape), 1);
  shape.stack = false;
  EXPECT_EQ(accuracy_on(batch, shape), 0.25);
}

TEST_P(GoalNetwork, LearnsFromFrames) {
  const GoalBatch batch = batch_of({{{0, 3}}, {{1, 2}}, {{5, 1}}, {{7, 0}}});
  EXPECT_EQ(accuracy_on(batch, shape_of(GoalMethod::kTransformer, kSide)), 1);
}

TEST_P(GoalNetwork, IqlPrefersTheShortWayWhereCloningFollowsTheCrowd) {
  const std::vector<Beat> detour{{0, 1}, {1, 3}, {2, 3}, {3, 3}, {4, 3}};
  const GoalBatch batch = batch_of({detour, detour, {{0, 2}}});
  const auto first_choice = [&](GoalMethod method) {
    GoalLearner learner(shape_of(method), {}, GetParam(), 1);
    for (int update = 0; update < 400; ++update) learner.update(batch, 2e-3F);
    const auto logits = row(learner.logits(batch), 0);
    return std::ranges::max_element(logits) - logits.begin();
  };
  EXPECT_EQ(first_choice(GoalMethod::kCloning), 1);
  EXPECT_EQ(first_choice(GoalMethod::kIql), 2);
}

TEST_P(GoalNetwork, GrowingKeepsWhatWasLearned) {
  const GoalBatch batch = batch_of({any_episode(6, 1)});
  GoalShape shape = shape_of();
  GoalLearner small(shape, {}, GetParam(), 1);
  small.update(batch, 1e-2F);
  const auto before = row(small.logits(batch), 0);
  shape.features = shape.functions = shape.actions = 2 * kRows;
  GoalLearner large(shape, small.state(), GetParam(), 2);
  EXPECT_THAT(row(large.logits(batch), 0), Pointwise(FloatNear(1e-3), before));
  GoalLearner fresh(shape, {}, GetParam(), 2);
  EXPECT_THAT(row(fresh.logits(batch), 0), Not(Pointwise(FloatNear(1e-3), before)));
}

TEST_P(GoalNetwork, TwoThreadsOrAGpuLearnWhatOneThreadDoes) {
  const GoalBatch batch = batch_of({any_episode(8, 1), any_episode(8, 2)});
  const auto last_loss = [&](Device device, std::uint32_t threads) {
    use_torch_threads(threads);
    GoalLearner learner(shape_of(), {}, device, 1);
    for (int update = 0; update < 4; ++update) learner.update(batch, 1e-3F);
    return learner.update(batch, 1e-3F).action;
  };
  EXPECT_NEAR(last_loss(GetParam(), 2), last_loss(Device::kCpu, 1), 0.02);
}

PLAYPROBE_ON_EACH_DEVICE(GoalNetwork);

}  // namespace
}  // namespace playprobe
