// An actor-critic is a Network whose outputs are those of its ActionHeads, then two values: that of
// the game's rewards to come, and that of curiosity's.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "playprobe/envs/batch/flat_step.h"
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

// A normal distribution along an axis whose ends are -1 and 1, from two outputs.
class Bell {
 public:
  static constexpr std::uint32_t kOutputs = 2;
  // The logarithm of the deviation lies between these, and the deviation starts at 0.6.
  static constexpr float kNarrowest = -5;
  static constexpr float kWidest = 0.2F;
  static constexpr float kShift = 1.85F;

  PLAYPROBE_HD explicit Bell(const float* outputs)
      : mean_(outputs[0]),
        share_(1 / (1 + expf(-outputs[1] - kShift))),
        log_deviation_(kNarrowest + (kWidest - kNarrowest) * share_),
        deviation_(expf(log_deviation_)) {}

  PLAYPROBE_HD float mean() const { return mean_; }
  // Both leave out a constant.
  PLAYPROBE_HD float entropy() const { return log_deviation_; }
  PLAYPROBE_HD float log_chance(float x) const { return -0.5F * apart(x) * apart(x) - entropy(); }

  PLAYPROBE_HD float sample(std::uint32_t random) const {
    const float size = (static_cast<float>(random >> 8U) + 1) / 0x1p24F;
    const float turn = static_cast<float>(draw(random, 0, 0) >> 8U) / 0x1p24F;
    return mean_ + deviation_ * sqrtf(-2 * logf(size)) * cosf(6.2831853F * turn);
  }

  // Of `pull * log_chance(x) + entropy_weight * entropy()`, by each output.
  PLAYPROBE_HD float mean_slope(float x, float pull) const { return pull * apart(x) / deviation_; }
  PLAYPROBE_HD float width_slope(float x, float pull, float entropy_weight) const {
    return (pull * (apart(x) * apart(x) - 1) + entropy_weight) * (kWidest - kNarrowest) * share_ *
           (1 - share_);
  }

 private:
  PLAYPROBE_HD float apart(float x) const { return (x - mean_) / deviation_; }

  float mean_;
  float share_;
  float log_deviation_;
  float deviation_;
};

// An action is a word for each of its parts, which are drawn apart: the number of a choice, or the
// bits of a place on an axis. A listed action is one part, and only then may choices be illegal.
struct ActionHeads {
  // Play clips a place to the axis, so nothing else would keep a mean from drifting past its ends.
  static constexpr float kTether = 0.1F;
  std::uint32_t outputs = 0;
  std::uint32_t parts = 1;
  const std::uint32_t* choices = nullptr;  // By part, with zero for an axis. Null for a list.

  PLAYPROBE_HD std::uint32_t choices_of(std::uint32_t part) const {
    return choices == nullptr ? outputs : choices[part];
  }
  PLAYPROBE_HD static float place_in(std::uint32_t word) {
    float place = 0;
    memcpy(&place, &word, sizeof place);
    return place;
  }

  // Returns the logarithm of its chance. If `steady`, an axis gets its mean.
  PLAYPROBE_HD float sample(const float* logits, const std::uint8_t* legal, float* scratch,
                            std::uint32_t random, bool steady, std::uint32_t* action) const {
    float sum = 0;
    for (std::uint32_t part = 0; part < parts; ++part, random = draw(random, 1, 0)) {
      if (const std::uint32_t count = choices_of(part)) {
        const MaskedSoftmax softmax(logits, legal, count, scratch);
        action[part] = softmax.sample(random);
        sum += softmax.log_chance(action[part]);
        logits += count;
        continue;
      }
      const Bell bell(logits);
      const float place = steady ? bell.mean() : bell.sample(random);
      memcpy(action + part, &place, sizeof place);
      sum += bell.log_chance(place);
      logits += Bell::kOutputs;
    }
    return sum;
  }

  PLAYPROBE_HD float log_chance(const float* logits, const std::uint8_t* legal, float* scratch,
                                const std::uint32_t* action) const {
    float sum = 0;
    for (std::uint32_t part = 0; part < parts; ++part) {
      const std::uint32_t count = choices_of(part);
      sum += count == 0 ? Bell(logits).log_chance(place_in(action[part]))
                        : MaskedSoftmax(logits, legal, count, scratch).log_chance(action[part]);
      logits += count == 0 ? Bell::kOutputs : count;
    }
    return sum;
  }

  // Writes `share` of the gradient of `-(pull * log_chance + entropy_weight * entropy)`, with the
  // tether's. Returns the entropy.
  PLAYPROBE_HD float slopes(const float* logits, const std::uint8_t* legal,
                            const std::uint32_t* action, float pull, float entropy_weight,
                            float share, float* out) const {
    float total = 0;
    for (std::uint32_t part = 0; part < parts; ++part) {
      const std::uint32_t count = choices_of(part);
      if (count == 0) {
        const Bell bell(logits);
        const float place = place_in(action[part]);
        const float past = bell.mean() - fminf(fmaxf(bell.mean(), -1), 1);
        out[0] = share * (kTether * past - bell.mean_slope(place, pull));
        out[1] = -share * bell.width_slope(place, pull, entropy_weight);
        total += bell.entropy();
      } else {
        const MaskedSoftmax softmax(logits, legal, count, out);
        const float entropy = softmax.entropy();
        for (std::uint32_t a = 0; a < count; ++a) {
          out[a] = share * softmax.chance(a) *
                   (pull + entropy_weight * (softmax.log_chance(a) + entropy));
        }
        out[action[part]] -= share * pull;
        total += entropy;
      }
      logits += count == 0 ? Bell::kOutputs : count;
      out += count == 0 ? Bell::kOutputs : count;
    }
    return total;
  }
};

}  // namespace playprobe
