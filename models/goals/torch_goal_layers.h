// The layers of a goal network, which learning and playing share.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

#include "playprobe/models/goals/goal_network.h"

namespace playprobe {

class GoalLayers {
 public:
  // Given a layer's queries, keys and values side by side, a row for each step.
  using Attend = std::function<at::Tensor(std::uint32_t layer, const at::Tensor& all)>;

  // Steps to go are told and guessed on a scale of logarithms. 0 is for none.
  static constexpr std::int64_t kDistances = 32;
  static std::int64_t distance_of(std::int64_t steps);
  // What is added to a head's attention to the step so many ago (ALiBi). Being relative, it lets
  // cached keys stay right as the context moves on.
  static float recency(std::uint32_t head, std::int64_t ago) {
    return -static_cast<float>(ago) / static_cast<float>(1U << head);
  }

  GoalLayers(const GoalShape& shape, const NamedWeights& stored, at::TensorOptions options,
             std::uint64_t seed);

  const GoalShape& shape() const { return shape_; }
  const at::TensorOptions& options() const { return options_; }
  const std::map<std::string, at::Tensor>& weights() const { return weights_; }

  // Each step by itself.
  at::Tensor embed(const Moments& moments) const;
  at::Tensor guess_distances(const at::Tensor& embedded) const;
  // `distances` and `attend` are for the transformer alone.
  at::Tensor think(const at::Tensor& embedded, const at::Tensor& distances,
                   const Attend& attend) const;
  at::Tensor linear(const std::string& name, const at::Tensor& x) const;

  at::Tensor upload(std::span<const std::int64_t> rows) const;
  at::Tensor upload(std::span<const float> values) const;
  static std::vector<float> download(const at::Tensor& tensor);

 private:
  at::Tensor see(const Moments& moments) const;
  at::Tensor read_stacks(const Moments& moments) const;
  at::Tensor look_up(const std::string& table, std::span<const std::int64_t> rows) const;
  at::Tensor residual(const std::string& name, const at::Tensor& x) const;

  GoalShape shape_;
  at::TensorOptions options_;
  std::map<std::string, at::Tensor> weights_;
};

}  // namespace playprobe
