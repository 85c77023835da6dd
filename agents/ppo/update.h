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
// state promised. A predictor's curiosity runs on through resets, or dying would end all that it
// can gain. Counts alone end with the episode: each new one is paid afresh, so they would reward
// dying.
//
// A seat's step lasts from its turn to its next turn, and is paid what the seat earns meanwhile.
// Only the mover's value is known where play is cut off, so the others' last steps teach nothing.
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
  bool curiosity_ends = false;

  // What lies after a seat's turn.
  struct Ahead {
    float reward;
    float value;
    float advantage;
    bool known;
  };

  PLAYPROBE_HD void operator()(std::size_t i, float* sums) const {
    Ahead seats[kMaxSeats] = {};
    float curious = 0;
    for (std::uint32_t moment = rollout.steps; moment-- > 0;) {
      const std::size_t row = std::size_t{moment} * rollout.size + i;
      const std::size_t next = row + rollout.size;
      const float* const now = rollout.values + row * kValueHeads;
      const float* const later = rollout.values + next * kValueHeads;
      const bool played = rollout.played(row);

      const bool over = rollout.endings[next] == kOver;
      const bool cut = rollout.endings[next] != kGoesOn || moment + 1 == rollout.steps;
      for (std::uint32_t seat = 0; seat < rollout.seats; ++seat) {
        if (cut) seats[seat] = {0, over ? 0 : later[0], 0, over || seat == rollout.mover(next)};
        seats[seat].reward += rollout.rewards[next * rollout.seats + seat];
      }
      Ahead& ahead = seats[rollout.mover(row)];
      const float reward = clipped(ahead.reward * reward_scale, kMaxReward);
      const float earned =
          played && ahead.known
              ? reward + discount * (ahead.value + lambda * ahead.advantage) - now[0]
              : 0;
      ahead = {0, now[0], earned, true};
      const bool stops = curiosity_ends && rollout.endings[next] != kGoesOn;
      const float beyond = !stops ? later[1] + lambda * curious : over ? 0 : later[1];
      curious = curiosity_ends && !played
                    ? 0
                    : rollout.curiosity[next] + curiosity_discount * beyond - now[1];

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

// Puts `count` windows in an order that `seed` fixes, with no sorting: a bijection of the next
// power of two is applied until it lands in range. It lists the rows of each.
struct Shuffle {
  static constexpr std::size_t kGrain = 4096;
  std::uint32_t count;
  std::uint32_t seed;
  std::uint32_t* order;
  std::uint32_t window = 1;
  std::uint32_t instances = 1;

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
    const std::uint32_t first = x / instances * window * instances + x % instances;
    for (std::uint32_t t = 0; t < window; ++t) order[i * window + t] = first + t * instances;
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
    const std::uint32_t actions = rollout.heads.outputs;
    const float* const logits = outputs + i * (actions + kValueHeads);
    float* const out = gradients + i * (actions + kValueHeads);
    const bool played = rollout.played(row);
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

    const std::uint8_t* const legal = rollout.legal_at(row);
    const std::uint32_t* const action = rollout.chosen + row * rollout.heads.parts;
    const float log_ratio =
        rollout.heads.log_chance(logits, legal, out, action) - rollout.log_chances[row];
    const float ratio = expf(clipped(log_ratio, 20));
    const float advantage = (rollout.advantages[row] - advantage_mean) * advantage_scale;
    const bool far_enough = advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
    const float pull = far_enough ? 0 : advantage * ratio;
    const float entropy =
        rollout.heads.slopes(logits, legal, action, pull, entropy_weight, share, out);

    sums[kCount] += 1;
    sums[kPolicy] -= far_enough ? advantage * (1 + clipped(ratio - 1, clip)) : pull;
    sums[kEntropy] += entropy;
    sums[kDivergence] += ratio - 1 - log_ratio;
    sums[kClipped] += far_enough ? 1 : 0;
  }
};

}  // namespace playprobe::ppo
