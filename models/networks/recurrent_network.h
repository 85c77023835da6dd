// A network with a memory between its trunk and its head. The memory's gates depend on the present
// input alone, so trunk and head are plain Networks that take all of a window's steps at once.
// With no memory it is the trunk alone.
#pragma once

#include <optional>

#include "playprobe/models/networks/memory_kernels.h"
#include "playprobe/models/networks/network.h"

namespace playprobe {

struct RecurrentShape {
  NetworkShape trunk;
  std::uint32_t memory = 0;
  NetworkShape head;

  // The last hidden layer of `plain` gets the memory beside it, and one more layer after it.
  static RecurrentShape of(NetworkShape plain, std::uint32_t memory);
  // What `of` was given.
  std::vector<std::uint32_t> hidden() const;
  std::uint32_t outputs() const { return (memory == 0 ? trunk : head).outputs; }

  void serialize(auto& archive) { archive(trunk, memory, head); }
};

struct RecurrentState {
  NetworkState trunk;
  NetworkState head;

  RecurrentState weights_alone() const { return {{trunk.weights}, {head.weights}}; }
  bool operator==(const RecurrentState&) const = default;
  void serialize(auto& archive) { archive(trunk, head); }
};

class RecurrentNetwork {
 public:
  struct Room {
    std::uint32_t instances = 1;
    std::uint32_t seats = 1;
    std::uint32_t moments = 1;  // That are stored, each with a row for every instance.
  };

  RecurrentNetwork(Compute& compute, const RecurrentShape& shape, const NetworkOptions& options,
                   const Room& room, std::unique_ptr<OwnEngine> own_trunk = nullptr);

  // For every instance at one moment. It may be asked again, until `move_on`.
  const float* predict(const Inputs& inputs, const Turns& turns);
  void move_on();

  // Of stored rows that were predicted, listed in windows of this length.
  const float* forward(const Inputs& inputs, std::uint32_t window);
  float* output_gradients() const { return (head_ ? *head_ : trunk_).output_gradients(); }
  void backward();
  void step(float learning_rate, float max_norm, float weight_decay);

  std::vector<float> trunk_gradients() const { return trunk_.gradients(); }
  RecurrentState state() const { return {trunk_.state(), head_ ? head_->state() : NetworkState()}; }
  void restore(const RecurrentState& state);

 private:
  Inputs joined(std::uint32_t count) const;

  Compute& compute_;
  const std::uint32_t instances_;
  Network trunk_;
  std::optional<Network> head_;
  DeviceArray<float> held_;
  DeviceArray<float> next_;
  DeviceArray<float> before_;
  DeviceArray<std::uint8_t> marks_;
  DeviceArray<float> joined_;
  DeviceArray<float> joined_errors_;
  const Memories memories_;
  std::uint32_t predicted_ = 0;  // The first stored row of the last `predict`.
  Windows windows_{};
  std::uint32_t window_count_ = 0;
};

}  // namespace playprobe
