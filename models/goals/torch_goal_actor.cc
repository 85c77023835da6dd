// Runs a goal network a step at a time, with each episode's last keys and values in a ring.
#include <ATen/TensorOperators.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <limits>

#include "playprobe/models/compute/torch_setup.h"
#include "playprobe/models/goals/torch_goal_layers.h"

namespace playprobe {

class GoalActor::Torch {
 public:
  Torch(const GoalShape& shape, const NamedWeights& weights, std::uint32_t slots, Device device)
      : layers_(shape, weights, torch_options(device), 0), context_(shape.context), taken_(slots) {
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer) {
      rings_.push_back(
          at::zeros({slots, context_, std::int64_t{2} * shape.width}, layers_.options()));
    }
  }

  void forget(std::uint32_t slot) { taken_.at(slot) = 0; }

  std::vector<float> logits(const Moments& moments, std::span<const std::int64_t> slots,
                            float pace) {
    const c10::InferenceMode mode;
    const at::Tensor embedded = layers_.embed(moments);
    const at::Tensor thought = layers_.shape().method == GoalMethod::kTransformer
                                   ? remember(embedded, slots, pace)
                                   : layers_.think(embedded, {}, {});
    return GoalLayers::download(layers_.linear("actions", thought));
  }

 private:
  at::Tensor remember(const at::Tensor& embedded, std::span<const std::int64_t> slots, float pace) {
    Moments::Rows places;
    std::vector<float> bias;
    for (const std::int64_t slot : slots) {
      const std::int64_t now = taken_.at(slot)++;
      places.push_back(slot * context_ + now % context_);
      for (std::uint32_t head = 0; head < GoalShape::kHeads; ++head) {
        for (std::int64_t place = 0; place < context_; ++place) {
          bias.push_back(place <= now ? GoalLayers::recency(head, (now - place) % context_)
                                      : -std::numeric_limits<float>::infinity());
        }
      }
    }
    const std::int64_t count = std::ssize(slots);
    const std::int64_t width = layers_.shape().width;
    const at::Tensor written = layers_.upload(places);
    const at::Tensor read = layers_.upload(slots);
    const at::Tensor mask = layers_.upload(bias).view({count, GoalShape::kHeads, 1, context_});
    const auto attend = [&](std::uint32_t layer, const at::Tensor& all) {
      rings_[layer].view({-1, 2 * width}).index_copy_(0, written, all.narrow(1, width, 2 * width));
      const at::Tensor past =
          rings_[layer].index_select(0, read).view({count, context_, 2, GoalShape::kHeads, -1});
      const at::Tensor queries = all.narrow(1, 0, width).view({count, GoalShape::kHeads, 1, -1});
      return at::scaled_dot_product_attention(queries, past.select(2, 0).transpose(1, 2),
                                              past.select(2, 1).transpose(1, 2), mask)
          .reshape({count, width});
    };
    const at::Tensor within = layers_.guess_distances(embedded).softmax(1).cumsum(1);
    const at::Tensor distances = (within < pace).sum(1).clamp_max(GoalLayers::kDistances - 1);
    return layers_.think(embedded, distances, attend);
  }

  GoalLayers layers_;
  std::int64_t context_;
  std::vector<std::int64_t> taken_;  // Steps, by slot.
  std::vector<at::Tensor> rings_;    // By layer.
};

GoalActor::GoalActor(const GoalShape& shape, const NamedWeights& weights, std::uint32_t slots,
                     Device device)
    : torch_(std::make_unique<Torch>(shape, weights, slots, device)) {}
GoalActor::~GoalActor() = default;

void GoalActor::forget(std::uint32_t slot) { torch_->forget(slot); }

std::vector<float> GoalActor::logits(const Moments& moments, std::span<const std::int64_t> slots,
                                     float pace) {
  return torch_->logits(moments, slots, pace);
}

}  // namespace playprobe
