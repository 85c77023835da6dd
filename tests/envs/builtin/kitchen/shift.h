// A trial of kitchen.
#pragma once

#include <vector>

#include "playprobe/envs/builtin/kitchen/answer_key.h"
#include "tests/envs/builtin/scripted_play.h"

namespace playprobe::kitchen {

using Shift = Trial<Kitchen>;

inline NoWorld nowhere;  // For a test that calls `step` itself.

// One seed for each layout.
inline std::vector<Seed> seed_for_each_layout() {
  std::vector<Seed> seeds;
  for (Seed seed = 0; seeds.size() < kLayouts; ++seed) {
    if (Shift(1, seed).game->state().layout == seeds.size()) seeds.push_back(seed);
  }
  return seeds;
}

}  // namespace playprobe::kitchen
