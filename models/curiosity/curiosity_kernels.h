// The bodies of RND and ICM; see compute.h. Each does one step of a Transitions.
#pragma once

#include "playprobe/models/curiosity/transitions.h"
#include "playprobe/models/networks/actor_critic.h"

namespace playprobe {

inline constexpr std::uint32_t kCodeSize = 32;  // What a state is reduced to.

// Lists the rows that steps come from, then those that they lead to.
struct ListBothEnds {
  static constexpr std::size_t kGrain = 16384;
  Transitions steps;
  std::uint32_t* rows;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    rows[i] = static_cast<std::uint32_t>(steps.from.row(i));
    rows[steps.from.count + i] = rows[i] + steps.stride;
  }
};

struct PredictionError {
  static constexpr std::size_t kGrain = 256;
  Transitions steps;
  const float* predicted;
  const float* actual;
  float* gradients;
  float* surprise;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const std::size_t row = steps.from.row(i);
    const float counts = steps.ended[row] == 0 ? 1.0F : 0.0F;
    const float weight = counts / static_cast<float>(steps.from.count);
    float total = 0;
    for (std::size_t k = i * kCodeSize + lanes.lane(); k < (i + 1) * kCodeSize;
         k += Lanes::kLanes) {
      const float error = predicted[k] - actual[k];
      total += error * error;
      gradients[k] = weight * error;
    }
    total = lanes.sum(total);
    if (lanes.lane() == 0) surprise[row + steps.stride] = counts * total;
  }
};

// Lays out the inputs of ICM's two heads: both codes, and the first code with the action.
struct PairCodes {
  static constexpr std::size_t kGrain = 256;
  static constexpr std::uint32_t kBothWidth = 2 * kCodeSize;
  static constexpr std::uint32_t kMoveWidth = kCodeSize + 1;
  Transitions steps;
  const float* codes;
  Feature* both;
  Feature* move;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const float* const before = codes + i * kCodeSize;
    const float* const after = codes + (steps.from.count + i) * kCodeSize;
    for (std::uint32_t k = lanes.lane(); k < kCodeSize; k += Lanes::kLanes) {
      both[i * kBothWidth + k] = move[i * kMoveWidth + k] = {k, before[k]};
      both[i * kBothWidth + kCodeSize + k] = {kCodeSize + k, after[k]};
    }
    if (lanes.lane() != 0) return;
    move[i * kMoveWidth + kCodeSize] = {kCodeSize + steps.actions[steps.from.row(i)], 1};
  }
};

// The gradient of the cross entropy between the guessed action and the true one.
struct ActionGuessError {
  static constexpr std::size_t kGrain = 128;
  Transitions steps;
  std::uint32_t actions;
  const float* logits;
  float* gradients;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const std::size_t row = steps.from.row(i);
    const float weight = steps.ended[row] == 0 ? 1 / static_cast<float>(steps.from.count) : 0.0F;
    float* const out = gradients + i * actions;
    const MaskedSoftmax guess(logits + i * actions, nullptr, actions, out);
    for (std::uint32_t a = 0; a < actions; ++a) out[a] = weight * guess.chance(a);
    out[steps.actions[row]] -= weight;
  }
};

// The reverse of PairCodes, for gradients.
struct UnpairGradients {
  static constexpr std::size_t kGrain = 512;
  std::uint32_t count;
  const float* both;
  float* codes;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    for (std::uint32_t k = lanes.lane(); k < kCodeSize; k += Lanes::kLanes) {
      codes[i * kCodeSize + k] = both[2 * i * kCodeSize + k];
      codes[(count + i) * kCodeSize + k] = both[(2 * i + 1) * kCodeSize + k];
    }
  }
};

}  // namespace playprobe
