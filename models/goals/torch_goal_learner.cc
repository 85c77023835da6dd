// The losses of the goal networks, and AdamW on them.
#include <ATen/TensorOperators.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <c10/core/AutogradState.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

#include <limits>
#include <optional>

#include "playprobe/models/compute/flush_to_zero.h"
#include "playprobe/models/compute/torch_setup.h"
#include "playprobe/models/goals/torch_goal_layers.h"

namespace playprobe {
namespace {

constexpr double kGuessWeight = 0.2;
constexpr double kWeightDecay = 0.05;
constexpr float kUnseen = -std::numeric_limits<float>::infinity();  // By attention.

// IQL's. A step costs 1, and its networks count in tens of steps.
constexpr double kStepCost = 0.1;
constexpr double kDiscount = 0.99;
constexpr double kExpectile = 0.7;
constexpr double kGreed = 1 / kStepCost;
constexpr double kMaxWeight = 20;
constexpr double kTargetRate = 0.02;

std::vector<at::Tensor> listed(const GoalLayers& layers) {
  std::vector<at::Tensor> tensors;
  for (const auto& [name, tensor] : layers.weights()) tensors.push_back(tensor);
  return tensors;
}

at::Tensor chosen(const at::Tensor& rows, const at::Tensor& columns) {
  return rows.gather(1, columns.unsqueeze(1)).squeeze(1);
}

}  // namespace

class GoalLearner::Torch {
 public:
  Torch(const GoalShape& shape, const GoalLearnerState& start, Device device, std::uint64_t seed)
      : layers_(shape, start.weights, torch_options(device), seed),
        weights_(listed(layers_)),
        updates_(start.updates) {
    if (shape.method == GoalMethod::kIql)
      target_.emplace(shape, start.weights, layers_.options(), seed);
    for (const auto& [name, tensor] : layers_.weights()) {
      tensor.requires_grad_();
      means_.push_back(moment(start.means, name, 0));
      // Or rows that join late would take huge first steps.
      squares_.push_back(moment(start.squares, name, updates_ == 0 ? 0 : 1e-6F));
    }
  }

  GoalLosses update(const GoalBatch& batch, float learning_rate) {
    c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
    const c10::AutoGradMode mode(true);
    const at::Tensor actions = layers_.upload(batch.actions);
    const at::Tensor embedded = layers_.embed(batch.moments);
    const at::Tensor thought = think(embedded, batch);
    const at::Tensor logits = layers_.linear("actions", thought);
    at::Tensor surprise = -chosen(logits.log_softmax(1), actions);
    at::Tensor value_loss = at::full({}, 0, layers_.options());
    if (target_) {
      at::Tensor weights;
      std::tie(value_loss, weights) = criticise(thought, actions, batch);
      surprise = surprise * weights;
    } else if (transformer()) {
      const at::Tensor guesses = layers_.guess_distances(embedded).log_softmax(1);
      value_loss = -kGuessWeight * chosen(guesses, distances(batch)).mean();
    }
    const at::Tensor action_loss = surprise.mean();
    std::vector<at::Tensor> gradients = torch::autograd::grad({action_loss + value_loss}, weights_);

    const c10::NoGradGuard still;
    for (at::Tensor& gradient : gradients) gradient = gradient.contiguous();
    descend(gradients, learning_rate);
    const at::Tensor accuracy = (logits.argmax(1) == actions).to(at::kFloat).mean();
    const auto losses = GoalLayers::download(at::stack({action_loss, value_loss, accuracy}));
    return {losses[0], losses[1], losses[2]};
  }

  std::vector<float> logits(const GoalBatch& batch) const {
    const c10::NoGradGuard still;
    return GoalLayers::download(
        layers_.linear("actions", think(layers_.embed(batch.moments), batch)));
  }

  GoalLearnerState state() const {
    GoalLearnerState state{.updates = updates_};
    std::size_t i = 0;
    for (const auto& [name, tensor] : layers_.weights()) {
      state.weights[name] = GoalLayers::download(tensor);
      state.means[name] = GoalLayers::download(means_[i]);
      state.squares[name] = GoalLayers::download(squares_[i++]);
    }
    return state;
  }

 private:
  bool transformer() const { return layers_.shape().method == GoalMethod::kTransformer; }

  at::Tensor moment(const NamedWeights& stored, const std::string& name, float rest) const {
    const at::Tensor& weight = layers_.weights().at(name);
    std::vector<float> values = stored.contains(name) ? stored.at(name) : std::vector<float>();
    values.resize(weight.numel(), rest);
    return layers_.upload(values).view(weight.sizes());
  }

  at::Tensor distances(const GoalBatch& batch) const {
    Moments::Rows rows = batch.steps_to_go;
    for (std::int64_t& steps : rows) steps = GoalLayers::distance_of(steps);
    return layers_.upload(rows);
  }

  // A step attends to itself and the steps before it in its stretch, so no row is wholly masked.
  at::Tensor attention_bias(const GoalBatch& batch) const {
    const std::int64_t length = batch.row_length;
    const std::int64_t rows = std::ssize(batch.stretches) / length;
    std::vector<float> recency;
    for (std::uint32_t head = 0; head < GoalShape::kHeads; ++head) {
      for (std::int64_t now = 0; now < length; ++now) {
        for (std::int64_t then = 0; then < length; ++then) {
          const bool seen = then <= now && now - then < layers_.shape().context;
          recency.push_back(seen ? GoalLayers::recency(head, now - then) : kUnseen);
        }
      }
    }
    const at::Tensor stretches = layers_.upload(batch.stretches).view({rows, 1, length, 1});
    return at::where(stretches == stretches.transpose(2, 3),
                     layers_.upload(recency).view({GoalShape::kHeads, length, length}), kUnseen)
        .contiguous();
  }

  at::Tensor think(const at::Tensor& embedded, const GoalBatch& batch) const {
    if (!transformer()) return layers_.think(embedded, {}, {});
    const at::Tensor bias = attention_bias(batch);
    const auto attend = [&](std::uint32_t /*layer*/, const at::Tensor& all) {
      const auto parts = all.view({bias.size(0), bias.size(2), 3, GoalShape::kHeads, -1}).unbind(2);
      return at::scaled_dot_product_attention(parts[0].transpose(1, 2), parts[1].transpose(1, 2),
                                              parts[2].transpose(1, 2), bias)
          .transpose(1, 2)
          .reshape({all.size(0), -1});
    };
    const at::Tensor told = layers_.upload(batch.told).to(at::kLong);
    return layers_.think(embedded, distances(batch) * told, attend);
  }

  // The critic's loss, and how much each action is worth cloning.
  std::pair<at::Tensor, at::Tensor> criticise(const at::Tensor& thought, const at::Tensor& actions,
                                              const GoalBatch& batch) const {
    const std::size_t count = batch.actions.size();
    std::vector<float> discounts(count);
    std::vector<float> known(count);  // The last step of a stretch that is cut has no successor.
    for (std::size_t i = 0; i < count; ++i) {
      const bool goes_on = i + 1 < count && batch.stretches[i + 1] == batch.stretches[i];
      discounts[i] = goes_on ? kDiscount : 0;
      known[i] = goes_on || batch.steps_to_go[i] == 1 ? 1 : 0;
    }
    const at::Tensor value = layers_.linear("value", thought).squeeze(1);
    const at::Tensor wanted = layers_.upload(discounts) * value.detach().roll(-1, 0) - kStepCost;
    const at::Tensor error = chosen(layers_.linear("action values", thought), actions) - wanted;
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only IQL comes here.
    const GoalLayers& target = *target_;
    const at::Tensor steady = target.think(target.embed(batch.moments), {}, {});
    const at::Tensor advantage = chosen(target.linear("action values", steady), actions) - value;
    const at::Tensor lean = at::where(advantage > 0, kExpectile, 1 - kExpectile);
    const at::Tensor weights = (kGreed * advantage.detach()).exp().clamp_max(kMaxWeight);
    return {(error.square() * layers_.upload(known) + lean * advantage.square()).mean(),
            weights / weights.mean()};
  }

  void descend(const std::vector<at::Tensor>& gradients, float learning_rate) {
    const at::Tensor excess = at::stack(at::_foreach_norm(gradients)).norm().clamp_min(1);
    const std::vector<at::Tensor> steps(
        weights_.size(), at::full({}, static_cast<double>(++updates_), layers_.options()));
    at::_fused_adamw_(weights_, gradients, means_, squares_, {}, steps, learning_rate, 0.9, 0.99,
                      kWeightDecay, 1e-8, false, false, excess);
    if (target_) at::_foreach_lerp_(listed(*target_), weights_, kTargetRate);
  }

  GoalLayers layers_;
  std::optional<GoalLayers> target_;
  std::vector<at::Tensor> weights_;
  std::vector<at::Tensor> means_;
  std::vector<at::Tensor> squares_;
  std::uint64_t updates_;
};

GoalLearner::GoalLearner(const GoalShape& shape, const GoalLearnerState& start, Device device,
                         std::uint64_t seed)
    : torch_(std::make_unique<Torch>(shape, start, device, seed)) {}
GoalLearner::~GoalLearner() = default;

GoalLosses GoalLearner::update(const GoalBatch& batch, float learning_rate) {
  [[maybe_unused]] const FlushToZero flush;
  return torch_->update(batch, learning_rate);
}
std::vector<float> GoalLearner::logits(const GoalBatch& batch) { return torch_->logits(batch); }
GoalLearnerState GoalLearner::state() const { return torch_->state(); }

}  // namespace playprobe
