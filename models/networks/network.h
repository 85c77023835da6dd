// A network with its optimiser. Losses are not part of it: the caller works out their gradients.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "playprobe/models/networks/engine.h"

namespace playprobe {

// Training has produced a number that is not finite.
class Diverged : public Error {
 public:
  using Error::Error;
};

struct NetworkOptions {
  std::uint32_t capacity = 1;  // The most inputs at once.
  std::uint64_t seed = 0;      // It fixes the first weights, on every device.
  float slot_deviation = 0.1F;
  float output_gain = 1;
  bool learns = true;
  bool always_torch = false;  // Otherwise the other engines do what they are faster at.
};

// Slots that were never in use are left out, so it takes the same seed to restore one exactly.
struct NetworkState {
  std::vector<float> weights;
  std::vector<float> means;
  std::vector<float> squares;
  std::uint64_t steps = 0;

  bool operator==(const NetworkState&) const = default;
  void serialize(auto& archive) { archive(weights, means, squares, steps); }
};

class Network {
 public:
  // With `own`, only the outputs of `shape` matter.
  Network(Compute& compute, const NetworkShape& shape, const NetworkOptions& options,
          std::unique_ptr<OwnEngine> own = nullptr);

  const NetworkShape& shape() const { return shape_; }

  // Both return a row of outputs for each input, on the device, valid until the next call.
  const float* predict(const Inputs& inputs) { return run(inputs, false); }
  const float* forward(const Inputs& inputs) { return run(inputs, true); }
  // After `forward`, the caller fills these, one for each output, and calls `backward`.
  float* output_gradients() const { return output_gradients_.data(); }
  void backward(float* input_gradients = nullptr) {
    engine_->backward(output_gradients(), input_gradients);
  }
  std::vector<float> gradients() const { return gradients_.read(in_use_); }
  void step(float learning_rate, float max_norm, float weight_decay = 0);

  std::vector<float> all_weights() const { return weights_.read(); }
  // Throws Diverged if a weight is not finite.
  NetworkState state() const;
  void restore(const NetworkState& state);

 private:
  const float* run(const Inputs& inputs, bool for_backward);

  Compute& compute_;
  const NetworkShape shape_;
  const Layer first_;
  std::size_t in_use_;  // Weights.
  std::uint64_t steps_ = 0;
  DeviceArray<float> weights_;
  DeviceArray<float> gradients_;
  DeviceArray<float> means_;
  DeviceArray<float> squares_;
  DeviceArray<float> output_gradients_;
  DeviceArray<double> squared_norm_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace playprobe
