// An actor-critic is a Network whose outputs are a logit for each action, then two values: that of
// the game's rewards to come, and that of curiosity's.
#pragma once

#include <cmath>
#include <cstdint>

#include "playprobe/runtime/host_device.h"

namespace playprobe {

inline constexpr std::uint32_t kValueHeads = 2;

// One row of logits as chances, of which those of illegal actions are zero.
class MaskedSoftmax {
 public:
  // A null `legal` allows all. `weights` is scratch, and `chance` reads it.
  PLAYPROBE_HD MaskedSoftmax(const float* logits, const std::uint8_t* legal, std::uint32_t actions,
                             float* weights)
      : logits_(logits), legal_(legal), actions_(actions), weights_(weights) {
    float highest = -INFINITY;
    for (std::uint32_t a = 0; a < actions; ++a) {
      if (allows(a) && logits[a] > highest) highest = logits[a];
    }
    float total = 0;
    for (std::uint32_t a = 0; a < actions; ++a) {
      weights[a] = allows(a) ? expf(logits[a] - highest) : 0.0F;
      total += weights[a];
    }
    share_ = 1 / total;
    offset_ = highest + logf(total);
  }

  PLAYPROBE_HD bool allows(std::uint32_t a) const { return legal_ == nullptr || legal_[a] != 0; }
  PLAYPROBE_HD float chance(std::uint32_t a) const { return weights_[a] * share_; }
  PLAYPROBE_HD float log_chance(std::uint32_t a) const { return logits_[a] - offset_; }

  PLAYPROBE_HD float entropy() const {
    float sum = 0;
    for (std::uint32_t a = 0; a < actions_; ++a) sum -= chance(a) * log_chance(a);
    return sum;
  }

  // Legal whatever the logits are, NaN included.
  PLAYPROBE_HD std::uint32_t sample(std::uint32_t random) const {
    float left = static_cast<float>(random >> 8U) / 0x1p24F;
    std::uint32_t chosen = 0;
    for (std::uint32_t a = 0; a < actions_; ++a) {
      if (!allows(a)) continue;
      chosen = a;
      left -= chance(a);
      if (left < 0) break;
    }
    return chosen;
  }

 private:
  const float* logits_;
  const std::uint8_t* legal_;
  std::uint32_t actions_;
  const float* weights_;
  float share_;
  float offset_;
};

}  // namespace playprobe
