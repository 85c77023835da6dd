// Measures a policy by whole episodes, on seeds that training never plays.
#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "playprobe/agents/core/trainer.h"
#include "playprobe/agents/ppo/actor.h"
#include "playprobe/envs/batch/outcome_rows.h"

namespace playprobe::ppo {

class Evaluation {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // The best of several tries looks better than it is, so its final figure comes from other seeds.
  static constexpr Seed kChoosingSeeds = kFirstUnseenSeed;
  static constexpr Seed kFinalSeeds = kFirstUnseenSeed + (1U << 30U);

  Evaluation(const TrainingGame& training_game, const TrainingOptions& options, Sense sense,
             std::uint32_t slots);

  const BatchShape& shape() const { return shape_; }
  std::vector<std::string> actions() const;
  const Observation& observation() const { return running_.front().outcome.observation; }

  // Means over episodes, and the totals `steps` and `episodes`. None begins after half the time.
  // Those that the deadline cuts off count as they stand, and their number is
  // `unfinished_episodes`.
  Metrics sit(const Policy& policy, Seed first, std::uint32_t episodes, Deadline deadline);

 private:
  struct RunningEpisode {
    Vocabulary vocabulary;
    OutcomeRows rows{vocabulary};
    std::unique_ptr<Game> game;
    Outcome outcome;
    bool playing = false;
    std::optional<Seed> next;  // Set to start an episode.
    double earned = 0;
    std::uint32_t steps = 0;
    std::set<std::string> tasks;
  };

  void advance(RunningEpisode& running, const BatchBuffers& buffers, std::uint32_t row) const;

  const std::uint32_t max_episode_steps_;
  std::deque<RunningEpisode> running_;
  BatchShape shape_;
  Compute compute_;
  BatchPool pool_;
};

}  // namespace playprobe::ppo
