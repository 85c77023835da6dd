#include "playprobe/models/networks/network.h"

#include <cmath>

#include "playprobe/models/networks/network_kernels.h"
#include "playprobe/runtime/hash.h"

namespace playprobe {
namespace {

// Uniform, and scaled so that a signal keeps its size from layer to layer. Biases are zero.
std::vector<float> first_weights(const NetworkShape& shape, const NetworkOptions& options) {
  const std::vector<Layer> layers = lay_out_layers(shape);
  std::vector<float> weights(layers[0].end(layers[0].inputs));
  for (const Layer& layer : layers) {
    float deviation = std::sqrt(2.0F / static_cast<float>(layer.inputs));
    if (&layer == &layers[0] && !shape.reads_frames()) deviation = options.slot_deviation;
    if (&layer == &layers.back()) deviation *= options.output_gain;
    const float unit = std::sqrt(3.0F) * deviation / 0x1p31F;
    for (std::size_t i = layer.weights(); i < layer.end(layer.inputs); ++i) {
      weights[i] =
          unit * static_cast<float>(static_cast<std::int32_t>(mix(mix(options.seed, i), 0)));
    }
  }
  return weights;
}

std::unique_ptr<Engine> fastest_engine(const EngineParts& parts) {
  const bool frames = parts.shape.reads_frames();
#ifdef PLAYPROBE_CUDA
  if (parts.compute.on_gpu()) return frames ? make_torch_engine(parts) : make_cuda_engine(parts);
#endif
  const bool convolves = frames && parts.shape.channels.size() > 1;
  return convolves ? make_torch_engine(parts) : make_eigen_engine(parts);
}

}  // namespace

Network::Network(Compute& compute, const NetworkShape& shape, const NetworkOptions& options,
                 std::unique_ptr<OwnEngine> own)
    : compute_(compute),
      shape_(shape),
      first_(own ? Layer{.bias = own->first_weights().size()} : lay_out_layers(shape)[0]),
      in_use_(first_.end(shape.reads_frames() ? first_.inputs : 0)),
      weights_(compute, first_.end(first_.inputs)),
      gradients_(compute, options.learns ? weights_.size() : 0),
      means_(compute, gradients_.size()),
      squares_(compute, gradients_.size()),
      output_gradients_(compute,
                        options.learns ? std::size_t{options.capacity} * shape.outputs : 0),
      squared_norm_(compute, 1) {
  if (own) {
    weights_.write(own->first_weights());
    own->attach(weights_.data(), gradients_.data());
    engine_ = std::move(own);
    return;
  }
  weights_.write(first_weights(shape, options));
  const EngineParts parts{compute, shape_, options.capacity, weights_.data(), gradients_.data()};
  engine_ = options.always_torch ? make_torch_engine(parts) : fastest_engine(parts);
}

const float* Network::run(const Inputs& inputs, bool for_backward) {
  in_use_ = std::max(in_use_, first_.end(inputs.slots));
  return engine_->forward(inputs, for_backward);
}

void Network::step(float learning_rate, float max_norm, float weight_decay) {
  const auto correction = [steps = static_cast<double>(++steps_)](double decay) {
    return static_cast<float>(1 / (1 - std::pow(decay, steps)));
  };
  squared_norm_.clear();
  compute_.sum(in_use_, SumOfSquares{gradients_.data()}, squared_norm_.data());
  compute_.each(
      in_use_,
      AdamStep{weights_.data(), means_.data(), squares_.data(), gradients_.data(),
               squared_norm_.data(), max_norm, learning_rate * correction(AdamStep::kMeanDecay),
               correction(AdamStep::kSquareDecay), 1 - learning_rate * weight_decay});
}

NetworkState Network::state() const {
  NetworkState state{weights_.read(in_use_), means_.read(in_use_), squares_.read(in_use_), steps_};
  if (!std::ranges::all_of(state.weights, [](float weight) { return std::isfinite(weight); })) {
    throw Diverged("a weight became NaN or infinite: lower learning_rate");
  }
  return state;
}

void Network::restore(const NetworkState& state) {
  weights_.write(state.weights);
  means_.write(state.means);
  squares_.write(state.squares);
  steps_ = state.steps;
  in_use_ = std::max(in_use_, state.weights.size());
}

}  // namespace playprobe
