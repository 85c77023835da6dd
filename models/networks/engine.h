// The arithmetic of a network, on weights that it does not own. There are three, which must agree.
#pragma once

#include <memory>

#include "playprobe/models/compute/compute.h"
#include "playprobe/models/networks/inputs.h"
#include "playprobe/models/networks/layout.h"

namespace playprobe {

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Returns a row of outputs for each input, valid until the next call.
  virtual const float* forward(const Inputs& inputs, bool for_backward) = 0;
  // Overwrites the gradients of the weights in use and, unless null, rows of `Inputs::slots` with
  // those of the inputs.
  virtual void backward(const float* output_gradients, float* input_gradients) = 0;
};

// A user's own network. Its weights are still kept, moved and stored by a Network.
class OwnEngine : public Engine {
 public:
  virtual std::vector<float> first_weights() = 0;
  // Both are as long as the first weights. `gradients` is null if it will not learn.
  virtual void attach(float* weights, float* gradients) = 0;
};

struct EngineParts {
  Compute& compute;
  const NetworkShape& shape;
  std::uint32_t capacity;  // The most inputs at once.
  float* weights;
  float* gradients;
};

// For the CPU, and any shape without 3x3 convolutions.
std::unique_ptr<Engine> make_eigen_engine(const EngineParts& parts);
// For a GPU, and any shape that reads no frames.
std::unique_ptr<Engine> make_cuda_engine(const EngineParts& parts);
// For anything.
std::unique_ptr<Engine> make_torch_engine(const EngineParts& parts);

}  // namespace playprobe
