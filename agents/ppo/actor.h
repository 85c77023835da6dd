// Plays by a Policy on the CPU, and learns nothing.
#pragma once

#include <memory>
#include <vector>

#include "playprobe/agents/ppo/observation_buffer.h"
#include "playprobe/models/networks/actor_critic.h"

namespace playprobe::ppo {

// A batch's buffers, for games that are played outside one.
class HostBuffers {
 public:
  explicit HostBuffers(const BatchShape& shape)
      : buffers_(lay_out_buffers(shape, [this](std::size_t bytes) {
          return memory_.emplace_back(Compute().allocate(bytes)).get();
        })) {}

  const BatchBuffers& operator*() const { return buffers_; }
  const BatchBuffers* operator->() const { return &buffers_; }

 private:
  std::vector<std::shared_ptr<void>> memory_;
  BatchBuffers buffers_;
};

class Actor {
 public:
  Actor(Compute& compute, const Policy& policy, const BatchShape& game, std::uint64_t seed)
      : game_(game),
        sight_(compute, game, 1, policy.stats, /*learning=*/false),
        network_(compute, policy.shape, policy.network_options(game.size, /*learns=*/false)),
        seed_(mix(seed, 0)),
        scratch_(game.actions) {
    network_.restore({policy.network.weights});
  }

  // Samples the actions. Always taking the likeliest would get stuck in loops.
  void act(const BatchBuffers& buffers) {
    sight_.see(buffers, 0);
    const float* const outputs = network_.predict(sight_.at(0));
    for (std::size_t i = 0; i < game_.size; ++i) {
      const MaskedSoftmax policy(outputs + i * (game_.actions + kValueHeads),
                                 buffers.legal + i * game_.actions, game_.actions, scratch_.data());
      buffers.actions[i] = policy.sample(static_cast<std::uint32_t>(mix(seed_, draws_++)));
    }
  }

 private:
  const BatchShape game_;
  ObservationBuffer sight_;
  Network network_;
  const std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::vector<float> scratch_;
};

}  // namespace playprobe::ppo
