// Networks on LibTorch, with its automatic gradients.
#include <ATen/ops/addmm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/zeros.h>
#include <c10/core/AutogradState.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

#include "playprobe/models/compute/torch_setup.h"
#include "playprobe/models/networks/engine.h"
#include "playprobe/models/networks/network_kernels.h"

namespace playprobe {
namespace {

class TorchEngine final : public Engine {
 public:
  explicit TorchEngine(const EngineParts& parts)
      : compute_(parts.compute),
        shape_(parts.shape),
        layers_(lay_out_layers(shape_)),
        options_(torch_options(compute_.on_gpu() ? Device::kCuda : Device::kCpu)),
        weights_(parts.weights),
        gradients_(parts.gradients) {}

  const float* forward(const Inputs& inputs, bool for_backward) override {
    use_torch_threads(compute_.threads());
    const c10::AutoGradMode mode(for_backward);
    slots_ = inputs.slots;
    input_ = shape_.reads_frames() ? patches(inputs) : spread(inputs);
    if (!shape_.reads_frames()) input_.requires_grad_(for_backward);
    if (used_inputs_ != input_.size(1)) wrap_weights(input_.size(1));

    at::Tensor x = input_;
    const std::size_t convolved = shape_.reads_frames() ? shape_.channels.size() : 0;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      const at::Tensor& bias = leaves_[2 * i];
      const at::Tensor& matrix = leaves_[2 * i + 1];
      if (i > 0 && i < convolved) {
        x = x.reshape({inputs.count, shape_.patch_rows(), shape_.patch_columns(), -1});
        const at::Tensor kernels = matrix.view({3, 3, -1, matrix.size(1)}).permute({3, 2, 0, 1});
        x = at::conv2d(x.permute({0, 3, 1, 2}), kernels, bias, 1, 1).permute({0, 2, 3, 1});
      } else {
        x = at::addmm(bias, i == 0 ? x : x.reshape({inputs.count, -1}), matrix);
      }
      if (i + 1 < layers_.size()) x = at::leaky_relu(x, kLeak);
    }
    output_ = x;
    return output_.const_data_ptr<float>();
  }

  void backward(const float* output_gradients, float* input_gradients) override {
    // Handing each pass to another thread costs a GPU more than a small pass does.
    c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
    std::vector<at::Tensor> wanted = leaves_;
    if (input_gradients != nullptr) wanted.push_back(input_);
    const at::Tensor given = wrap(const_cast<float*>(output_gradients), output_.sizes());
    const std::vector<at::Tensor> found = torch::autograd::grad({output_}, wanted, {given});
    for (std::size_t i = 0; i < leaves_.size(); ++i) gradient_views_[i].copy_(found[i]);
    if (input_gradients == nullptr) return;
    wrap(input_gradients, {input_.size(0), slots_}).copy_(found.back().slice(1, 0, slots_));
  }

 private:
  at::Tensor wrap(float* data, at::IntArrayRef sizes) const {
    return at::from_blob(data, sizes, options_);
  }

  void wrap_weights(std::int64_t used_inputs) {
    used_inputs_ = used_inputs;
    leaves_.clear();
    gradient_views_.clear();
    const auto add = [&](std::size_t place, at::IntArrayRef sizes) {
      leaves_.push_back(wrap(weights_ + place, sizes).requires_grad_());
      if (gradients_ != nullptr) gradient_views_.push_back(wrap(gradients_ + place, sizes));
    };
    for (const Layer& layer : layers_) {
      const std::int64_t inputs = leaves_.empty() ? used_inputs : layer.inputs;
      add(layer.bias, {layer.outputs});
      add(layer.weights(), {inputs, layer.outputs});
    }
  }

  at::Tensor spread(const Inputs& inputs) {
    if (inputs.values != nullptr) {
      return wrap(const_cast<float*>(inputs.values), {inputs.count, inputs.slots});
    }
    constexpr std::uint32_t kTile = 32;
    const std::uint32_t columns = std::min((inputs.slots / kTile + 1) * kTile, shape_.slots);
    at::Tensor dense = at::zeros({inputs.count, columns}, options_);
    compute_.rows(inputs.count, SpreadFeatures{inputs, columns, dense.data_ptr<float>()});
    return dense;
  }

  at::Tensor patches(const Inputs& inputs) {
    const std::int64_t count = std::int64_t{inputs.count} * shape_.patches();
    at::Tensor dense = at::empty({count, layers_[0].inputs}, options_);
    compute_.rows(count, CutPatches(inputs, shape_, dense.data_ptr<float>()));
    return dense;
  }

  Compute& compute_;
  const NetworkShape shape_;
  const std::vector<Layer> layers_;
  const at::TensorOptions options_;
  float* weights_;
  float* gradients_;
  std::int64_t used_inputs_ = 0;
  std::int64_t slots_ = 0;
  std::vector<at::Tensor> leaves_;  // The bias and the matrix of each layer.
  std::vector<at::Tensor> gradient_views_;
  at::Tensor input_;
  at::Tensor output_;
};

}  // namespace

std::unique_ptr<Engine> make_torch_engine(const EngineParts& parts) {
  return std::make_unique<TorchEngine>(parts);
}

}  // namespace playprobe
