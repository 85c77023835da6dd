// A batch's buffers, and what a step of the batch does to one instance of a built-in game. This is
// the body of the CPU's loop, and compiles as the body of a GPU kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "playprobe/envs/batch/flat_step.h"

namespace playprobe {

// Dense arrays with one row per instance. The caller writes `actions` and reads the rest.
struct BatchBuffers {
  std::uint32_t* actions = nullptr;  // Or a row of them, if actions are chosen part by part.
  void* observations = nullptr;      // Rows of `observation_size`, of the batch's observation type.
  std::uint16_t* reading_counts = nullptr;  // How much of a row is valid, if it holds Readings.
  std::uint8_t* frames = nullptr;           // Rows laid out as in a Frame, if they were asked for.
  std::uint8_t* legal = nullptr;       // Rows of `actions`. Null if every action is always legal.
  float* rewards = nullptr;            // Rows of `seats`.
  std::uint8_t* terminated = nullptr;  // The game ended, or crashed: do not bootstrap.
  std::uint8_t* truncated = nullptr;   // Time ran out. Never together with `terminated`.
  std::uint8_t* crashed = nullptr;
  std::uint32_t* seeds = nullptr;  // That of the present episode, to play it again in a Game.
  Call* calls = nullptr;           // Rows of `max_calls`, valid up to `call_counts`.
  std::uint16_t* call_counts = nullptr;
  std::uint8_t* overflow = nullptr;  // More functions were entered than a row holds.
  // With several seats: whose turn it is, and a row of what each has earned.
  std::uint8_t* movers = nullptr;
  double* returns = nullptr;
  // With `same_step`: whether an episode ended, and if so what it last showed.
  std::uint8_t* ended = nullptr;
  void* final_observations = nullptr;
  std::uint8_t* final_frames = nullptr;
  std::uint32_t* final_seeds = nullptr;
};

// No later episode of a batch has a seed from here up, so a learner can be tested on those.
inline constexpr std::uint32_t kFirstUnseenSeed = 1U << 31U;

// The seed of an instance's episode. It does not depend on threads, devices or the batch's size.
// First episodes count up from the batch's seed, as in Gymnasium's own vector environments.
PLAYPROBE_HD constexpr std::uint32_t episode_seed(std::uint32_t batch_seed, std::uint32_t instance,
                                                  std::uint32_t episode) {
  return episode == 0 ? batch_seed + instance
                      : draw(batch_seed, instance, episode) % kFirstUnseenSeed;
}

PLAYPROBE_HD constexpr std::uint32_t random_action(std::uint32_t seed, std::uint32_t row,
                                                   std::uint32_t actions) {
  return static_cast<std::uint32_t>((std::uint64_t{draw(seed, 0, row)} * actions) >> 32U);
}

// What does not fit in an action stays out of range.
PLAYPROBE_HD constexpr std::uint32_t narrow_action(std::int64_t action) {
  return action == static_cast<std::uint32_t>(action) ? static_cast<std::uint32_t>(action) : ~0U;
}

// How a batch's episodes begin and end.
struct EpisodePlan {
  std::uint32_t seed = 0;
  std::uint32_t max_steps = 0;
  bool stagger = false;  // See BatchOptions.

  // One cut would do, but that the game may end an episode before the cut comes.
  static constexpr std::uint32_t kStaggeredEpisodes = 4;
  PLAYPROBE_HD constexpr std::uint32_t limit(std::uint32_t instance, std::uint32_t episode) const {
    if (!stagger || episode >= kStaggeredEpisodes) return max_steps;
    return draw(~seed, instance, episode) % max_steps + 1;
  }
};

template <class Spec>
struct FlatInstance {
  typename Spec::State state;
  std::uint32_t episodes;  // Begun since the batch was reset.
  // Zero once the episode is over.
  // A second word, where needed, makes the size an odd number of words: see batch/warp.h.
  std::uint32_t steps_left[sizeof(state) % 8 == 0 ? 2 : 1];
};

template <class AnyTracer>
PLAYPROBE_HD void publish(const StepResult& result, const AnyTracer& tracer,
                          const BatchBuffers& buffers, std::size_t row) {
  const bool terminated = result.terminated || result.crashed;
  buffers.rewards[row] = result.crashed ? 0.0F : static_cast<float>(result.tenths) / 10.0F;
  buffers.terminated[row] = terminated;
  buffers.truncated[row] = result.truncated && !terminated;
  buffers.crashed[row] = result.crashed;
  buffers.call_counts[row] = static_cast<std::uint16_t>(tracer.size());
  buffers.overflow[row] = tracer.overflow();
  if (buffers.ended != nullptr) buffers.ended[row] = terminated || result.truncated;
}

template <class Spec>
PLAYPROBE_HD void start_episode(const typename Spec::Rules& rules, FlatInstance<Spec>& instance,
                                typename Spec::World& world, EpisodePlan plan,
                                const BatchBuffers& buffers, std::uint32_t row) {
  instance.steps_left[0] = plan.limit(row, instance.episodes);
  const std::uint32_t seed = episode_seed(plan.seed, row, instance.episodes++);
  Spec::reset(rules, instance.state, world, seed);
  buffers.seeds[row] = seed;
}

// This and `advance` fill in all of a row but its observation and frames.
template <class Spec>
PLAYPROBE_HD void begin_episode(const typename Spec::Rules& rules, FlatInstance<Spec>& instance,
                                typename Spec::World& world, EpisodePlan plan,
                                const BatchBuffers& buffers, std::uint32_t row) {
  publish(StepResult{}, NoTracer(), buffers, row);
  start_episode(rules, instance, world, plan, buffers, row);
}

template <class Spec, class AnyTracer>
PLAYPROBE_HD void advance(const typename Spec::Rules& rules, FlatInstance<Spec>& instance,
                          typename Spec::World& world, EpisodePlan plan,
                          const BatchBuffers& buffers, std::uint32_t row) {
  if (instance.steps_left[0] == 0) {
    publish(StepResult{}, NoTracer(), buffers, row);
  } else {
    Turn<Spec, AnyTracer, NoLog> turn(rules, instance.state, world,
                                      buffers.calls + std::size_t{row} * Spec::kMaxCalls);
    Spec::step(turn, buffers.actions[row]);
    StepResult& result = turn.result;
    result.truncated |= --instance.steps_left[0] == 0;
    if (result.terminated || result.truncated || result.crashed) instance.steps_left[0] = 0;
    publish(result, turn.tracer, buffers, row);
    if (instance.steps_left[0] != 0 || buffers.ended == nullptr) return;
    static_cast<typename Spec::View*>(buffers.final_observations)[row] = instance.state;
    buffers.final_seeds[row] = buffers.seeds[row];
  }
  start_episode(rules, instance, world, plan, buffers, row);
}

}  // namespace playprobe
