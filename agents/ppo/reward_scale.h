// Divides a stream of rewards by the deviation of its discounted sum, so that one set of settings
// suits games that pay in cents and games that pay in thousands.
#pragma once

#include <algorithm>
#include <cmath>

#include "playprobe/agents/ppo/rollout.h"
#include "playprobe/models/compute/compute.h"

namespace playprobe::ppo {

// For each instance: the moments of its rewards' discounted sum, which runs on between rollouts.
struct TallyReturns {
  static constexpr std::size_t kGrain = 256;
  enum : std::uint8_t { kCount, kRewards, kReturns, kSquares, kSums };
  Rollout rollout;
  const float* rewards;
  float centre;
  float discount;
  bool episodic;
  float* running;           // Null to add up the rewards alone.
  std::uint32_t seats = 1;  // Of a row of `rewards`. The one that is furthest from zero counts.

  PLAYPROBE_HD void operator()(std::size_t i, float* sums) const {
    float sum = running == nullptr ? 0 : running[i];
    for (std::size_t row = i; row < std::size_t{rollout.steps} * rollout.size;
         row += rollout.size) {
      if (rollout.endings[row] != kGoesOn) {
        if (episodic) sum = 0;
        continue;
      }
      const float* const paid = rewards + (row + rollout.size) * seats;
      float reward = paid[0];
      for (std::uint32_t seat = 1; seat < seats; ++seat) {
        if (!(fabsf(paid[seat]) <= fabsf(reward))) reward = paid[seat];
      }
      sum = discount * sum + reward - centre;
      sums[kCount] += 1;
      sums[kRewards] += reward;
      sums[kReturns] += sum;
      sums[kSquares] += sum * sum;
    }
    if (running != nullptr) running[i] = sum;
  }
};

struct ReturnMoments {
  double rollouts = 0;
  double mean = 0;
  double square = 0;

  void serialize(auto& archive) { archive(rollouts, mean, square); }
};

class RewardScale {
 public:
  // It forgets over about `memory` rollouts.
  RewardScale(Compute& compute, std::uint32_t size, double memory)
      : compute_(compute), running_(compute, size), memory_(memory) {}

  // Takes in a rollout, and returns what to multiply its rewards by. NaN if one is not finite.
  float follow(TallyReturns tally) {
    tally.running = running_.data();
    const auto sums = compute_.total(tally.rollout.size, tally);
    const double count = std::max(sums[TallyReturns::kCount], 1.0);
    moments.rollouts = std::min(moments.rollouts + 1, memory_);
    moments.mean += (sums[TallyReturns::kReturns] / count - moments.mean) / moments.rollouts;
    moments.square += (sums[TallyReturns::kSquares] / count - moments.square) / moments.rollouts;
    if (!std::isfinite(moments.square)) return NAN;
    // A sum that never varies is measured by its size instead.
    const double variance =
        std::max(moments.square - moments.mean * moments.mean, moments.square / 100);
    return variance < 1e-30 ? 0 : static_cast<float>(1 / std::sqrt(variance));
  }

  ReturnMoments moments;

 private:
  Compute& compute_;
  DeviceArray<float> running_;
  double memory_;
};

}  // namespace playprobe::ppo
