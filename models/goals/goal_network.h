// Networks that choose actions toward a function: a Decision Transformer, and its two baselines.
// docs/how-to/ca2.md describes them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "playprobe/envs/batch/batch.h"

namespace playprobe {

enum class GoalMethod : std::uint8_t {
  kTransformer,
  kCloning,  // Sees one step, and is not told how many are still to go.
  kIql,      // The same, and clones the actions that its critic prefers.
};

struct GoalShape {
  static constexpr std::uint32_t kHeads = 4;
  static constexpr std::uint32_t kMaxDepth = 32;  // Deeper calls count as this deep.
  static constexpr std::uint32_t kMaxCalls = 64;  // Of one step.

  GoalMethod method = GoalMethod::kTransformer;
  bool stack = true;
  std::uint32_t width = 0;
  std::uint32_t layers = 0;
  std::uint32_t context = 0;  // The steps that one attends to, itself included.
  std::uint32_t frame_height = 0;
  std::uint32_t frame_width = 0;
  // The rows of the tables. A network that is given more than its weights have makes up the rest.
  std::uint32_t features = 0;
  std::uint32_t functions = 0;
  std::uint32_t actions = 0;

  bool operator==(const GoalShape&) const = default;
  void serialize(auto& archive) {
    archive(method, stack, width, layers, context, frame_height, frame_width, features, functions,
            actions);
  }
};

using NamedWeights = std::map<std::string, std::vector<float>>;

// What is known before each of some steps. Nothing in it may come from the step itself.
struct Moments {
  using Rows = std::vector<std::int64_t>;

  Rows goals;
  Rows last_actions;

  Rows feature_starts;  // The state is either features or a frame.
  Rows features;
  std::vector<float> amounts;
  std::vector<std::uint8_t> frames;

  Rows stacks;  // What the step before ran. Steps that ran the same share a number.
  std::int64_t stack_count = 0;
  struct Calls {
    Rows stacks, functions, callers, depths, places;

    bool operator==(const Calls&) const = default;
  } calls;

  std::size_t size() const { return goals.size(); }
  bool operator==(const Moments&) const = default;
};

// Stretches of consecutive steps, packed into rows. No stretch goes on in the next row.
struct GoalBatch {
  Moments moments;
  std::uint32_t row_length = 0;
  Moments::Rows stretches;  // Which one each step belongs to.
  Moments::Rows actions;
  Moments::Rows steps_to_go;  // 1 for the step that reaches the goal.
  std::vector<float> told;    // 1 where that number is an input, and 0 where it is withheld.
};

struct GoalLosses {
  double action = 0;
  double value = 0;  // Of the guess at the steps to go, or of IQL's critic.
  double accuracy = 0;
};

struct GoalLearnerState {
  NamedWeights weights, means, squares;  // The last two are Adam's.
  std::uint64_t updates = 0;

  void serialize(auto& archive) { archive(weights, means, squares, updates); }
};

class GoalLearner {
 public:
  GoalLearner(const GoalShape& shape, const GoalLearnerState& start, Device device,
              std::uint64_t seed);
  ~GoalLearner();

  GoalLosses update(const GoalBatch& batch, float learning_rate);
  // A row of `GoalShape::actions` logits for each step.
  std::vector<float> logits(const GoalBatch& batch);
  GoalLearnerState state() const;

 private:
  class Torch;
  std::unique_ptr<Torch> torch_;
};

// Plays many episodes at once, a step at a time, and keeps what attention needs of earlier steps.
class GoalActor {
 public:
  GoalActor(const GoalShape& shape, const NamedWeights& weights, std::uint32_t slots,
            Device device = Device::kCpu);
  ~GoalActor();

  void forget(std::uint32_t slot);
  // One moment and one row of logits for each of `slots`. It tells itself as many steps to go as
  // this share of its demonstrations would have needed; at 0 it goes without.
  std::vector<float> logits(const Moments& moments, std::span<const std::int64_t> slots,
                            float pace);

 private:
  class Torch;
  std::unique_ptr<Torch> torch_;
};

}  // namespace playprobe
