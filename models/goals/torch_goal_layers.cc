#include "playprobe/models/goals/torch_goal_layers.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <random>

namespace playprobe {
namespace {

constexpr std::int64_t kCallWidth = 32;
constexpr std::int64_t kPatch = 8;  // The first convolution's size and stride.
constexpr std::int64_t kChannels = 32;

at::Tensor normalized(const at::Tensor& x) { return at::layer_norm(x, {x.size(-1)}); }

}  // namespace

std::int64_t GoalLayers::distance_of(std::int64_t steps) {
  const auto scaled = static_cast<std::int64_t>(std::ceil(2.5 * std::log2(steps)));
  return std::min(1 + scaled, kDistances - 1);
}

GoalLayers::GoalLayers(const GoalShape& shape, const NamedWeights& stored,
                       at::TensorOptions options, std::uint64_t seed)
    : shape_(shape), options_(options) {
  const auto table = [&](const std::string& name, std::int64_t rows, std::int64_t columns,
                         double deviation) {
    std::vector<float> values = stored.contains(name) ? stored.at(name) : std::vector<float>();
    const auto size = static_cast<std::size_t>(rows * columns);
    if (values.size() > size) throw Error("the stored model does not fit its own settings");
    std::mt19937_64 random(mix(mix(seed, hash_text(name)), values.size()));
    std::normal_distribution<double> normal;
    while (values.size() < size) values.push_back(static_cast<float>(deviation * normal(random)));
    weights_[name] = upload(values).view({rows, columns}).detach();
  };
  const auto layer = [&](const std::string& name, std::int64_t outputs, std::int64_t inputs,
                         double gain) {
    table(name, outputs, inputs, gain / std::sqrt(inputs));
    table(name + " bias", outputs, 1, 0);
  };
  const std::int64_t width = shape.width;
  const auto block = [&](const std::string& name, std::int64_t inner) {
    layer(name + " in", inner, width, 1);
    layer(name + " out", width, inner, 0.5);
  };

  if (shape.frame_height == 0) {
    table("features", shape.features, width, 0.05);
  } else {
    const auto patches = [](std::int64_t pixels) { return (pixels + kPatch - 1) / kPatch; };
    layer("patches", kChannels, 3 * kPatch * kPatch, 2);
    layer("neighbours", kChannels, kChannels * 9, 1);
    layer("frame", width, patches(shape.frame_height) * patches(shape.frame_width) * kChannels, 1);
  }
  table("goals", shape.functions, width, 0.5);
  table("goal gates", shape.functions, width, 0);
  if (shape.stack) {
    table("callees", shape.functions, kCallWidth, 0.5);
    table("callers", shape.functions, kCallWidth, 0.2);
    table("depths", GoalShape::kMaxDepth, kCallWidth, 0.2);
    table("places", GoalShape::kMaxCalls, kCallWidth, 0.2);
    layer("stack", width, kCallWidth, 0.3);
  }
  block("step", 2 * width);
  const bool transformer = shape.method == GoalMethod::kTransformer;
  table("last actions", shape.actions, width, 0.2);
  if (transformer) {
    layer("guess", kDistances, width, 0.1);
    table("distances", kDistances, width, 0.1);
  }
  for (std::uint32_t i = 0; i < shape.layers; ++i) {
    const std::string name = "layer " + std::to_string(i);
    if (transformer) {
      layer(name + " attention", 3 * width, width, 1);
      layer(name + " attended", width, width, 0.2);
    }
    // The baselines get here the weights that attention would have had.
    block(name, (transformer ? 2 : 4) * width);
  }
  layer("actions", shape.actions, width, 0.1);
  if (shape.method == GoalMethod::kIql) {
    layer("action values", shape.actions, width, 0.1);
    layer("value", 1, width, 0.1);
  }
}

at::Tensor GoalLayers::embed(const Moments& moments) const {
  at::Tensor x = normalized(see(moments));
  if (shape_.stack) x = x + read_stacks(moments);
  x = x.addcmul(x, look_up("goal gates", moments.goals)) + look_up("goals", moments.goals);
  return residual("step", x + look_up("last actions", moments.last_actions));
}

at::Tensor GoalLayers::guess_distances(const at::Tensor& embedded) const {
  return linear("guess", normalized(embedded));
}

at::Tensor GoalLayers::think(const at::Tensor& embedded, const at::Tensor& distances,
                             const Attend& attend) const {
  const bool transformer = shape_.method == GoalMethod::kTransformer;
  at::Tensor x = embedded;
  if (transformer) x = x + weights_.at("distances").index_select(0, distances);
  for (std::uint32_t i = 0; i < shape_.layers; ++i) {
    const std::string name = "layer " + std::to_string(i);
    if (transformer) {
      x = x + linear(name + " attended", attend(i, linear(name + " attention", normalized(x))));
    }
    x = residual(name, x);
  }
  return normalized(x);
}

at::Tensor GoalLayers::see(const Moments& moments) const {
  if (shape_.frame_height == 0) {
    return std::get<0>(at::embedding_bag(weights_.at("features"), upload(moments.features),
                                         upload(moments.feature_starts), false, 0, false,
                                         upload(moments.amounts), false));
  }
  const auto count = static_cast<std::int64_t>(moments.size());
  const std::int64_t height = shape_.frame_height;
  const std::int64_t width = shape_.frame_width;
  const std::int64_t rows = (height + kPatch - 1) / kPatch;
  const std::int64_t columns = (width + kPatch - 1) / kPatch;
  at::Tensor x = at::zeros({count, rows * kPatch, columns * kPatch, 3}, options_.dtype(at::kByte));
  x.narrow(1, 0, height)
      .narrow(2, 0, width)
      .copy_(at::from_blob(const_cast<std::uint8_t*>(moments.frames.data()),
                           {count, height, width, 3}, at::kByte));
  // Where squares do not overlap, a convolution is one product, which is several times faster.
  x = x.view({count, rows, kPatch, columns, kPatch * 3}).transpose(2, 3);
  x = x.reshape({-1, kPatch * kPatch * 3}).to(at::kFloat).mul_(1.0 / 128).sub_(1);
  x = normalized(linear("patches", x)).relu().view({count, rows, columns, kChannels});
  const at::Tensor kernels = weights_.at("neighbours").view({kChannels, 3, 3, kChannels});
  const at::Tensor around = at::conv2d(x.permute({0, 3, 1, 2}), kernels.permute({0, 3, 1, 2}),
                                       weights_.at("neighbours bias").view({-1}), 1, 1);
  return linear("frame", (x + around.permute({0, 2, 3, 1}).relu()).reshape({count, -1}));
}

// Each call is bent by its caller, depth and place before all are added up. So the sum tells apart
// two stacks of the same functions.
at::Tensor GoalLayers::read_stacks(const Moments& moments) const {
  const Moments::Calls& calls = moments.calls;
  const at::Tensor each = look_up("callees", calls.functions) + look_up("callers", calls.callers) +
                          look_up("depths", calls.depths) + look_up("places", calls.places);
  const at::Tensor sums = at::zeros({moments.stack_count, kCallWidth}, options_)
                              .index_add(0, upload(calls.stacks), each.relu());
  return linear("stack", normalized(sums)).index_select(0, upload(moments.stacks));
}

at::Tensor GoalLayers::linear(const std::string& name, const at::Tensor& x) const {
  return at::addmm(weights_.at(name + " bias").view({-1}), x, weights_.at(name).t());
}

at::Tensor GoalLayers::residual(const std::string& name, const at::Tensor& x) const {
  return x + linear(name + " out", linear(name + " in", normalized(x)).relu_());
}

at::Tensor GoalLayers::look_up(const std::string& table, std::span<const std::int64_t> rows) const {
  return weights_.at(table).index_select(0, upload(rows));
}

// Always a copy, since gradients are worked out after the caller's list has gone. CUDA has read
// ordinary memory by the time that it returns, so there is no need to wait for the GPU.
at::Tensor GoalLayers::upload(std::span<const std::int64_t> rows) const {
  return at::from_blob(const_cast<std::int64_t*>(rows.data()), {std::ssize(rows)}, at::kLong)
      .to(options_.dtype(at::kLong), /*non_blocking=*/true, /*copy=*/true);
}

at::Tensor GoalLayers::upload(std::span<const float> values) const {
  return at::from_blob(const_cast<float*>(values.data()), {std::ssize(values)}, at::kFloat)
      .to(options_, /*non_blocking=*/true, /*copy=*/true);
}

std::vector<float> GoalLayers::download(const at::Tensor& tensor) {
  const at::Tensor host = tensor.detach().to(at::kCPU).contiguous();
  const auto* const first = host.const_data_ptr<float>();
  return {first, first + host.numel()};
}

}  // namespace playprobe
