// What curiosity pays for the steps of a rollout: prediction errors, and things newly reached.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "playprobe/agents/ppo/count_bonus.h"
#include "playprobe/agents/ppo/options.h"
#include "playprobe/agents/ppo/reward_scale.h"
#include "playprobe/agents/ppo/update.h"
#include "playprobe/models/curiosity/curiosity.h"

namespace playprobe::ppo {

// For each step: adds one stream's pay to the rollout's curiosity.
struct AddCuriosity {
  static constexpr std::size_t kGrain = 16384;
  static constexpr float kMaxPay = 5;
  Rollout rollout;
  const float* paid;
  float centre;
  float scale;

  PLAYPROBE_HD void operator()(std::size_t row) const {
    const std::size_t next = row + rollout.size;
    if (rollout.endings[row] != kGoesOn) return;
    rollout.curiosity[next] += clipped((paid[next] - centre) * scale, kMaxPay);
  }
};

struct CuriosityState {
  std::vector<NetworkState> networks;
  std::vector<double> episodes;
  ReturnMoments moments;

  void serialize(auto& archive) { archive(networks, episodes, moments); }
};
using CuriosityStates = std::map<std::string, CuriosityState>;

class CuriosityRewards {
 public:
  // A stream that `states` lacks starts anew.
  CuriosityRewards(Compute& compute, const Options& options, const BatchShape& game,
                   const PredictorOptions& predictors, const CuriosityStates& states);

  void arrive(const BatchBuffers& buffers, const Inputs& inputs);
  // Lets the predictors see, and learn from, some of the rollout's steps. Each step needs it once.
  void study(const Transitions& steps);
  // Fills `rollout.curiosity`, and returns the mean that each stream paid before scaling.
  std::map<std::string, double> pay(const Rollout& rollout);

  bool predicts() const;
  CuriosityStates states() const;

 private:
  struct RewardStream {
    std::string name;
    DeviceArray<float> paid;  // By row.
    RewardScale scale;
    // It has one of these.
    std::unique_ptr<Predictor> predictor;
    std::unique_ptr<CountBonus> bonus;
  };

  Compute& compute_;
  const float discount_;
  std::vector<RewardStream> streams_;
};

}  // namespace playprobe::ppo
