#include "playprobe/models/networks/recurrent_network.h"

#include "playprobe/runtime/hash.h"

namespace playprobe {
namespace {

NetworkOptions for_trunk(const RecurrentShape& shape, NetworkOptions options) {
  if (shape.memory != 0) options.output_gain = 1;
  return options;
}

}  // namespace

RecurrentShape RecurrentShape::of(NetworkShape plain, std::uint32_t memory) {
  if (memory == 0) return {std::move(plain)};
  const std::uint32_t width = plain.hidden.back();
  NetworkShape head{.slots = width + memory, .hidden = {width}, .outputs = plain.outputs};
  plain.hidden.pop_back();
  plain.outputs = width + 2 * memory;
  return {std::move(plain), memory, std::move(head)};
}

std::vector<std::uint32_t> RecurrentShape::hidden() const {
  std::vector<std::uint32_t> all = trunk.hidden;
  all.insert(all.end(), head.hidden.begin(), head.hidden.end());
  return all;
}

RecurrentNetwork::RecurrentNetwork(Compute& compute, const RecurrentShape& shape,
                                   const NetworkOptions& options, const Room& room,
                                   std::unique_ptr<OwnEngine> own_trunk)
    : compute_(compute),
      instances_(room.instances),
      trunk_(compute, shape.trunk, for_trunk(shape, options), std::move(own_trunk)),
      held_(compute, std::size_t{room.instances} * room.seats * shape.memory),
      next_(compute, std::size_t{room.instances} * shape.memory),
      before_(compute, next_.size() * room.moments),
      marks_(compute, std::size_t{room.instances} * room.moments),
      joined_(compute, std::size_t{options.capacity} * shape.head.slots),
      joined_errors_(compute, options.learns ? joined_.size() : 0),
      memories_{{shape.head.slots - shape.memory, shape.memory},
                room.seats,
                held_.data(),
                next_.data(),
                before_.data(),
                marks_.data()} {
  if (shape.memory == 0) return;
  NetworkOptions for_head = options;
  for_head.seed = mix(options.seed, 1);
  for_head.slot_deviation = std::sqrt(2 / static_cast<float>(shape.head.slots));
  head_.emplace(compute, shape.head, for_head);
}

Inputs RecurrentNetwork::joined(std::uint32_t count) const {
  return {.count = count,
          .slots = static_cast<std::uint32_t>(memories_.cell.joined()),
          .values = joined_.data()};
}

const float* RecurrentNetwork::predict(const Inputs& inputs, const Turns& turns) {
  const float* const trunk = trunk_.predict(inputs);
  if (!head_) return trunk;
  predicted_ = inputs.first;
  compute_.rows(instances_, Remember{memories_, turns, predicted_, trunk, joined_.data()});
  return head_->predict(joined(instances_));
}

void RecurrentNetwork::move_on() {
  if (head_) compute_.rows(instances_, MoveOn{memories_, predicted_});
}

const float* RecurrentNetwork::forward(const Inputs& inputs, std::uint32_t window) {
  const float* const trunk = trunk_.forward(inputs);
  if (!head_) return trunk;
  windows_ = {memories_, inputs.rows, window, trunk, joined_.data()};
  window_count_ = inputs.count / window;
  compute_.rows(window_count_, RememberWindow{windows_});
  return head_->forward(joined(inputs.count));
}

void RecurrentNetwork::backward() {
  if (head_) {
    head_->backward(joined_errors_.data());
    compute_.rows(window_count_,
                  UnwindWindow{windows_, joined_errors_.data(), trunk_.output_gradients()});
  }
  trunk_.backward();
}

void RecurrentNetwork::step(float learning_rate, float max_norm, float weight_decay) {
  trunk_.step(learning_rate, max_norm, weight_decay);
  if (head_) head_->step(learning_rate, max_norm, weight_decay);
}

void RecurrentNetwork::restore(const RecurrentState& state) {
  trunk_.restore(state.trunk);
  if (head_) head_->restore(state.head);
}

}  // namespace playprobe
