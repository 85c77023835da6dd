// Plays by a Policy on the CPU, and learns nothing.
#pragma once

#include <memory>
#include <vector>

#include "playprobe/agents/ppo/observation_buffer.h"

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
  // `own` is the setting `network`.
  Actor(Compute& compute, const Policy& policy, const std::string& own, const BatchShape& game,
        std::uint64_t seed)
      : game_(game),
        sight_(compute, game, 1, policy, /*learning=*/false),
        network_(compute, policy, own, game),
        seed_(mix(seed, 0)),
        scratch_(network_.heads().outputs) {}

  // Samples choices, since always taking the likeliest would get stuck in loops. If `steady`, an
  // axis gets its mean.
  void act(const BatchBuffers& buffers, bool steady) {
    sight_.see(buffers, 0);
    const float* const outputs = network_.predict_for(sight_.for_policy(0), buffers);
    network_.move_on();
    const ActionHeads& heads = network_.heads();
    for (std::size_t i = 0; i < game_.size; ++i) {
      const std::uint8_t* const legal =
          buffers.legal == nullptr ? nullptr : buffers.legal + i * game_.actions;
      heads.sample(outputs + i * (heads.outputs + kValueHeads), legal, scratch_.data(),
                   static_cast<std::uint32_t>(mix(seed_, draws_++)), steady,
                   buffers.actions + i * heads.parts);
    }
  }

 private:
  const BatchShape game_;
  ObservationBuffer sight_;
  PolicyNetwork network_;
  const std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::vector<float> scratch_;
};

}  // namespace playprobe::ppo
