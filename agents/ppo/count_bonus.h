// Curiosity by counting: an episode is paid the first time that it reaches something, by one over
// the root of how many earlier episodes did. The things are functions, or the slots of inputs.
#pragma once

#include <cmath>
#include <vector>

#include "playprobe/envs/batch/step.h"
#include "playprobe/models/compute/compute.h"
#include "playprobe/models/networks/inputs.h"

namespace playprobe::ppo {

// A function at one depth is a thing, and such things share this many cells by hash.
inline constexpr std::uint32_t kCodeCells = 4096;

// For each instance: what its last step earned.
struct PayCountBonus {
  static constexpr std::size_t kGrain = 1024;
  BatchBuffers buffers;
  std::uint32_t max_calls;  // Zero to count the slots of `inputs` instead.
  Inputs inputs;
  const float* worth;     // By cell, as is `visits`.
  std::uint32_t* visits;  // In this rollout.
  std::uint32_t* seen;    // A bit for each cell, in `words` for each instance.
  std::uint32_t words;
  float* paid;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const std::size_t row = inputs.row(i);
    const std::uint32_t count = max_calls != 0 ? buffers.call_counts[i] : inputs.lengths[row];
    float total = 0;
    for (std::uint32_t k = lanes.lane(); k < count; k += Lanes::kLanes) {
      const std::uint32_t cell = max_calls != 0
                                     ? draw(buffers.calls[i * max_calls + k], 0, 0) % kCodeCells
                                     : inputs.features[row * inputs.width + k].slot;
      if (!lanes.claim(seen[i * words + cell / 32], 1U << (cell % 32))) continue;
      total += worth[cell];
#ifdef __CUDA_ARCH__
      atomicAdd(visits + cell, 1U);
#else
      __atomic_fetch_add(visits + cell, 1U, __ATOMIC_RELAXED);
#endif
    }
    total = lanes.sum(total);
    if (lanes.lane() == 0) paid[i] = total;
    if (buffers.terminated[i] == 0 && buffers.truncated[i] == 0) return;
    lanes.wait();
    for (std::uint32_t k = lanes.lane(); k < words; k += Lanes::kLanes) seen[i * words + k] = 0;
  }
};

class CountBonus {
 public:
  // `episodes` has a count for each cell.
  CountBonus(Compute& compute, std::uint32_t size, std::uint32_t max_calls,
             std::vector<double> episodes)
      : compute_(compute),
        max_calls_(max_calls),
        words_(static_cast<std::uint32_t>(episodes.size() / 32 + 1)),
        episodes_(std::move(episodes)),
        worth_(compute, episodes_.size()),
        visits_(compute, episodes_.size()),
        seen_(compute, std::size_t{size} * words_) {
    revalue();
  }

  void arrive(const BatchBuffers& buffers, const Inputs& inputs, float* paid) {
    compute_.rows(inputs.count, PayCountBonus{buffers, max_calls_, inputs, worth_.data(),
                                              visits_.data(), seen_.data(), words_, paid});
  }

  // Once a rollout, so that what a step earns does not depend on the order of the instances.
  void revalue() {
    const std::vector<std::uint32_t> visits = visits_.read();
    std::vector<float> worth(visits.size());
    for (std::size_t cell = 0; cell < visits.size(); ++cell) {
      episodes_[cell] += visits[cell];
      worth[cell] = 1 / std::sqrt(1 + static_cast<float>(episodes_[cell]));
    }
    worth_.write(worth);
    visits_.clear();
  }

  const std::vector<double>& episodes() const { return episodes_; }

 private:
  Compute& compute_;
  const std::uint32_t max_calls_;
  const std::uint32_t words_;
  std::vector<double> episodes_;
  DeviceArray<float> worth_;
  DeviceArray<std::uint32_t> visits_;
  DeviceArray<std::uint32_t> seen_;
};

}  // namespace playprobe::ppo
