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

  Evaluation(const TrainingGame& training_game, const TrainingOptions& options, const Options& own,
             bool by_parts, std::uint32_t slots);

  const BatchShape& shape() const { return shape_; }
  const Vocabulary& vocabulary() const { return running_.front().vocabulary; }
  const Observation& observation() const { return running_.front().outcome.observation; }

  // Means over episodes, and the totals `steps` and `episodes`. None begins after half the time.
  // Those that the deadline cuts off count as they stand, and their number is
  // `unfinished_episodes`. With several seats the policy plays them all, and `mean_return` is the
  // first's. It then plays each seat as often against random play.
  Metrics sit(const Policy& policy, Seed first, std::uint32_t episodes, Deadline deadline);

 private:
  struct RunningEpisode {
    Vocabulary vocabulary;
    OutcomeRows rows{vocabulary};
    std::unique_ptr<Game> game;
    Outcome outcome;
    bool playing = false;
    std::optional<Seed> next;           // Set to start an episode.
    std::vector<double> earned;         // By seat.
    std::optional<std::uint32_t> seat;  // The only one that the policy plays.
    std::uint32_t steps = 0;
    std::set<std::string> tasks;
  };

  using Mark = std::function<void(const RunningEpisode&)>;
  // Calls `mark` for each episode, and returns how many the deadline cut off.
  std::uint32_t play(const Policy& policy, Seed first, std::uint32_t episodes, Deadline deadline,
                     bool against_random, const Mark& mark);
  Metrics face_random_play(const Policy& policy, Seed first, std::uint32_t episodes,
                           Deadline deadline);
  void move_at_random(const BatchBuffers& buffers, std::size_t row, Hash luck) const;
  void advance(RunningEpisode& running, const BatchBuffers& buffers, std::uint32_t row) const;

  const std::uint32_t max_episode_steps_;
  const std::string own_network_;
  std::deque<RunningEpisode> running_;
  BatchShape shape_;
  Compute compute_;
  BatchPool pool_;
};

}  // namespace playprobe::ppo
