// All that it takes to play as PPO has learned to.
#pragma once

#include <vector>

#include "playprobe/agents/ppo/options.h"
#include "playprobe/models/networks/lexicon.h"
#include "playprobe/models/networks/network.h"

namespace playprobe::ppo {

// What is known of a game's observations.
struct ObservationStats {
  Lexicon lexicon;
  std::vector<float> mean_frame;  // Of the first frames that were seen.
  bool formed = false;            // From those first observations.

  void serialize(auto& archive) { archive(lexicon, mean_frame, formed); }
};

struct Policy {
  NetworkShape shape;
  std::uint64_t seed = 0;  // Of the first weights.
  ObservationStats stats;
  NetworkState network;

  NetworkOptions network_options(std::uint32_t capacity, bool learns) const {
    return {.capacity = capacity, .seed = seed, .output_gain = 0.01F, .learns = learns};
  }
  void serialize(auto& archive) { archive(shape, seed, stats, network); }
};

// One that has learned nothing.
Policy new_policy(const Options& options, const BatchShape& game, std::uint64_t seed);

}  // namespace playprobe::ppo
