// All that it takes to play as PPO has learned to.
#pragma once

#include <functional>
#include <vector>

#include "playprobe/agents/ppo/options.h"
#include "playprobe/models/networks/actor_critic.h"
#include "playprobe/models/networks/lexicon.h"
#include "playprobe/models/networks/recurrent_network.h"

namespace playprobe::ppo {

// What is known of a game's observations.
struct ObservationStats {
  Lexicon lexicon;
  std::vector<float> mean_frame;  // Of the first frames that were seen.
  bool formed = false;            // From those first observations.
  // For a user's own network, which gets values as they are: a column for each number, and one for
  // each text. They are added as they turn up, while there is room.
  Lexicon columns;

  void serialize(auto& archive) { archive(lexicon, mean_frame, formed, columns); }
};

struct Policy {
  RecurrentShape shape;
  std::uint64_t seed = 0;  // Of the first weights.
  ObservationStats stats;
  RecurrentState network;
  ActionParts parts;  // Empty if it chooses among the listed actions.
  // That of one input of a user's own network, if it has one for a trunk.
  std::vector<std::uint32_t> own_input;
  float slot_deviation = NetworkOptions().slot_deviation;  // Of the first weights too.

  void serialize(auto& archive) {
    archive(shape, seed, stats, network, parts, own_input, slot_deviation);
  }
};

// One that has learned nothing. `names` and `first` are of a game that has just been reset.
Policy new_policy(const Options& options, const BatchShape& game, std::uint64_t seed,
                  const Vocabulary& names = {}, const Observation& first = {});

// A policy at work on a batch.
class PolicyNetwork : public RecurrentNetwork {
 public:
  // It learns if it is given a `minibatch`. `own` is the setting `network`.
  PolicyNetwork(Compute& compute, const Policy& policy, const std::string& own,
                const BatchShape& game, std::uint32_t moments = 1, std::uint32_t minibatch = 0);

  const ActionHeads& heads() const { return heads_; }
  const float* predict_for(const Inputs& inputs, const BatchBuffers& buffers) {
    return predict(inputs, {buffers.movers, buffers.terminated, buffers.truncated});
  }

 private:
  DeviceArray<std::uint32_t> choices_;
  ActionHeads heads_;
};

// Opens a user's network from a file. Only a program with Python can set it.
using OwnEngineMaker = std::function<std::unique_ptr<OwnEngine>(const std::string&, const Policy&)>;
OwnEngineMaker& own_engine_maker();

}  // namespace playprobe::ppo
