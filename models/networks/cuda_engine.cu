// A perceptron on a GPU, in a few kernels of its own: one for each layer forward, and two back.
#include <optional>

#include "playprobe/models/networks/cuda_features.cuh"
#include "playprobe/models/networks/engine.h"
#include "playprobe/models/networks/network_kernels.h"

namespace playprobe {
namespace {

// These finish a product; see `multiply`.
struct Activate {
  static constexpr bool kAddsParts = false;
  const float* bias;
  float leak;
  std::uint32_t width;
  float* out;

  __device__ void operator()(std::size_t row, std::uint32_t column, float sum) const {
    sum += __ldg(bias + column);
    out[row * width + column] = sum * (sum > 0 ? 1 : leak);
  }
};

struct PassBack {
  static constexpr bool kAddsParts = false;
  const float* activated;  // Null for the network's inputs.
  std::uint32_t width;
  float* out;

  __device__ void operator()(std::size_t row, std::uint32_t column, float error) const {
    const std::size_t place = row * width + column;
    out[place] = error * (activated == nullptr || __ldg(activated + place) > 0 ? 1 : kLeak);
  }
};

struct AddGradients {
  static constexpr bool kAddsParts = true;
  FixedSum* bias;
  std::uint32_t width;

  __device__ void operator()(std::size_t row, std::uint32_t column, float sum) const {
    bias[(row + 1) * width + column].add(sum);
  }
  __device__ void add_column_sum(std::uint32_t column, float sum) const { bias[column].add(sum); }
};

constexpr std::uint32_t kTakeThreads = 256;

__global__ void take_kernel(FixedSum* sums, std::size_t count, float* gradients) {
  const std::size_t i = std::size_t{blockIdx.x} * kTakeThreads + threadIdx.x;
  if (i < count) gradients[i] = sums[i].take();
}

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const EngineParts& parts)
      : compute_(parts.compute),
        layers_(lay_out_layers(parts.shape)),
        capacity_(parts.capacity),
        weights_(parts.weights),
        gradients_(parts.gradients),
        sums_(compute_, gradients_ == nullptr ? 0 : layers_[0].end(layers_[0].inputs)) {
    for (const Layer& layer : layers_) {
      values_.emplace_back(compute_, capacity_ * layer.outputs);
      if (gradients_ == nullptr || &layer == &layers_.back()) continue;
      errors_.emplace_back(compute_, values_.back().size());
    }
  }

  const float* forward(const Inputs& inputs, bool /*for_backward*/) override {
    inputs_ = inputs;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      const Layer& layer = layers_[i];
      const float leak = i + 1 < layers_.size() ? kLeak : 1;
      if (i == 0 && inputs.values == nullptr) {
        add_up_features(inputs, weights_ + layer.bias, layer.outputs, leak, values_[0].data());
        continue;
      }
      const float* const in = i == 0 ? inputs.values : values_[i - 1].data();
      multiply(ByDepth{in, inputs.count, layer.inputs},
               BySpan{weights_ + layer.weights(), layer.outputs, layer.outputs}, layer.inputs,
               Activate{weights_ + layer.bias, leak, layer.outputs, values_[i].data()});
    }
    return values_.back().data();
  }

  void backward(const float* output_gradients, float* input_gradients) override {
    const float* errors = output_gradients;
    for (std::size_t i = layers_.size() - 1; i > 0; --i) {
      const Layer& layer = layers_[i];
      add_gradients(layer, values_[i - 1].data(), layer.inputs, errors);
      pass_back(layer, errors, {values_[i - 1].data(), layer.inputs, errors_[i - 1].data()});
      errors = errors_[i - 1].data();
    }
    const Layer& first = layers_[0];
    if (inputs_.unit != 0) {
      add_up_errors(inputs_, errors, first.outputs, sums_.data() + first.bias);
    } else {
      add_gradients(first, dense_inputs(), inputs_.slots, errors);
    }
    if (input_gradients != nullptr) {
      pass_back(first, errors, {nullptr, inputs_.slots, input_gradients});
    }
    const std::size_t count = first.end(inputs_.slots);
    take_kernel<<<parts_of(count, kTakeThreads), kTakeThreads>>>(sums_.data(), count, gradients_);
    check_cuda(cudaGetLastError());
  }

 private:
  void add_gradients(const Layer& layer, const float* in, std::uint32_t width,
                     const float* errors) const {
    multiply(BySpan{in, width, width}, BySpan{errors, layer.outputs, layer.outputs}, inputs_.count,
             AddGradients{sums_.data() + layer.bias, layer.outputs});
  }

  void pass_back(const Layer& layer, const float* errors, const PassBack& to) const {
    multiply(ByDepth{errors, inputs_.count, layer.outputs},
             ByDepth{weights_ + layer.weights(), to.width, layer.outputs}, layer.outputs, to);
  }

  // Features with values of their own are those of ICM's heads, of which nearly all are set.
  const float* dense_inputs() {
    if (inputs_.values != nullptr) return inputs_.values;
    if (!dense_) dense_.emplace(compute_, capacity_ * layers_[0].inputs);
    compute_.zero(dense_->data(), std::size_t{inputs_.count} * inputs_.slots * sizeof(float));
    compute_.rows(inputs_.count, SpreadFeatures{inputs_, inputs_.slots, dense_->data()});
    return dense_->data();
  }

  Compute& compute_;
  const std::vector<Layer> layers_;
  const std::size_t capacity_;
  const float* weights_;
  float* gradients_;
  DeviceArray<FixedSum> sums_;              // Laid out as the weights, and zero between passes.
  std::vector<DeviceArray<float>> values_;  // By layer.
  std::vector<DeviceArray<float>> errors_;
  std::optional<DeviceArray<float>> dense_;
  Inputs inputs_;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const EngineParts& parts) {
  return std::make_unique<CudaEngine>(parts);
}

}  // namespace playprobe
