// The bodies that turn a rollout into gradients; see compute.h.
#pragma once

#include "playprobe/agents/ppo/rollout.h"

namespace playprobe::ppo {

PLAYPROBE_HD inline float clipped(float value, float bound) {
  return value < -bound ? -bound : value > bound ? bound : value;
}

// For each instance: generalised advantage estimation, for each value head apart.
//
// The game's rewards end with the episode, though one cut off by time is still worth what its last
// state promised. Curiosity runs on through resets, or dying would end all that it can gain.
struct EstimateAdvantages {
  static constexpr std::size_t kGrain = 256;
  static constexpr float kMaxReward = 10;
  enum : std::uint8_t { kCount, kSum, kSquares, kTargets, kTargetSquares, kMisses, kSums };
  Rollout rollout;
  float reward_scale;
  float discount;
  float curiosity_discount;
  float lambda;
  float curiosity_weight;

  PLAYPROBE_HD void operator()(std::size_t i, float* sums) const {
    float earned = 0;
    float curious = 0;
    for (std::uint32_t moment = rollout.steps; moment-- > 0;) {
      const std::size_t row = std::size_t{moment} * rollout.size + i;
      const std::size_t next = row + rollout.size;
      const float* const now = rollout.values + row * kValueHeads;
      const float* const later = rollout.values + next * kValueHeads;
      const bool played = rollout.endings[row] == kGoesOn;

      const float reward = clipped(rollout.rewards[next] * reward_scale, kMaxReward);
      const float ahead = rollout.endings[next] == kOver ? 0 : later[0];
      if (rollout.endings[next] != kGoesOn) earned = 0;
      earned = played ? reward + discount * (ahead + lambda * earned) - now[0] : 0;
      curious =
          rollout.curiosity[next] + curiosity_discount * (later[1] + lambda * curious) - now[1];

      const float target = now[0] + earned;
      const float advantage = earned + curiosity_weight * curious;
      rollout.targets[row * kValueHeads] = target;
      rollout.targets[row * kValueHeads + 1] = now[1] + curious;
      rollout.advantages[row] = advantage;
      if (!played) continue;
      sums[kCount] += 1;
      sums[kSum] += advantage;
      sums[kSquares] += advantage * advantage;
      sums[kTargets] += target;
      sums[kTargetSquares] += target * target;
      sums[kMisses] += earned * earned;
    }
  }
};

// Puts the numbers below `count` in an order that `seed` fixes, with no sorting: a bijection of the
// next power of two is applied until it lands in range.
struct Shuffle {
  static constexpr std::size_t kGrain = 4096;
  std::uint32_t count;
  std::uint32_t seed;
  std::uint32_t* order;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const auto bits = static_cast<std::uint32_t>(highest_bit(2 * std::uint64_t{count} - 1));
    const std::uint32_t mask = (1U << bits) - 1;
    auto x = static_cast<std::uint32_t>(i);
    do {
      for (std::uint32_t round = 0; round < 3; ++round) {
        x = (x * (draw(seed, 0, round) | 1U) + draw(seed, 1, round)) & mask;
        x ^= x >> (bits / 2 + 1);
      }
    } while (x >= count);
    order[i] = x;
  }
};

// For each row of a minibatch: the gradient of PPO's whole loss by the network's outputs.
struct Loss {
  static constexpr std::size_t kGrain = 128;
  enum : std::uint8_t { kCount, kPolicy, kValue, kEntropy, kDivergence, kClipped, kSums };
  Rollout rollout;
  const std::uint32_t* rows;
  const float* outputs;
  float* gradients;
  float share;  // Of one row in the mean.
  float advantage_mean;
  float advantage_scale;
  float clip;
  float entropy_weight;
  float value_weight;

  PLAYPROBE_HD void operator()(std::size_t i, float* sums) const {
    const std::size_t row = rows[i];
    const std::uint32_t actions = rollout.actions;
    const float* const logits = outputs + i * (actions + kValueHeads);
    float* const out = gradients + i * (actions + kValueHeads);
    const bool played = rollout.endings[row] == kGoesOn;
    for (std::uint32_t head = 0; head < kValueHeads; ++head) {
      const float miss = logits[actions + head] - rollout.targets[row * kValueHeads + head];
      const bool counts = played || head == 1;
      out[actions + head] = counts ? share * value_weight * 2 * miss : 0;
      sums[kValue] += counts ? miss * miss : 0;
    }
    if (!played) {
      for (std::uint32_t a = 0; a < actions; ++a) out[a] = 0;
      return;
    }

    const MaskedSoftmax policy(logits, rollout.legal_at(row), actions, out);
    const std::uint32_t action = rollout.chosen[row];
    const float log_ratio = policy.log_chance(action) - rollout.log_chances[row];
    const float ratio = expf(clipped(log_ratio, 20));
    const float advantage = (rollout.advantages[row] - advantage_mean) * advantage_scale;
    const bool far_enough = advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
    const float pull = far_enough ? 0 : advantage * ratio;
    const float entropy = policy.entropy();
    for (std::uint32_t a = 0; a < actions; ++a) {
      out[a] =
          share * policy.chance(a) * (pull + entropy_weight * (policy.log_chance(a) + entropy));
    }
    out[action] -= share * pull;

    sums[kCount] += 1;
    sums[kPolicy] -= far_enough ? advantage * (1 + clipped(ratio - 1, clip)) : pull;
    sums[kEntropy] += entropy;
    sums[kDivergence] += ratio - 1 - log_ratio;
    sums[kClipped] += far_enough ? 1 : 0;
  }
};

}  // namespace playprobe::ppo
