// What curiosity pays for the steps of a rollout: prediction errors, and code newly reached.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "playprobe/agents/ppo/options.h"
#include "playprobe/agents/ppo/reward_scale.h"
#include "playprobe/agents/ppo/update.h"
#include "playprobe/models/curiosity.h"

namespace playprobe::ppo {

// For each instance: pays for each function that its episode enters for the first time at that
// depth, by one over the root of how many earlier episodes did. Functions share cells by hash.
struct PayForCode {
  static constexpr std::size_t kGrain = 1024;
  static constexpr std::uint32_t kCells = 4096;
  static constexpr std::uint32_t kWords = kCells / 32;
  BatchBuffers buffers;
  std::uint32_t max_calls;
  const float* worth;     // By cell, as is `visits`.
  std::uint32_t* visits;  // Since the last rollout.
  std::uint32_t* seen;    // kWords for each instance.
  float* paid;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    float total = 0;
    for (std::uint32_t k = 0; k < buffers.call_counts[i]; ++k) {
      const std::uint32_t cell = draw(buffers.calls[i * max_calls + k], 0, 0) % kCells;
      std::uint32_t& word = seen[i * kWords + cell / 32];
      if (((word >> (cell % 32)) & 1U) != 0) continue;
      word |= 1U << (cell % 32);
      total += worth[cell];
#ifdef __CUDA_ARCH__
      atomicAdd(visits + cell, 1U);
#else
      __atomic_fetch_add(visits + cell, 1U, __ATOMIC_RELAXED);
#endif
    }
    paid[i] = total;
    if (buffers.terminated[i] == 0 && buffers.truncated[i] == 0) return;
    for (std::uint32_t k = 0; k < kWords; ++k) seen[i * kWords + k] = 0;
  }
};

// For each step: adds one motive's pay to the rollout's curiosity. It is centred, so that staying
// alive or starting again earns nothing by itself.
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

struct MotiveState {
  std::vector<NetworkState> networks;
  std::vector<double> visits;
  ReturnMoments moments;

  void serialize(auto& archive) { archive(networks, visits, moments); }
};
using MotiveStates = std::map<std::string, MotiveState>;

class Motives {
 public:
  // A motive that `states` lacks starts anew.
  Motives(Compute& compute, const Options& options, const BatchShape& game,
          const PredictorOptions& predictors, const MotiveStates& states);

  void arrive(const BatchBuffers& buffers, std::uint32_t moment);
  // Lets the predictors see, and learn from, some of the rollout's steps. Each step needs it once.
  void study(const Transitions& steps);
  // Fills `rollout.curiosity`, and returns the mean that each motive paid before scaling.
  std::map<std::string, double> pay(const Rollout& rollout);

  bool predicts() const;
  MotiveStates states() const;

 private:
  struct Motive {
    std::string name;
    std::unique_ptr<Predictor> predictor;  // None for code.
    DeviceArray<float> paid;               // By row.
    RewardScale scale;
  };

  void revalue_code();

  Compute& compute_;
  const Options options_;
  const BatchShape game_;
  std::vector<Motive> motives_;
  std::vector<double> all_visits_;
  DeviceArray<float> worth_;
  DeviceArray<std::uint32_t> visits_;
  DeviceArray<std::uint32_t> seen_;
};

}  // namespace playprobe::ppo
