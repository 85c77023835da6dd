// Curiosity by counting: an episode is paid the first time that it reaches something, by one over
// the root of how many earlier episodes did. Each thing has a cell.
#pragma once

#include <cmath>
#include <vector>

#include "playprobe/envs/batch/step.h"
#include "playprobe/models/compute/compute.h"
#include "playprobe/models/networks/inputs.h"
#include "playprobe/models/networks/layout.h"

namespace playprobe::ppo {

struct Cells {
  const float* worth;
  std::uint32_t* visits;  // In this rollout.

  PLAYPROBE_HD float visit(std::uint32_t cell) const {
#ifdef __CUDA_ARCH__
    atomicAdd(visits + cell, 1U);
#else
    __atomic_fetch_add(visits + cell, 1U, __ATOMIC_RELAXED);
#endif
    return worth[cell];
  }
};

// For each instance: what its last step earned by the things that it shows. Those are the slots of
// its inputs, or the patches of a frame, each in its place.
struct PayForSights {
  static constexpr std::size_t kGrain = 128;
  static constexpr std::uint32_t kPatchCells = 16384;  // They are shared by hash.
  BatchBuffers buffers;
  Inputs inputs;
  std::uint32_t patches;  // Zero unless it is a frame.
  Cells cells;
  std::uint32_t* seen;  // A bit for each cell, in `words` for each instance.
  std::uint32_t words;
  float* paid;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const std::size_t row = inputs.row(i);
    const std::uint32_t count = patches != 0 ? patches : inputs.lengths[row];
    float total = 0;
    for (std::uint32_t k = lanes.lane(); k < count; k += Lanes::kLanes) {
      const std::uint32_t cell = patches != 0 ? inputs.patch_keys[row * patches + k] % kPatchCells
                                              : inputs.features[row * inputs.width + k].slot;
      if (lanes.claim(seen[i * words + cell / 32], 1U << (cell % 32))) total += cells.visit(cell);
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
  // `episodes` has a count for each cell, or is empty.
  CountBonus(Compute& compute, const BatchShape& game, const NetworkShape& sees,
             std::vector<double> episodes);

  void arrive(const BatchBuffers& buffers, const Inputs& inputs, float* paid);
  // Once a rollout, so that what a step earns does not depend on the order of the instances.
  void revalue();

  const std::vector<double>& episodes() const { return episodes_; }

 private:
  Compute& compute_;
  const std::uint32_t patches_;
  std::vector<double> episodes_;
  const std::uint32_t words_;
  std::vector<float> host_worth_;
  DeviceArray<float> worth_;
  DeviceArray<std::uint32_t> visits_;
  DeviceArray<std::uint32_t> seen_;
};

}  // namespace playprobe::ppo
