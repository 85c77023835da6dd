// PPO itself (Schulman et al. 2017), one step at a time, on either device. Whoever plays the game
// calls `act` after each reset or step. Only an update, once a rollout, waits for a GPU.
#pragma once

#include <memory>
#include <vector>

#include "playprobe/agents/core/trainer.h"
#include "playprobe/agents/ppo/curiosity_rewards.h"
#include "playprobe/agents/ppo/observation_buffer.h"

namespace playprobe::ppo {

// All that it takes to go on learning.
struct LearnerState {
  Policy policy;
  ReturnMoments returns;
  CuriosityStates curiosity;
  float longest_episode = 0;

  void serialize(auto& archive) { archive(policy, returns, curiosity, longest_episode); }
};

class Learner {
 public:
  Learner(Compute& compute, const Options& options, const BatchShape& game,
          const LearnerState& start, std::uint64_t seed);

  // Takes in what `buffers` show, and fills in their actions. Says whether it first made an update.
  // Throws Diverged if that went wrong, after which the learner is of no use.
  bool act(const BatchBuffers& buffers);
  // The learning rate and curiosity fade with the share of training that is left.
  void anneal(float left) { left_ = left; }

  // The means of what was measured since the last call.
  Metrics take_metrics();
  LearnerState state() const;

 private:
  template <class T>
  T* rows(std::size_t width = 1);
  std::uint32_t random() { return static_cast<std::uint32_t>(mix(seed_, draws_++)); }
  void choose(const BatchBuffers& buffers);
  void update();
  float longest_episode() const { return std::ranges::max(longest_episodes_.read()); }
  float reward_discount() const;
  Loss estimate_advantages();
  void for_minibatches(const Inputs& stored, const std::function<void(const Inputs&)>& learn);
  void measure(const std::string& name, double sum, double count = 1);

  Compute& compute_;
  const Policy first_;          // Without its weights.
  const std::uint32_t window_;  // The steps that a gradient goes back through.
  const Options options_;
  const std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  float left_ = 1;

  ObservationBuffer sight_;
  PolicyNetwork network_;
  CuriosityRewards curiosity_rewards_;
  RewardScale reward_scale_;
  std::vector<std::shared_ptr<void>> memory_;  // The rollout's.
  Rollout rollout_;
  std::uint32_t moment_ = 0;
  DeviceArray<std::uint32_t> order_;
  DeviceArray<float> episode_returns_;
  DeviceArray<float> episode_lengths_;
  DeviceArray<float> longest_episodes_;
  DeviceArray<double> losses_;
  std::map<std::string, std::pair<double, double>> measured_;
};

}  // namespace playprobe::ppo
